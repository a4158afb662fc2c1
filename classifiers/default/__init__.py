"""The recipe that ships: a linguistic tagger, a name and occupation CRF, and two SVMs."""

from classifiers.corpus import Corpus
from classifiers.default.model import Cascade, load

__all__ = ["load", "train"]


def train(corpus: Corpus) -> Cascade:
    # Training needs scikit-learn, which takes longer to import than the model takes to load.
    from classifiers.default.training.cascade import train_cascade

    return train_cascade(corpus)
