"""ArchivesSpace's JSON: reading fetched records, and revising the text in them."""
