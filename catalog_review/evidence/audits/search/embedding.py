"""Semantic search on vectors learnt from the catalogue's own text."""

from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

DIMENSIONS = 100
# A record is a result if it is at least this close to the query, relative to the closest one.
CLOSENESS = 0.5


class EmbeddingSearch:
    """Latent semantic analysis: words that occur together get similar vectors."""

    def __init__(self, training: Sequence[str], texts: Mapping[int, str], seed: int) -> None:
        self.words = TfidfVectorizer(
            token_pattern=r"\w+", sublinear_tf=True, strip_accents="unicode", max_features=50_000
        )
        counts = self.words.fit_transform([*training, *texts.values()])
        # With as many dimensions as words or texts nothing is merged, and this is a keyword search.
        dimensions = max(1, min(DIMENSIONS, min(counts.shape) // 2))
        self.topics = randomized_svd(counts, dimensions, random_state=seed)[2].T
        self.vectors = dict(zip(texts, self._embed(list(texts.values())), strict=True))

    def _embed(self, texts: list[str]) -> np.ndarray:
        return normalize(self.words.transform(texts) @ self.topics)

    def __call__(self, query: str, records: Sequence[int]) -> list[int]:
        """The records close to the query, the closest first."""
        vectors = np.array([self.vectors[record] for record in records])
        closeness = (vectors @ self._embed([query])[0]).round(9)
        enough = (closeness > 0) & (closeness >= CLOSENESS * closeness.max())
        return [records[n] for n in np.argsort(-closeness, kind="stable") if enough[n]]
