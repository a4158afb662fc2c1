"""Second stage: a conditional random field that marks the words of names and occupations."""

from dataclasses import dataclass

import numpy as np

from classifiers.default.text import Batch, hashed, mix
from classifiers.default.words import (
    ENDING,
    GROUP,
    JOB_GROUPS,
    LETTER,
    LOWER,
    SKELETON,
    TAG,
    stable_hash,
)

OUTSIDE, NAME, JOB = LABELS = range(3)
TABLE_SIZE = 2**19

_TEMPLATES = (
    ((LOWER, 0),),
    ((TAG, 0),),
    ((ENDING, 0),),
    ((GROUP, 0), (LETTER, 0)),
    ((LETTER, 0), (LOWER, -1)),
    ((LETTER, 0), (LOWER, 1)),
    ((LETTER, 0), (LOWER, -2)),
    ((LETTER, 0), (LOWER, 2)),
    ((LETTER, 0), (TAG, -1)),
    ((LETTER, 0), (TAG, 1)),
    ((LETTER, 0), (SKELETON, -1), (SKELETON, -2)),
    ((LETTER, 0), (SKELETON, 1), (SKELETON, 2)),
    ((LETTER, 0), (SKELETON, -1), (SKELETON, 1)),
    ((LETTER, 0), (LETTER, -1), (LETTER, -2), (LETTER, -3)),
    ((LETTER, 0), (LETTER, 1), (LETTER, 2), (LETTER, 3)),
    ((LETTER, 0), (GROUP, 0), (LETTER, -1), (LETTER, 1)),
)
_NAME_LETTERS = "TtIRAFNCLHp"
_JOB_GROUPS = [stable_hash(group) for group in JOB_GROUPS]


def word_features(batch: Batch, is_role: np.ndarray, chosen: np.ndarray) -> list[np.ndarray]:
    """The feature ids of the chosen words. `is_role` is the first stage's tag for every word."""
    positions = batch.positions[chosen]
    roles = np.zeros(batch.columns.shape[1], dtype=np.uint32)
    roles[batch.positions] = is_role
    nearby_roles = roles[positions - 1] + 2 * roles[positions] + 4 * roles[positions + 1]
    hashes = [
        *hashed(batch.columns, _TEMPLATES, positions),
        mix(batch.columns[LETTER][positions], nearby_roles),
    ]
    return [(value % TABLE_SIZE).astype(np.intp) for value in hashes]


def runs(batch: Batch) -> tuple[np.ndarray, np.ndarray]:
    """The words that could be in a name or an occupation, and which of them open a run.

    Nothing else is ever marked, so the chain breaks there and most words are never scored.
    """
    could_be = batch.has_letter(_NAME_LETTERS) | np.isin(batch.columns[GROUP], _JOB_GROUPS)
    chosen = np.flatnonzero(could_be[batch.positions])
    return chosen, np.diff(batch.positions[chosen], prepend=-2) > 1


@dataclass(frozen=True)
class Crf:
    weights: np.ndarray
    transitions: np.ndarray

    def tag(self, batch: Batch, is_role: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each word, its label and how much more it looks like a name than like nothing."""
        chosen, opens = runs(batch)
        scores = np.zeros((len(chosen), len(LABELS)), dtype=np.float32)
        for ids in word_features(batch, is_role, chosen):
            scores += self.weights.take(ids, axis=0)
        labels = np.full(len(batch.positions), OUTSIDE)
        labels[chosen] = self.decode(scores, opens)
        strength = np.zeros(len(batch.positions))
        strength[chosen] = scores[:, NAME] - scores[:, OUTSIDE]
        return labels, strength

    def decode(self, scores: np.ndarray, opens: np.ndarray) -> np.ndarray:
        """Decode all runs together, one step of every run at a time."""
        continues = np.append(~opens, False)
        best = scores.copy()
        came_from = np.zeros(scores.shape, dtype=np.intp)
        steps = []
        at = np.flatnonzero(opens)
        while len(at := at[continues[at + 1]] + 1):
            paths = best[at - 1, :, None] + self.transitions
            came_from[at] = paths.argmax(axis=1)
            best[at] += paths.max(axis=1)
            steps.append(at)
        labels = best.argmax(axis=1)
        for at in reversed(steps):
            labels[at - 1] = came_from[at, labels[at]]
        return labels
