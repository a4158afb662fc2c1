"""Span labels derived from the corpus's codes by description. They are model-labelled."""

from classifiers.labels.spans import derive_spans

__all__ = ["derive_spans"]
