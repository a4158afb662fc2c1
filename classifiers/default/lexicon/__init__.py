"""Word lists, written from general knowledge of English and of cataloguing."""
