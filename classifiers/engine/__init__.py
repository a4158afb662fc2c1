"""Tokens, patterns, names and rules. What it knows of a language comes from that one's folder."""
