"""What each audit reads from the catalogue."""
