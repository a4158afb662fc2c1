"""Wording by gender in biographies, after Brun et al., "Wikigender"."""
