"""The trained cascade: linguistic tagger, then CRF, then SVMs."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

from classifiers import store
from classifiers.codes import BIAS_CODES, GENERALIZATION, OMISSION, STEREOTYPE
from classifiers.contract import Description, Examination, Prediction, Span
from classifiers.default.bias_spans import generalizations, heaviest_words, span_of, weighed_spans
from classifiers.default.context_spans import context_spans
from classifiers.default.crf import Crf
from classifiers.default.linguistic import LinguisticTagger
from classifiers.default.reading import Reading, read
from classifiers.default.svm import WEIGHED_CODES, Features, Svms
from classifiers.default.text import Batch
from classifiers.language import is_english

RECIPE = "default"
_PLACE = attrgetter("start", "end")
_STAGES: dict[str, Any] = {"tagger": LinguisticTagger, "crf": Crf, "svms": Svms}
# Descriptions are read this many characters at a time, which bounds the memory in use.
_BATCH_CHARACTERS = 100_000


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes many objects and no cycles, so the collector would only cost time."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@dataclass
class Cascade:
    tagger: LinguisticTagger
    crf: Crf
    svms: Svms
    version: str = f"{RECIPE}-unsaved"

    @_collector_paused()
    def classify(self, descriptions: Sequence[Description]) -> list[Prediction]:
        found = [Prediction(assessed=False)] * len(descriptions)
        for numbers, readings, _, margins in self._run(descriptions):
            scores = self.svms.probabilities(margins).tolist()
            predictions = map(self._predict, readings, margins.tolist(), scores)
            for number, prediction in zip(numbers, predictions, strict=True):
                found[number] = prediction
        return found

    @_collector_paused()
    def examine(self, descriptions: Sequence[Description]) -> list[Examination]:
        """Classify, and give what a model that learns from local decisions needs."""
        unread = Examination(
            Prediction(assessed=False),
            dict.fromkeys(BIAS_CODES, -np.inf),
            np.zeros(0, dtype=np.int64),
            dict.fromkeys(BIAS_CODES, ()),
        )
        found = [unread] * len(descriptions)
        for numbers, readings, features, margins in self._run(descriptions):
            scores = self.svms.probabilities(margins).tolist()
            ids = np.split(features.ids, np.searchsorted(features.rows, range(1, len(numbers))))
            for row, number in enumerate(numbers):
                found[number] = self._examine(
                    readings[row], margins[row].tolist(), scores[row], ids[row]
                )
        return found

    def save(self, directory: Path | str) -> None:
        def write(folder: Path) -> None:
            for name in _STAGES:
                stage = getattr(self, name)
                arrays = {field.name: getattr(stage, field.name) for field in fields(stage)}
                np.savez_compressed(folder / f"{name}.npz", **arrays)

        self.version = store.write_model(directory, RECIPE, write)

    def _run(
        self, descriptions: Sequence[Description]
    ) -> Iterator[tuple[list[int], list[Reading], Features, np.ndarray]]:
        for numbers in _english_batches(descriptions):
            batch = Batch([descriptions[number] for number in numbers])
            linguistic = self.tagger.probabilities(batch)
            is_role = linguistic[:, 0] > self.tagger.thresholds[0]
            readings = list(read(batch, linguistic, *self.crf.tag(batch, is_role)))
            features = Features.of(batch, readings)
            yield numbers, readings, features, self.svms.margins(features, readings)

    def _predict(self, reading: Reading, margins: list[float], scores: list[float]) -> Prediction:
        spans = context_spans(reading, self.tagger.thresholds.item(0))
        if max(margins) > 0:
            for code, weights, margin, score in zip(
                WEIGHED_CODES, self.svms.weights.T, margins, scores, strict=True
            ):
                if margin > 0:
                    spans += weighed_spans(reading, code, weights, score)
        by_code = {OMISSION: scores[0], STEREOTYPE: scores[1], GENERALIZATION: 0.0}
        if reading.text.listed and (words := generalizations(reading)):
            by_code[GENERALIZATION] = words[0][0]
            spans += [
                span_of(reading.text, finding, GENERALIZATION, score)
                for score, finding in words
                if score > self.tagger.thresholds.item(1)
            ]
        if len(spans) > 1:
            spans.sort(key=_PLACE)
        return Prediction(tuple(spans), by_code)

    def _examine(
        self, reading: Reading, margins: list[float], scores: list[float], ids: np.ndarray
    ) -> Examination:
        text = reading.text
        prediction = self._predict(reading, margins, scores)
        candidates: dict[str, tuple[Span, ...]] = {
            code: tuple(weighed_spans(reading, code, self.svms.weights[:, column], scores[column]))
            for column, code in enumerate(WEIGHED_CODES)
        }
        words = generalizations(reading)
        if not words and text.words:
            words = [(0.0, heaviest_words(text, self.svms.weights[:, 1]))]
        threshold = float(self.tagger.thresholds[1])
        shown = [pair for pair in words if pair[0] > threshold] or words[:1]
        candidates[GENERALIZATION] = tuple(
            span_of(text, finding, GENERALIZATION, score) for score, finding in shown
        )
        by_code = dict(zip(WEIGHED_CODES, margins, strict=True))
        # Scaled so that a text with no gendered word sits where an SVM puts a clear negative.
        by_code[GENERALIZATION] = prediction.scores[GENERALIZATION] / threshold - 1
        return Examination(prediction, by_code, ids, candidates)


def load(directory: Path | str) -> Cascade:
    version = store.read_manifest(directory).version
    stages = {}
    for name, stage in _STAGES.items():
        with np.load(Path(directory) / f"{name}.npz") as arrays:
            stages[name] = stage(**arrays)
    return Cascade(**stages, version=version)


def _english_batches(descriptions: Sequence[Description]) -> Iterator[list[int]]:
    numbers: list[int] = []
    size = 0
    for number, description in enumerate(descriptions):
        if is_english(description):
            numbers.append(number)
            size += len(description.text) + 1
        if size >= _BATCH_CHARACTERS:
            yield numbers
            numbers, size = [], 0
    if numbers:
        yield numbers
