"""Third stage: linear SVMs for Omission and Stereotype, over findings and wording."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from classifiers.codes import OMISSION, STEREOTYPE
from classifiers.contract import FEATURE_SPACE
from classifiers.default.findings.finding import Finding
from classifiers.default.linguistic import logistic
from classifiers.default.reading import Reading
from classifiers.default.reasons import FORMS
from classifiers.default.text import Batch
from classifiers.default.words import PLAIN, SKELETON, WORDING, stable_hash

WEIGHED_CODES = (OMISSION, STEREOTYPE)
# Feature ids fall in three ranges: forms of finding, their traits, and wording.
FORM_IDS = {form: number for number, form in enumerate(FORMS)}
FIRST_TRAIT = 2**8
FIRST_WORDING = 2**16
_UNEXPLAINED_PENALTIES = (0.3, 0.5)
_HEADING_PENALTY = 1.5
_LEAST_MARGIN = 0.05

_TEMPLATES = (
    ((WORDING, 0),),
    ((PLAIN, 0), (PLAIN, 1)),
    ((SKELETON, 0), (SKELETON, 1), (SKELETON, 2)),
)


@lru_cache(maxsize=2**16)
def _trait_id(subject: str, trait: str) -> int:
    return FIRST_TRAIT + stable_hash(f"{subject}: {trait}") % (FIRST_WORDING - FIRST_TRAIT)


def finding_ids(finding: Finding, field: str) -> list[int]:
    form = finding.form
    traits = [_trait_id(form, trait) for trait in (field, *finding.traits)]
    shared = [_trait_id("by definition", code) for code in FORMS[form].always]
    return [FORM_IDS[form], *traits, *shared]


def _reading_ids(reading: Reading) -> list[int]:
    field = reading.text.field
    ids = [
        _trait_id("field", field),
        _trait_id("length", str(len(reading.text.words).bit_length())),
    ]
    ids += [_trait_id("name", f"{name.code} {name.is_partial}") for name in reading.names]
    if reading.jobs:
        ids.append(_trait_id("code", "occupation"))
    ids += [_trait_id("pronoun", code) for _, code in reading.pronouns]
    for finding in reading.findings:
        ids += finding_ids(finding, field)
        if OMISSION in FORMS[finding.form].reasons:
            ids.append(_trait_id("kind", FORMS[finding.form].kind))
    return ids


def wording_ids(batch: Batch) -> list[np.ndarray]:
    """For each template, the id of the feature that starts at each word."""
    hashes = batch.hashed(_TEMPLATES, batch.positions)
    return [FIRST_WORDING + value % (FEATURE_SPACE - FIRST_WORDING) for value in hashes]


@dataclass(frozen=True)
class Features:
    """A sparse matrix with a row for each description, sorted by row and then by id."""

    rows: np.ndarray
    ids: np.ndarray
    values: np.ndarray
    count: int

    @classmethod
    def of(cls, batch: Batch, readings: Sequence[Reading]) -> "Features":
        keys = [batch.owners * FEATURE_SPACE + ids for ids in wording_ids(batch)]
        read = [
            row * FEATURE_SPACE + feature
            for row, reading in enumerate(readings)
            for feature in _reading_ids(reading)
        ]
        ordered = np.sort(np.concatenate([*keys, np.array(read, dtype=np.int64)]))
        rows, ids = np.divmod(ordered[np.diff(ordered, prepend=-1) > 0], FEATURE_SPACE)
        # A long text has more wording without being more biased.
        damping = np.maximum(batch.lengths, 8) ** -0.5
        return cls(rows, ids, np.where(ids < FIRST_WORDING, 1, damping[rows]), len(readings))


def always_flagged(readings: Sequence[Reading]) -> np.ndarray:
    """For each description and weighed code, whether a finding is that code by definition."""
    flagged = np.zeros((len(readings), len(WEIGHED_CODES)), dtype=bool)
    for row, reading in enumerate(readings):
        for finding in reading.findings:
            for code in FORMS[finding.form].always:
                if code in WEIGHED_CODES:
                    flagged[row, WEIGHED_CODES.index(code)] = True
    return flagged


def penalties(readings: Sequence[Reading]) -> np.ndarray:
    """Wording alone is weak evidence in an unseen collection, so it must clear a higher bar."""
    is_heading = np.array([reading.text.letters.count("w") < 3 for reading in readings])
    penalty = np.where(is_heading[:, None], _HEADING_PENALTY, _UNEXPLAINED_PENALTIES)
    for row, reading in enumerate(readings):
        for finding in reading.findings:
            for column, code in enumerate(WEIGHED_CODES):
                if code in FORMS[finding.form].reasons:
                    penalty[row, column] = 0
    return penalty


def with_floor(margins: np.ndarray, is_always: np.ndarray) -> np.ndarray:
    return np.where(is_always, np.maximum(margins, _LEAST_MARGIN), margins)


@dataclass(frozen=True)
class Svms:
    """Columns follow WEIGHED_CODES. The intercepts put each threshold at zero."""

    weights: np.ndarray
    intercepts: np.ndarray
    # The slope and the intercept that turn tanh(margin) into log odds. Annotators miss even
    # plain cases, so no margin should mean certainty.
    calibration: np.ndarray

    def margins(self, features: Features, readings: Sequence[Reading]) -> np.ndarray:
        weighted = self.weights.take(features.ids, axis=0) * features.values[:, None]
        sums = [np.bincount(features.rows, column, features.count) for column in weighted.T]
        margins = np.stack(sums, axis=1) + self.intercepts
        return with_floor(margins - penalties(readings), always_flagged(readings))

    def probabilities(self, margins: np.ndarray) -> np.ndarray:
        return logistic(np.tanh(margins) * self.calibration[0] + self.calibration[1])
