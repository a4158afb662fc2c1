"""Fitting the cascade. Nothing here is imported to classify."""
