"""First stage: which gendered words are a Gendered Role, and which a Generalization."""

from dataclasses import dataclass

import numpy as np

from classifiers.codes import GENDERED_ROLE, GENERALIZATION
from classifiers.engine.batch import Batch
from classifiers.engine.language import Language
from classifiers.models.features import GROUP, LOWER, PLAIN, SHAPE, SKELETON, WordHashes, mix

TAGGED_CODES = (GENDERED_ROLE, GENERALIZATION)
TABLE_SIZE = 2**16

_TEMPLATES = (
    ((GROUP, 0),),
    ((LOWER, 0),),
    ((GROUP, 0), (SHAPE, 0)),
    ((LOWER, 0), (SHAPE, 0)),
    ((GROUP, 0), (SKELETON, -1)),
    ((GROUP, 0), (SKELETON, 1)),
    ((GROUP, 0), (SHAPE, 0), (SHAPE, 1)),
    ((GROUP, 0), (PLAIN, -1)),
    ((GROUP, 0), (PLAIN, 1)),
)


def candidate_features(
    language: Language, batch: Batch, hashes: WordHashes
) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the gendered words, and a row of feature ids for each."""
    positions, _ = language.patterns["gendered_noun"].search(batch)
    values = list(hashes.features(_TEMPLATES, positions))
    is_about_image = np.isin(batch.owners[positions], batch.owners[batch.where(["image"])])
    values.append(mix(values[0], is_about_image.astype(np.uint32)))
    return positions, np.stack(values, axis=1) % TABLE_SIZE


@dataclass(frozen=True)
class LinguisticTagger:
    """A logistic model of each gendered word in its context. Columns follow TAGGED_CODES."""

    weights: np.ndarray
    thresholds: np.ndarray

    def probabilities(self, language: Language, batch: Batch, hashes: WordHashes) -> np.ndarray:
        positions, features = candidate_features(language, batch, hashes)
        result = np.zeros((len(batch.words), len(TAGGED_CODES)))
        result[positions] = logistic(self.weights[features].sum(axis=1))
        return result


def logistic(value: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(value / 2)
