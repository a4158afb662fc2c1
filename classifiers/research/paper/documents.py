"""The Omission and Stereotype Classifier (OSC): one-vs-rest SGD SVMs on TF-IDF."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.multiclass import OneVsRestClassifier

from classifiers.codes import CODES
from classifiers.contract import ModelError, Prediction, Span
from classifiers.corpus import DESCRIPTION_CODES, Row
from classifiers.research.paper.linguistic import RANDOM_STATE

FILE = "documents.npz"
EARLIER_CODES = tuple(code for code in CODES if code not in DESCRIPTION_CODES)
REASON = "This word weighed most in the classifier's decision."


class DocumentClassifier:
    """Each code that an earlier model gave to a description is one more feature."""

    def __init__(self, tfidf: TfidfVectorizer, weights: np.ndarray, biases: np.ndarray) -> None:
        self._tfidf = tfidf
        self._weights = weights
        self._biases = biases
        self._word = re.compile(tfidf.token_pattern)

    @classmethod
    def train(cls, rows: Sequence[Row], earlier: Sequence[Sequence[Span]]) -> Self:
        targets = np.array([[code in row.codes for code in DESCRIPTION_CODES] for row in rows])
        for code, column in zip(DESCRIPTION_CODES, targets.T, strict=True):
            if column.all() or not column.any():
                raise ModelError(f"Training needs descriptions both with and without {code}.")
        tfidf = TfidfVectorizer()
        features = _joined(tfidf.fit_transform([row.text for row in rows]), earlier)
        svms = OneVsRestClassifier(SGDClassifier(random_state=RANDOM_STATE))
        fitted = svms.fit(features, targets.astype(int)).estimators_
        weights = np.vstack([svm.coef_ for svm in fitted])
        return cls(tfidf, weights, np.concatenate([svm.intercept_ for svm in fitted]))

    def classify(self, texts: Sequence[str], earlier: Sequence[Sequence[Span]]) -> list[Prediction]:
        features = _joined(self._tfidf.transform(texts), earlier)
        margins = features @ self._weights.T + self._biases
        predictions = []
        # The scores order descriptions. They are not calibrated, as the paper's were not.
        for text, before, row in zip(texts, earlier, expit(margins).tolist(), strict=True):
            spans = [
                Span(code, *self._heaviest_word(text, weights), REASON, "weighted-words", score)
                for code, weights, score in zip(DESCRIPTION_CODES, self._weights, row, strict=True)
                if score > 0.5
            ]
            scores = dict(zip(DESCRIPTION_CODES, row, strict=True))
            predictions.append(Prediction((*before, *spans), scores))
        return predictions

    def _heaviest_word(self, text: str, weights: np.ndarray) -> tuple[int, int]:
        columns, idf = self._tfidf.vocabulary_, self._tfidf.idf_
        weighed = (
            (weights[column] * idf[column], match.span())
            for match in self._word.finditer(text)
            if (column := columns.get(match[0].lower())) is not None
        )
        return max(weighed, default=(0, (0, len(text))))[1]

    def save(self, directory: Path) -> None:
        np.savez(
            directory / FILE,
            words=np.array("\n".join(self._tfidf.get_feature_names_out())),
            idf=self._tfidf.idf_,
            weights=self._weights,
            biases=self._biases,
        )

    @classmethod
    def load(cls, directory: Path) -> Self:
        with np.load(directory / FILE) as stored:
            tfidf = TfidfVectorizer(vocabulary=str(stored["words"]).split("\n"))
            tfidf.idf_ = stored["idf"]
            return cls(tfidf, stored["weights"], stored["biases"])


def _joined(words: sparse.csr_matrix, earlier: Sequence[Sequence[Span]]) -> sparse.csr_matrix:
    found = [{span.code for span in spans} for spans in earlier]
    present = np.array([[code in codes for code in EARLIER_CODES] for codes in found], dtype=float)
    return sparse.hstack([words, sparse.csr_matrix(present)], format="csr")
