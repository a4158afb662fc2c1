"""Custom fastText word vectors of 100 dimensions."""

from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Self

import numpy as np

from classifiers.contract import ModelError

FILE = "fasttext.npz"
DIMENSIONS = 100
# gensim's two million buckets would take 800 MB, nearly all of them never trained.
BUCKETS = 100_000
SHORTEST_NGRAM, LONGEST_NGRAM = 3, 6


def _fasttext() -> ModuleType:
    try:
        from gensim.models import fasttext
    except ImportError as error:
        raise ModelError(
            "The paper's cascades need gensim and skops, on Python 3.13 or older. "
            "Install them with: pip install 'catalog-review[paper]'"
        ) from error
    return fasttext


class Embeddings:
    def __init__(self, words: Sequence[str], vectors: np.ndarray, ngrams: np.ndarray) -> None:
        self._index = {word: position for position, word in enumerate(words)}
        self._vectors = vectors
        self._ngrams = ngrams
        self._hashes = _fasttext().ft_ngram_hashes

    @classmethod
    def train(cls, sentences: Sequence[list[str]]) -> Self:
        model = _fasttext().FastText(
            sentences,
            vector_size=DIMENSIONS,
            min_count=1,
            min_n=SHORTEST_NGRAM,
            max_n=LONGEST_NGRAM,
            bucket=BUCKETS,
            workers=1,  # More threads would make the result vary from run to run.
        )
        return cls(model.wv.index_to_key, model.wv.vectors, model.wv.vectors_ngrams)

    def vector(self, word: str) -> np.ndarray:
        if word in self._index:
            return self._vectors[self._index[word]]
        buckets = self._hashes(word, SHORTEST_NGRAM, LONGEST_NGRAM, BUCKETS)
        return self._ngrams[buckets].mean(axis=0)

    def matrix(self, words: Sequence[str]) -> np.ndarray:
        return np.array([self.vector(word) for word in words])

    def save(self, directory: Path) -> None:
        # No token holds a line break, and one string is far smaller than a padded array.
        words = np.array("\n".join(self._index))
        np.savez(directory / FILE, words=words, vectors=self._vectors, ngrams=self._ngrams)

    @classmethod
    def load(cls, directory: Path) -> Self:
        with np.load(directory / FILE) as stored:
            return cls(str(stored["words"]).split("\n"), stored["vectors"], stored["ngrams"])
