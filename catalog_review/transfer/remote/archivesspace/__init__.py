"""Sending revisions to ArchivesSpace through its API."""
