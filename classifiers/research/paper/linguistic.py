"""The Linguistic Classifier (LC): a chain of random forests on each token's vector."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from sklearn import config_context
from sklearn.ensemble import RandomForestClassifier
from sklearn.multioutput import ClassifierChain

from classifiers.codes import GENERALIZATION, LINGUISTIC_CODES, MEANINGS
from classifiers.contract import Span
from classifiers.research.paper.embeddings import Embeddings
from classifiers.research.paper.tokens import Sentence, covering

FILE = "linguistic.skops"
RANDOM_STATE = 22


class LinguisticClassifier:
    def __init__(self, chain: ClassifierChain, embeddings: Embeddings) -> None:
        self._chain = chain
        self._embeddings = embeddings

    @classmethod
    def train(
        cls, texts: Sequence[list[Sentence]], labels: Sequence[Sequence[Span]], vectors: Embeddings
    ) -> Self:
        examples: Counter[tuple[str, tuple[bool, ...]]] = Counter()
        for sentences, spans in zip(texts, labels, strict=True):
            for sentence, cover in zip(sentences, covering(spans, sentences), strict=True):
                for token, over in zip(sentence, cover, strict=True):
                    codes = {span.code for span in over}
                    examples[token.word, tuple(code in codes for code in LINGUISTIC_CODES)] += 1
        # A token's vector ignores its context, so equal examples are given once with their count.
        # With max_samples=1.0 the bootstrap draws from them as it would from all the tokens.
        with config_context(enable_metadata_routing=True):
            forest = RandomForestClassifier(random_state=RANDOM_STATE, max_samples=1.0)
            chain = ClassifierChain(forest.set_fit_request(sample_weight=True)).fit(
                vectors.matrix([word for word, _ in examples]),
                np.array([codes for _, codes in examples], dtype=int),
                sample_weight=np.array(list(examples.values())),
            )
        for fitted in chain.estimators_:
            # Routing is for fitting only, and skops would have to be told to trust it.
            vars(fitted).pop("_metadata_request", None)
        vars(forest).pop("_metadata_request", None)
        return cls(chain, vectors)

    def tag(self, texts: Sequence[list[Sentence]]) -> list[list[Span]]:
        """The forests run once for each distinct word of the batch."""
        words = list({token.word for text in texts for sentence in text for token in sentence})
        if not words:
            return [[] for _ in texts]
        predicted = self._chain.predict(self._embeddings.matrix(words))
        codes = {
            word: [code for code, applies in zip(LINGUISTIC_CODES, row, strict=True) if applies]
            for word, row in zip(words, predicted.tolist(), strict=True)
        }
        return [
            [
                Span(code, token.start, token.end, MEANINGS[code], kind=_kind(code))
                for sentence in text
                for token in sentence
                for code in codes[token.word]
            ]
            for text in texts
        ]

    def save(self, directory: Path) -> None:
        from skops.io import dump

        dump(self._chain, directory / FILE)

    @classmethod
    def load(cls, directory: Path, embeddings: Embeddings) -> Self:
        from skops.io import load

        return cls(load(directory / FILE, trusted=["sklearn.tree._tree.Tree"]), embeddings)


def _kind(code: str) -> str:
    return "weighted-words" if code == GENERALIZATION else ""
