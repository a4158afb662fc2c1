"""Removing an imported file for good."""
