"""Read each audit's input from the catalogue."""
