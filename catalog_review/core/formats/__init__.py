"""Readers and writers of catalogue files. Nothing here imports Django."""
