"""Runs the classifiers and owns the flags."""
