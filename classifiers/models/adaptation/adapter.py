"""A local model: the shipped one, with a correction for each code that has earned one."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import scipy  # Its parts load when first used, which spares every command their time.

from classifiers.contract import Description, Examination, Prediction, Priority, Span
from classifiers.models import first_format
from classifiers.models.adaptation.cases import THRESHOLD, Cases, Examiner
from classifiers.models.adaptation.correction import Correction

RAISED_HERE = "Raised because of this archive's decisions on similar descriptions."
MOVED_UP = "This archive's decisions on similar descriptions have raised its priority."
MOVED_DOWN = "This archive's decisions on similar descriptions have lowered its priority."
# In log odds. Decisions that change the odds about fourfold move a priority by one step.
STRONG_SHIFT = 1.4


@dataclass(frozen=True)
class Lesson:
    correction: Correction
    # For each decision that it trained on, its log odds when that decision was held out.
    held_out: Mapping[str, float]


@dataclass(frozen=True)
class Adapter:
    lessons: Mapping[str, Lesson] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return {
            code: {
                "ids": lesson.correction.ids.tolist(),
                "weights": lesson.correction.weights.tolist(),
                "held_out": dict(lesson.held_out),
            }
            for code, lesson in self.lessons.items()
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(
            {
                code: Lesson(
                    Correction(np.array(part["ids"], dtype=np.int64), np.array(part["weights"])),
                    part["held_out"],
                )
                for code, part in stored.items()
            }
        )

    def carried_from(self, base_version: str) -> "Adapter":
        """The same lessons, for this release's model. Features keep their ids across releases."""
        if not base_version.startswith(first_format.VERSION_PREFIX):
            return self
        lessons = {}
        for code, lesson in self.lessons.items():
            ids = np.array(list(map(first_format.converted_column, lesson.correction.ids.tolist())))
            correction = Correction(np.sort(ids), lesson.correction.weights[np.argsort(ids)])
            lessons[code] = Lesson(correction, lesson.held_out)
        return Adapter(lessons)

    def version(self, base_version: str) -> str:
        content = json.dumps([base_version, self.as_json()], sort_keys=True)
        return f"local-{hashlib.sha256(content.encode()).hexdigest()[:16]}"


@dataclass(frozen=True)
class Adapted:
    base: Examiner
    adapter: Adapter
    version: str

    def classify(self, descriptions: Sequence[Description]) -> list[Prediction]:
        examined = self.base.examine(descriptions)
        cases = Cases.of(descriptions, examined)
        predictions = [examination.prediction for examination in examined]
        for code, lesson in self.adapter.lessons.items():
            shifts = lesson.correction.shifts(cases)
            odds = cases.log_odds[code] + shifts
            predictions = [
                _corrected(code, *case)
                for case in zip(predictions, examined, shifts.tolist(), odds.tolist(), strict=True)
            ]
        return predictions


def _corrected(
    code: str, prediction: Prediction, examined: Examination, shift: float, odds: float
) -> Prediction:
    if not prediction.assessed:
        return prediction
    own = [span for span in prediction.spans if span.code == code]
    score = _shifted(prediction.scores[code], shift)
    if odds <= THRESHOLD:
        own = []
    elif own:
        own = [replace(span, score=_shifted(span.score, shift)) for span in _moved(own, shift)]
    else:
        score = float(scipy.special.expit(odds))
        own = [
            replace(span, score=score, reason=f"{span.reason} {RAISED_HERE}")
            for span in examined.candidates[code]
        ]
        if own and all(span.priority == Priority.LOW for span in own):
            own[0] = replace(own[0], priority=Priority.MEDIUM)
    spans = [span for span in prediction.spans if span.code != code] + own
    spans.sort(key=lambda span: (span.start, span.end))
    return Prediction(tuple(spans), prediction.scores | {code: score})


def _moved(spans: list[Span], shift: float) -> list[Span]:
    """A shift is of the whole description, so it raises only the span that matters most."""
    if abs(shift) < STRONG_SHIFT:
        return spans
    steps, note = (1, MOVED_UP) if shift > 0 else (-1, MOVED_DOWN)
    foremost = min(spans, key=lambda span: (list(Priority).index(span.priority), -span.score))
    return [
        replace(span, priority=priority, reason=f"{span.reason} {note}")
        if (priority := span.priority.moved(steps)) != span.priority
        and (shift < 0 or span is foremost)
        else span
        for span in spans
    ]


def _shifted(score: float, shift: float) -> float:
    return float(scipy.special.expit(scipy.special.logit(score) + shift))
