"""Text in, codes and spans out. Nothing here imports Django."""
