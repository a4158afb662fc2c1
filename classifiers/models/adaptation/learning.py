"""Learning from decisions. A lesson takes over only if it does better on those held out."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from classifiers.codes import BIAS_CODES
from classifiers.models.adaptation.adapter import Adapter, Lesson
from classifiers.models.adaptation.cases import THRESHOLD, Cases
from classifiers.models.adaptation.correction import Correction, log_loss

FOLDS = 5
# With fewer decisions on a code, a comparison would be chance.
FEWEST_DECISIONS = 10
ANCHORS_PER_DECISION = 10
MOST_ANCHORS_PER_FONDS = 200

# Whether each code applies to one description. A code on which nobody decided is left out.
Answers = Mapping[str, bool]


@dataclass(frozen=True)
class Comparison:
    """The model in use and its challenger, each judged on decisions that it did not train on."""

    decisions: int
    current_errors: int
    new_errors: int
    takes_over: bool


def anchors_wanted(decisions: int) -> int:
    return min(ANCHORS_PER_DECISION * decisions, MOST_ANCHORS_PER_FONDS)


@dataclass(frozen=True)
class Evidence:
    """Distinct decided descriptions with their answers, and undecided ones from the same fonds."""

    decided: Cases
    answers: Sequence[Answers]
    anchors: Cases

    @classmethod
    def of(cls, decided: Cases, answers: Sequence[Answers], pool: Cases) -> "Evidence":
        undecided = pool.undecided(decided)
        chosen = [
            undecided[pool.fonds[undecided] == fonds][: anchors_wanted(count)]
            for fonds, count in Counter(decided.fonds.tolist()).items()
        ]
        return cls(decided, answers, pool.take(np.concatenate([undecided[:0], *chosen])))

    def on(self, code: str) -> tuple[Cases, np.ndarray]:
        readable = np.isfinite(self.decided.log_odds[code])
        known = [n for n, answers in enumerate(self.answers) if code in answers and readable[n]]
        truth = np.array([self.answers[n][code] for n in known], dtype=bool)
        return self.decided.take(np.array(known, dtype=np.int64)), truth

    def correction(self, code: str) -> Correction:
        return Correction.fit(code, *self.on(code), self.anchors)


def learn(evidence: Evidence, current: Adapter) -> tuple[Adapter, dict[str, Comparison]]:
    """The adapter to use from now on. Each code is judged alone, so none pays for another."""
    lessons, comparisons = {}, {}
    for code in BIAS_CODES:
        cases, truth = evidence.on(code)
        if len(cases) < FEWEST_DECISIONS:
            # A lesson whose decisions have been undone goes with them.
            continue
        new_odds = _held_out_odds(code, cases, truth, evidence.anchors)
        current_odds = _unseen_odds(code, cases, current.lessons.get(code))
        comparisons[code] = _compare(current_odds, new_odds, truth)
        if comparisons[code].takes_over:
            held_out = dict(zip(cases.keys.tolist(), new_odds.round(3).tolist(), strict=True))
            lessons[code] = Lesson(evidence.correction(code), held_out)
        elif code in current.lessons:
            lessons[code] = current.lessons[code]
    return Adapter(lessons), comparisons


def _held_out_odds(code: str, cases: Cases, truth: np.ndarray, anchors: Cases) -> np.ndarray:
    folds = np.array([int(key, 16) % FOLDS for key in cases.keys.tolist()])
    odds = cases.log_odds[code].copy()
    for fold in np.unique(folds):
        rest, held_out = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        correction = Correction.fit(code, cases.take(rest), truth[rest], anchors)
        odds[held_out] += correction.shifts(cases.take(held_out))
    return odds


def _unseen_odds(code: str, cases: Cases, lesson: Lesson | None) -> np.ndarray:
    """The current model gets no credit for remembering its own training decisions."""
    if lesson is None:
        return cases.log_odds[code]
    odds = cases.log_odds[code] + lesson.correction.shifts(cases)
    pairs = zip(cases.keys.tolist(), odds.tolist(), strict=True)
    return np.array([lesson.held_out.get(key, value) for key, value in pairs])


def _compare(current_odds: np.ndarray, new_odds: np.ndarray, truth: np.ndarray) -> Comparison:
    current, new = (int(((odds > THRESHOLD) != truth).sum()) for odds in (current_odds, new_odds))
    # Where neither errs, truer scores still put the queue in a better order.
    truer = log_loss(new_odds, truth).mean() < log_loss(current_odds, truth).mean() - 1e-3
    return Comparison(len(truth), current, new, bool(new < current or (new == 0 and truer)))
