"""Third stage: linear SVMs for Omission and Stereotype, over findings and wording."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

import numpy as np

from classifiers.codes import OMISSION, STEREOTYPE
from classifiers.contract import FEATURE_SPACE
from classifiers.default.findings.finding import Finding
from classifiers.default.linguistic import logistic
from classifiers.default.reading import Reading
from classifiers.default.reasons import FORMS
from classifiers.default.text import Batch, hashed
from classifiers.default.words import PLAIN, SKELETON, WORDING, stable_hash

WEIGHED_CODES = (OMISSION, STEREOTYPE)
# Feature ids fall in three ranges: forms of finding, their traits, and wording.
FORM_IDS = {form: number for number, form in enumerate(FORMS)}
FIRST_TRAIT = 2**8
FIRST_WORDING = 2**16
_UNEXPLAINED_PENALTIES = (0.3, 0.5)
_EXPLAINS = np.array([[code in form.reasons for code in WEIGHED_CODES] for form in FORMS.values()])
_ALWAYS = np.array([[code in form.always for code in WEIGHED_CODES] for form in FORMS.values()])
_HEADING_PENALTY = 1.5
_LEAST_MARGIN = 0.05

_TEMPLATES = (
    ((WORDING, 0),),
    ((PLAIN, 0), (PLAIN, 1)),
    ((SKELETON, 0), (SKELETON, 1), (SKELETON, 2)),
)


@lru_cache(maxsize=1024)
def _form_ids(form: str, field: str) -> tuple[int, ...]:
    shared = [_trait_id("by definition", code) for code in FORMS[form].always]
    return FORM_IDS[form], _trait_id(form, field), *shared


@lru_cache(maxsize=1024)
def _trait_id(subject: str, trait: str) -> int:
    return _trait_ids(subject, (trait,))[0]


def _trait_ids(subject: str, traits: Sequence[str]) -> list[int]:
    room = FIRST_WORDING - FIRST_TRAIT
    opening = stable_hash(f"{subject}: ")
    return [FIRST_TRAIT + crc32(trait.encode(), opening) % room for trait in traits]


def finding_ids(finding: Finding, field: str) -> list[int]:
    return [*_form_ids(finding.form, field), *_trait_ids(finding.form, finding.traits)]


@lru_cache(maxsize=1024)
def _text_ids(field: str, size: int) -> tuple[int, int]:
    return _trait_id("field", field), _trait_id("length", str(size))


@lru_cache(maxsize=16)
def _name_id(code: str, is_partial: bool) -> int:
    return _trait_id("name", f"{code} {is_partial}")


def _reading_ids(reading: Reading) -> list[int]:
    field = reading.text.field
    ids = list(_text_ids(field, len(reading.text.words).bit_length()))
    for name in reading.names:
        ids.append(_name_id(name.code, name.is_partial))
    if reading.jobs:
        ids.append(_trait_id("code", "occupation"))
    for _, code in reading.pronouns:
        ids.append(_trait_id("pronoun", code))
    for finding in reading.findings:
        ids += finding_ids(finding, field)
        if OMISSION in FORMS[finding.form].reasons:
            ids.append(_trait_id("kind", FORMS[finding.form].kind))
    return ids


def wording_ids(columns: np.ndarray, positions: np.ndarray) -> list[np.ndarray]:
    """For each template, the id of the feature that starts at each word."""
    hashes = hashed(columns, _TEMPLATES, positions)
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
        wording = wording_ids(batch.columns, batch.positions)
        keys = [batch.owners * FEATURE_SPACE + ids for ids in wording]
        read = [
            row * FEATURE_SPACE + feature
            for row, reading in enumerate(readings)
            for feature in _reading_ids(reading)
        ]
        ordered = np.sort(np.concatenate([*keys, np.array(read, dtype=np.int64)]))
        distinct = ordered[np.diff(ordered, prepend=-1) > 0]
        rows = distinct // FEATURE_SPACE
        ids = distinct - rows * FEATURE_SPACE
        # A long text has more wording without being more biased.
        damping = np.maximum(batch.lengths, 8) ** -0.5
        return cls(rows, ids, np.where(ids < FIRST_WORDING, 1, damping[rows]), len(readings))


def rule_effects(readings: Sequence[Reading]) -> tuple[np.ndarray, np.ndarray]:
    """For each description and weighed code: a penalty, and whether it is that code by definition.

    Wording that no finding explains is weak evidence in an unseen collection, and in a heading it
    is weaker still, so it must clear a higher bar.
    """
    is_heading = np.array([reading.text.letters.count("w") < 3 for reading in readings])
    penalty = np.where(is_heading[:, None], _HEADING_PENALTY, _UNEXPLAINED_PENALTIES)
    is_always = np.zeros(penalty.shape, dtype=bool)
    rows = np.array([row for row, r in enumerate(readings) for _ in r.findings], dtype=int)
    forms = [FORM_IDS[finding.form] for reading in readings for finding in reading.findings]
    np.multiply.at(penalty, rows, ~_EXPLAINS[forms])
    np.logical_or.at(is_always, rows, _ALWAYS[forms])
    return penalty, is_always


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
        penalty, is_always = rule_effects(readings)
        return with_floor(margins - penalty, is_always)

    def probabilities(self, margins: np.ndarray) -> np.ndarray:
        return logistic(np.tanh(margins) * self.calibration[0] + self.calibration[1])
