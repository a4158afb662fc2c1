"""Predict gender from words by logistic regression, with a shuffled control."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from ..permutation import p_value

TOP_WORDS = 100
TEST_SHARE = 0.3
FEWEST_PAIRS = 30


@dataclass
class Accuracy:
    """The mean of the repeats, and the range in which 95% of them fell."""

    mean: float
    sd: float
    low: float
    high: float

    @classmethod
    def of(cls, scores: np.ndarray) -> "Accuracy":
        """Sum up the repeats' scores."""
        low, high = np.percentile(scores, [2.5, 97.5]).tolist()
        return cls(float(scores.mean()), float(scores.std()), low, high)


@dataclass
class GenderPrediction:
    """How well gender was predicted, beside the same with genders shuffled."""

    accuracy: Accuracy
    shuffled: Accuracy
    p: float
    train: int
    test: int
    vocabulary: int


def word_matrix(word_sets: Sequence[set[str]]) -> tuple[sparse.csr_array, list[str]]:
    """1 where the row's person has the column's word, and the words in order."""
    words = sorted(set().union(*word_sets))
    column = {word: n for n, word in enumerate(words)}
    indices = np.array([n for own in word_sets for n in sorted(map(column.__getitem__, own))])
    ends = np.cumsum([0, *map(len, word_sets)], dtype=np.int32)
    parts = np.ones(len(indices)), indices.astype(np.int32), ends
    return sparse.csr_array(parts, (len(word_sets), len(words))), words


def _by_occupation(occupations: np.ndarray) -> list[np.ndarray]:
    order = occupations.argsort(kind="stable")
    return np.split(order, np.unique(occupations[order], return_index=True)[1][1:])


def _pairs(woman: np.ndarray, occupations: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for people in _by_occupation(occupations):
        yield people[woman[people]], people[~woman[people]]


def pair_count(woman: np.ndarray, occupations: np.ndarray) -> int:
    """How many women can be matched with a man of the same occupation."""
    return sum(min(map(len, pair)) for pair in _pairs(woman, occupations))


def balanced_split(
    woman: np.ndarray, occupations: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Training and test rows, each with as many women as men in every occupation."""
    matched = []
    for women, men in _pairs(woman, occupations):
        size = min(len(women), len(men))
        matched.append(np.column_stack([rng.choice(own, size, False) for own in (women, men)]))
    pairs = np.concatenate(matched)
    # Taking pairs at even steps gives each occupation its share, however small it is.
    steps = np.floor(np.arange(len(pairs) + 1) * TEST_SHARE + rng.random())
    tested = np.diff(steps) > 0
    return pairs[~tested].ravel(), pairs[tested].ravel()


def _fit(
    matrix: sparse.csr_array, woman: np.ndarray, train: np.ndarray, test: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """One repeat's accuracy, vocabulary and weights. The vocabulary is from training rows."""
    counts = [matrix[train[woman[train] == side]].sum(axis=0) for side in (True, False)]
    tops = [
        (-count).argsort(kind="stable")[: min(TOP_WORDS, (count > 0).sum())] for count in counts
    ]
    vocabulary = np.union1d(*tops)
    if not len(vocabulary):
        return 0.5, vocabulary, np.zeros(0)
    model = LogisticRegression(solver="liblinear", random_state=0)
    model.fit(matrix[train][:, vocabulary], woman[train])
    right = (matrix[test][:, vocabulary] @ model.coef_[0] + model.intercept_ > 0) == woman[test]
    return float(right.mean()), vocabulary, model.coef_[0]


def predict_gender(
    matrix: sparse.csr_array,
    woman: np.ndarray,
    occupations: np.ndarray,
    repeats: int,
    rng: np.random.Generator,
) -> tuple[GenderPrediction, np.ndarray]:
    """The accuracy, and each word's mean weight (above 0: women; 0 in repeats without it)."""
    scores, control = np.zeros(repeats), np.zeros(repeats)
    weights, sizes = np.zeros(matrix.shape[1]), []
    for repeat in range(repeats):
        train, test = balanced_split(woman, occupations, rng)
        scores[repeat], vocabulary, fitted = _fit(matrix, woman, train, test)
        weights[vocabulary] += fitted / repeats
        sizes.append(len(vocabulary))
        shuffled = woman.copy()
        for people in _by_occupation(occupations):
            shuffled[people] = rng.permutation(woman[people])
        control[repeat] = _fit(matrix, shuffled, *balanced_split(shuffled, occupations, rng))[0]
    prediction = GenderPrediction(
        Accuracy.of(scores),
        Accuracy.of(control),
        p_value(scores.mean(), control),
        train=len(train),
        test=len(test),
        vocabulary=round(np.mean(sizes)),
    )
    return prediction, weights
