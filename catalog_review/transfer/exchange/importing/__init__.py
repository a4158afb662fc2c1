"""From an uploaded file to units in the catalogue."""
