"""The queue, decisions and history."""
