"""MARC 21 bibliographic records, as MARCXML and as ISO 2709."""
