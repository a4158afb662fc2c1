"""First stage: which gendered words are a Gendered Role, and which a Generalization."""

from dataclasses import dataclass

import numpy as np

from classifiers.codes import GENDERED_ROLE, GENERALIZATION
from classifiers.default.findings.images import is_about_image
from classifiers.default.text import Batch, hashed, mix
from classifiers.default.words import GROUP, LETTER, LOWER, PLAIN, SKELETON, stable_hash

TAGGED_CODES = (GENDERED_ROLE, GENERALIZATION)
TABLE_SIZE = 2**16

_TEMPLATES = (
    ((GROUP, 0),),
    ((LOWER, 0),),
    ((GROUP, 0), (LETTER, 0)),
    ((LOWER, 0), (LETTER, 0)),
    ((GROUP, 0), (SKELETON, -1)),
    ((GROUP, 0), (SKELETON, 1)),
    ((GROUP, 0), (LETTER, 0), (LETTER, 1)),
    ((GROUP, 0), (PLAIN, -1)),
    ((GROUP, 0), (PLAIN, 1)),
)
_NOT_CANDIDATES = [stable_hash(group) for group in ("", "job", "pronoun")]


def candidate_features(batch: Batch) -> tuple[np.ndarray, np.ndarray]:
    """Which of the batch's words carry a gender, and a row of feature ids for each."""
    chosen = np.flatnonzero(~np.isin(batch.columns[GROUP][batch.positions], _NOT_CANDIDATES))
    hashes = list(hashed(batch.columns, _TEMPLATES, batch.positions[chosen]))
    pictured = [is_about_image(batch.texts[owner]) for owner in batch.owners[chosen].tolist()]
    hashes.append(mix(hashes[0], np.array(pictured, dtype=np.uint32)))
    return chosen, np.stack(hashes, axis=1) % TABLE_SIZE


@dataclass(frozen=True)
class LinguisticTagger:
    """A logistic model of each gendered word in its context. Columns follow TAGGED_CODES."""

    weights: np.ndarray
    thresholds: np.ndarray

    def probabilities(self, batch: Batch) -> np.ndarray:
        chosen, features = candidate_features(batch)
        result = np.zeros((len(batch.positions), len(TAGGED_CODES)))
        result[chosen] = logistic(self.weights[features].sum(axis=1))
        return result


def logistic(value: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(value / 2)
