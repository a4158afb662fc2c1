"""The worklist of people named in the catalogue."""
