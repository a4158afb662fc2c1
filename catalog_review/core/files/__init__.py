"""Uploaded files, kept whole in the database so that every worker and backup has them."""
