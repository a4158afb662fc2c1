"""From text to flags and decisions."""
