"""Harvesting catalogues over OAI-PMH."""
