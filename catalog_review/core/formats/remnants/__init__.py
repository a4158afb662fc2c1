"""Search every part of a file, read as a field or not, for wording that a revision replaced."""
