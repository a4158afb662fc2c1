"""A batch as the third stage gets it: tagged by the first two, and parsed."""

from dataclasses import dataclass

import numpy as np

from classifiers.engine.batch import Batch
from classifiers.engine.language import Language
from classifiers.engine.parsing import parse
from classifiers.models.crf import JOB, NAME
from classifiers.models.features import WordHashes

_NEARLY_A_NAME = -1.5


@dataclass
class TaggedBatch:
    language: Language
    batch: Batch
    hashes: WordHashes
    # For each position: the first stage's probability of Gendered Role and of Generalization,
    # the CRF's label, and how much the word looks like a name to the CRF.
    linguistic: np.ndarray
    labels: np.ndarray
    strength: np.ndarray

    def __post_init__(self) -> None:
        nouns = self.batch.where(["proper_noun", "forename"])
        near = nouns[self.strength[nouns] > _NEARLY_A_NAME]
        self.parses = parse(self.language, self.batch, np.flatnonzero(self.labels == NAME), near)
        self.jobs = np.flatnonzero(self.labels == JOB)
