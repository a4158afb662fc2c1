"""Bias in a hierarchy of categories, after Warburton, Kemp, Xu and Frermann (2024)."""
