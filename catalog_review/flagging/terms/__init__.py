"""Term lists and their hits."""
