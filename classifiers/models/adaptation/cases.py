"""Examined descriptions as arrays, in the form that a correction is fitted on."""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
import scipy  # Its parts load when first used, which spares every command their time.

from classifiers.codes import BIAS_CODES
from classifiers.contract import FEATURE_SPACE, Description, Examination
from classifiers.models.svm import FIRST_RULE, is_wording

# A margin times SLOPE, plus THRESHOLD, is the log odds before any decision.
SLOPE = 2.5
THRESHOLD = -0.5
# How far decisions may move each sort of feature: the spread of its weight's prior.
RULE_SPREAD, TRAIT_SPREAD, WORDING_SPREAD = 1.0, 0.8, 2.5
USUAL_TRAITS = 8
# Each feature has one weight for the archive and one for its fonds. This is the archive's share
# of a lesson: carried over whole, what one fonds taught made the model worse in the others.
SHARED = 0.2
# The archive's block of columns, then a block for each 32-bit hash of a fonds.
WIDTH = (1 + 2**32) * FEATURE_SPACE


class Examiner(Protocol):
    @property
    def version(self) -> str: ...

    def examine(self, descriptions: Sequence[Description]) -> list[Examination]: ...


def key_of(description: Description) -> str:
    """The same for the same words in the same field and fonds, so that they count once."""
    parts = (description.fonds, description.field, description.text)
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True)
class Cases:
    keys: np.ndarray
    fonds: np.ndarray
    matrix: scipy.sparse.csr_array
    # By bias code. Minus infinity where the model cannot read the text.
    log_odds: dict[str, np.ndarray]

    def __len__(self) -> int:
        return len(self.keys)

    @classmethod
    def of(cls, descriptions: Sequence[Description], examined: Sequence[Examination]) -> Self:
        margins = {code: np.array([e.margins[code] for e in examined]) for code in BIAS_CODES}
        return cls(
            np.array([key_of(description) for description in descriptions], dtype=str),
            np.array([description.fonds for description in descriptions], dtype=str),
            _matrix(descriptions, examined),
            {code: SLOPE * values + THRESHOLD for code, values in margins.items()},
        )

    @classmethod
    def examined_by(cls, model: Examiner, descriptions: Sequence[Description]) -> Self:
        return cls.of(descriptions, model.examine(descriptions))

    def take(self, positions: np.ndarray) -> Cases:
        odds = {code: values[positions] for code, values in self.log_odds.items()}
        return Cases(self.keys[positions], self.fonds[positions], self.matrix[positions], odds)

    def undecided(self, decided: Cases) -> np.ndarray:
        """Positions of the distinct readable cases that are not in `decided`, shuffled by key."""
        keys, first = np.unique(self.keys, return_index=True)
        readable = np.isfinite(self.log_odds[BIAS_CODES[0]][first])
        return first[readable & ~np.isin(keys, decided.keys)]


def _matrix(
    descriptions: Sequence[Description], examined: Sequence[Examination]
) -> scipy.sparse.csr_array:
    count = len(examined)
    sizes = np.array([len(found.features) for found in examined], dtype=np.int64)
    ids = np.concatenate([np.zeros(0, np.int64), *(found.features for found in examined)])
    rows = np.repeat(np.arange(count), sizes)
    of_wording = is_wording(ids)
    words = np.bincount(rows[of_wording], minlength=count)
    # A long description says more without being more biased.
    wording = WORDING_SPREAD / np.sqrt(np.maximum(words, 1))
    damping = 1 / np.sqrt(np.maximum((sizes - words) / USUAL_TRAITS, 1))
    spread = np.where(ids >= FIRST_RULE, RULE_SPREAD, TRAIT_SPREAD)
    values = np.where(of_wording, wording[rows], spread * damping[rows])

    blocks = np.array([zlib.crc32(d.fonds.encode()) for d in descriptions], dtype=np.int64)
    own_ids = (1 + blocks[rows]) * FEATURE_SPACE + ids
    both_values = np.column_stack([values * SHARED**0.5, values * (1 - SHARED) ** 0.5])
    both_ids = np.column_stack([ids, own_ids])
    starts = 2 * np.r_[0, sizes.cumsum()]
    return scipy.sparse.csr_array((both_values.ravel(), both_ids.ravel(), starts), (count, WIDTH))


def columns(matrix: scipy.sparse.csr_array, ids: np.ndarray) -> scipy.sparse.csr_array:
    """matrix[:, ids] for sorted ids, which scipy cannot do on so wide a matrix."""
    places = np.searchsorted(ids, matrix.indices)
    kept = np.r_[ids, -1][places] == matrix.indices
    starts = np.r_[0, kept.cumsum()][matrix.indptr]
    return scipy.sparse.csr_array(
        (matrix.data[kept], places[kept], starts), (matrix.shape[0], len(ids))
    )
