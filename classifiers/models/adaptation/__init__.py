"""Adapting the shipped model to one archive from its decisions, without the training corpus."""
