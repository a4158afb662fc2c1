"""People who sign in, their roles and their one-time links."""
