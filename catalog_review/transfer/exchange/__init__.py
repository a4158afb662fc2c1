"""Import, re-import and export."""
