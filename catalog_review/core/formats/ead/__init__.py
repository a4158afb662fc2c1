"""Encoded Archival Description: EAD 1.0, EAD 2002 and EAD3."""
