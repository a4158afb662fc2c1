"""The default recipe: a linguistic tagger, a name and occupation CRF, and two SVMs."""
