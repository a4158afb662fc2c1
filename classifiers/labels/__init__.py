"""Model-labelled name offsets for the corpus, used in training only."""
