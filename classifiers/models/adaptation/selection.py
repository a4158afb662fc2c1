"""Which descriptions to ask about next: those on the edge of being flagged, and unlike."""

import numpy as np

from classifiers.codes import GENERALIZATION, OMISSION, STEREOTYPE
from classifiers.models.adaptation.cases import THRESHOLD, Cases, columns
from classifiers.models.adaptation.learning import Evidence

ROUND = 10
SHORTLIST = 500
# Added to a code's distance from the threshold. Omission varies most between collections.
HANDICAPS = {OMISSION: 0.0, STEREOTYPE: 0.0, GENERALIZATION: 0.5}
# What being the twin of a description already asked about adds to that distance.
SAMENESS_PENALTY = 2.0


def choose(pool: Cases, evidence: Evidence, count: int = ROUND) -> list[int]:
    """Positions in the pool, flagged or not, given all that has been decided so far."""
    positions = pool.undecided(evidence.decided)
    open_cases = pool.take(positions)
    distances = [
        abs(open_cases.log_odds[code] + evidence.correction(code).shifts(open_cases) - THRESHOLD)
        + handicap
        for code, handicap in HANDICAPS.items()
    ]
    distance = np.min(distances, axis=0)
    shortlist = np.argsort(distance, kind="stable")[:SHORTLIST]
    distance = distance[shortlist]
    likeness = _likeness(open_cases.take(shortlist))
    sameness = np.zeros(len(shortlist))
    chosen = []
    for _ in range(min(count, len(shortlist))):
        best = np.argmin(distance + SAMENESS_PENALTY * sameness)
        chosen.append(int(positions[shortlist[best]]))
        distance[best] = np.inf
        sameness = np.maximum(sameness, likeness[best])
    return chosen


def _likeness(cases: Cases) -> np.ndarray:
    matrix = columns(cases.matrix, np.unique(cases.matrix.indices))
    products = (matrix @ matrix.T).toarray()
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-9))
    return products / np.outer(lengths, lengths)
