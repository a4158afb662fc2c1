"""Word diffs, the three-way merge and excerpts. Nothing here imports Django."""
