"""Second stage: a conditional random field that marks the words of names and occupations."""

from dataclasses import dataclass

import numpy as np

from classifiers.engine.batch import Batch
from classifiers.engine.lexicon import JOB_GROUPS
from classifiers.models.features import ENDING, GROUP, LOWER, SHAPE, SKELETON, TAG, WordHashes, mix

OUTSIDE, NAME, JOB = LABELS = range(3)
TABLE_SIZE = 2**19

_TEMPLATES = (
    ((LOWER, 0),),
    ((TAG, 0),),
    ((ENDING, 0),),
    ((GROUP, 0), (SHAPE, 0)),
    ((SHAPE, 0), (LOWER, -1)),
    ((SHAPE, 0), (LOWER, 1)),
    ((SHAPE, 0), (LOWER, -2)),
    ((SHAPE, 0), (LOWER, 2)),
    ((SHAPE, 0), (TAG, -1)),
    ((SHAPE, 0), (TAG, 1)),
    ((SHAPE, 0), (SKELETON, -1), (SKELETON, -2)),
    ((SHAPE, 0), (SKELETON, 1), (SKELETON, 2)),
    ((SHAPE, 0), (SKELETON, -1), (SKELETON, 1)),
    ((SHAPE, 0), (SHAPE, -1), (SHAPE, -2), (SHAPE, -3)),
    ((SHAPE, 0), (SHAPE, 1), (SHAPE, 2), (SHAPE, 3)),
    ((SHAPE, 0), (GROUP, 0), (SHAPE, -1), (SHAPE, 1)),
)
_NAME_SHAPES = """
    sure_title other_title initials numeral capitals forename proper_noun capitalised place
    body_word particle
""".split()


def word_features(hashes: WordHashes, is_role: np.ndarray, at: np.ndarray) -> list[np.ndarray]:
    """The feature ids of the words at these positions. `is_role` is the first stage's tag."""
    roles = is_role.astype(np.uint32)
    nearby_roles = roles[at - 1] + 2 * roles[at] + 4 * roles[at + 1]
    values = [*hashes.features(_TEMPLATES, at), mix(hashes.columns[SHAPE][at], nearby_roles)]
    return [(value % TABLE_SIZE).astype(np.intp) for value in values]


def runs(batch: Batch) -> tuple[np.ndarray, np.ndarray]:
    """The words that could be in a name or an occupation, and which of them open a run.

    Nothing else is ever marked, so the chain breaks there and most words are never scored.
    """
    positions = batch.where((*_NAME_SHAPES, *JOB_GROUPS))
    return positions, np.diff(positions, prepend=-2) > 1


@dataclass(frozen=True)
class Crf:
    """It decodes with NumPy, so classifying needs no CRFsuite."""

    weights: np.ndarray
    transitions: np.ndarray

    def tag(
        self, batch: Batch, hashes: WordHashes, is_role: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each position, its label and how much more it looks like a name than like nothing."""
        positions, opens = runs(batch)
        scores = np.zeros((len(positions), len(LABELS)), dtype=np.float32)
        for ids in word_features(hashes, is_role, positions):
            scores += self.weights.take(ids, axis=0)
        labels, strength = np.full(len(batch.words), OUTSIDE), np.zeros(len(batch.words))
        labels[positions] = self.decode(scores, opens)
        strength[positions] = scores[:, NAME] - scores[:, OUTSIDE]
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
