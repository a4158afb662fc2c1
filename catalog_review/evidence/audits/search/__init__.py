"""A two-step rating of a search engine for bias in its content and its ordering."""
