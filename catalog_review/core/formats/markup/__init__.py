"""Streaming XML parsing with byte offsets, and editing in place."""
