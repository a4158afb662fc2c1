"""Audits of a whole catalogue: its hierarchy, its wording by gender and its search."""
