"""Fit a model of wording, and report its accuracy and most predictive words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..gender import MEN, WOMEN
from .lexicons import ToneLexicon, topics_of
from .people import Biography
from .prediction import FEWEST_PAIRS, GenderPrediction, pair_count, predict_gender, word_matrix
from .words import in_context

FEATURES = {"adjectives": "Adjectives", "adjectives_and_nouns": "Adjectives and nouns"}
PREDICTIVE_WORDS = 10
WORDS_FOR_TOPICS = 30
TOPICS = 6
CORRELATIONS = 10


class Sample:
    """People and the words used of them, as arrays."""

    def __init__(self, people: Sequence[Biography], word_sets: Sequence[set[str]]) -> None:
        self.people = people
        self.matrix, self.words = word_matrix(word_sets)
        self.woman = np.array([person.gender == WOMEN for person in people])
        self.occupations = np.unique([p.occupation for p in people], return_inverse=True)[1]
        # Weighted like the balanced draws, or frequencies would only show who had which work.
        rows = {WOMEN: self.woman, MEN: ~self.woman}
        sizes = {g: np.bincount(self.occupations, own)[self.occupations] for g, own in rows.items()}
        pairs = np.minimum(*sizes.values())
        weights = {g: own * pairs / np.maximum(sizes[g], 1) for g, own in rows.items()}
        self.frequency = {g: self.matrix.T @ own / own.sum() for g, own in weights.items()}


@dataclass
class PredictiveWord:
    """A word that points to one gender."""

    word: str
    weight: float
    # The share of each gender's biographies that use it.
    frequency: dict[str, float]
    polarity: str | None
    subjectivity: str | None
    example: str
    example_of: str
    unit: int | None


@dataclass
class FieldResult:
    """A model fitted within one field of occupation, if it has enough pairs."""

    pairs: int
    prediction: GenderPrediction | None


@dataclass
class Model:
    """Dictionaries are by gender, except `fields`."""

    prediction: GenderPrediction
    fields: dict[str, FieldResult]
    words: dict[str, list[PredictiveWord]]
    topics: dict[str, dict[str, list[str]]]
    tones: dict[str, dict[str, float]]
    correlations: list[tuple[str, str, float]]


def fit_model(
    sample: Sample,
    fields: Sequence[str],
    lexicon: ToneLexicon,
    repeats: int,
    rng: np.random.Generator,
) -> Model:
    """Fit on everyone, then within each field."""
    prediction, weights = predict_gender(
        sample.matrix, sample.woman, sample.occupations, repeats, rng
    )
    leaning = {
        gender: [n for n in (-own).argsort(kind="stable")[:WORDS_FOR_TOPICS] if own[n] > 0]
        for gender, own in ((WOMEN, weights), (MEN, -weights))
    }
    predictive = {gender: columns[:PREDICTIVE_WORDS] for gender, columns in leaning.items()}
    return Model(
        prediction,
        fields={field: _within(sample, field, repeats, rng) for field in fields},
        words={
            gender: [_describe(sample, n, abs(weights[n]), gender, lexicon) for n in columns]
            for gender, columns in predictive.items()
        },
        topics={
            gender: dict(list(topics_of([sample.words[n] for n in columns]).items())[:TOPICS])
            for gender, columns in leaning.items()
        },
        tones={gender: _tones(sample, gender, lexicon) for gender in leaning},
        correlations=_correlations(
            sample, predictive[WOMEN] + predictive[MEN], np.flatnonzero(weights)
        ),
    )


def _within(sample: Sample, field: str, repeats: int, rng: np.random.Generator) -> FieldResult:
    rows = np.flatnonzero([person.field == field for person in sample.people])
    labels = sample.woman[rows], sample.occupations[rows]
    pairs = pair_count(*labels)
    if pairs < FEWEST_PAIRS:
        return FieldResult(pairs, None)
    return FieldResult(pairs, predict_gender(sample.matrix[rows], *labels, repeats, rng)[0])


def _describe(
    sample: Sample, column: int, weight: float, gender: str, lexicon: ToneLexicon
) -> PredictiveWord:
    word = sample.words[column]
    users = [sample.people[row] for row in sample.matrix[:, [column]].nonzero()[0]]
    person = next((user for user in users if user.gender == gender), users[0])
    tone = lexicon.tones.get(word)
    return PredictiveWord(
        word,
        float(weight),
        {own: float(shares[column]) for own, shares in sample.frequency.items()},
        tone.polarity if tone else None,
        tone.strength if tone else None,
        in_context(person.text, word, person.name),
        person.name,
        person.unit,
    )


def _tones(sample: Sample, gender: str, lexicon: ToneLexicon) -> dict[str, float]:
    """Of the uses of words that the lexicon lists, the share with each tone."""
    uses: dict[str, float] = defaultdict(float)
    for word, share in zip(sample.words, sample.frequency[gender].tolist(), strict=True):
        if share and (tone := lexicon.tones.get(word)):
            uses[f"{tone.polarity}, {tone.strength}"] += share
    return {tone: share / sum(uses.values()) for tone, share in uses.items()}


def _correlations(
    sample: Sample, predictive: Sequence[int], vocabulary: np.ndarray
) -> list[tuple[str, str, float]]:
    """The strongest correlations between a predictive word and any other word of the model."""
    used = sample.matrix[:, vocabulary]
    share = used.sum(axis=0) / len(sample.people)
    covariance = (used.T @ used).toarray() / len(sample.people) - np.outer(share, share)
    spread = np.sqrt(share * (1 - share))
    r = covariance / np.maximum(np.outer(spread, spread), 1e-12)
    is_predictive = np.isin(vocabulary, predictive)
    first, second = np.triu(is_predictive[:, None] | is_predictive, 1).nonzero()
    words = [sample.words[n] for n in vocabulary]
    return [
        (words[first[n]], words[second[n]], float(r[first[n], second[n]]))
        for n in (-abs(r[first, second])).argsort(kind="stable")[:CORRELATIONS]
    ]
