"""The guide and the draft checker."""
