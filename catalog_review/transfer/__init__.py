"""Import, export, and other systems."""
