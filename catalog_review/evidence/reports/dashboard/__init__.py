"""The charts of a dashboard, a module for each of its sections."""
