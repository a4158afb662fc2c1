"""A collection read as one document, and signing it off."""
