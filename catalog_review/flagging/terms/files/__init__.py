"""Term lists as files: the layouts that other projects publish, and this product's own."""
