"""Inline SVG charts, each with its data table."""
