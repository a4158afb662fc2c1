"""Fetch a repository from ArchivesSpace's API, and keep it up to date."""
