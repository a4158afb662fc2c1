"""Spreadsheets as catalogues: AtoM CSV, ArchivesSpace bulk sheets and box lists."""
