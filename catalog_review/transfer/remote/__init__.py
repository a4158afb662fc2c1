"""OAI-PMH harvesting and the ArchivesSpace API."""
