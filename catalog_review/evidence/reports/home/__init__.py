"""The home page: every collection with its flags, progress, owner and state."""
