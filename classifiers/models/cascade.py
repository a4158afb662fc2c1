"""The trained cascade: linguistic tagger, then CRF, then rules, then SVMs."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

import numpy as np

from classifiers.codes import BIAS_CODES, GENERALIZATION, STEREOTYPE
from classifiers.contract import Description, Examination, Prediction
from classifiers.embedded_html import Rendered
from classifiers.engine.language import Language
from classifiers.engine.parsing import Parse
from classifiers.languages.detection import is_in_language
from classifiers.models import files
from classifiers.models.bias_spans import BiasSpans
from classifiers.models.context_spans import context_spans
from classifiers.models.crf import Crf
from classifiers.models.features import WordHashes
from classifiers.models.svm import WEIGHED_CODES, Features, Svms
from classifiers.models.tagged import TaggedBatch
from classifiers.models.tagger import LinguisticTagger

# Descriptions are classified this many characters at a time, which bounds the memory in use.
_BATCH_CHARACTERS = 500_000


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A batch is many objects and no cycles, so the garbage collector would only cost time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@dataclass
class Cascade:
    language: Language
    tagger: LinguisticTagger
    crf: Crf
    svms: Svms
    version: str = "unsaved"

    @classmethod
    def load(cls, directory: Path, language: Language) -> "Cascade":
        return cls(language, *files.read(directory), files.version(directory, language))

    def save(self, directory: Path) -> None:
        files.write(directory, self.tagger, self.crf, self.svms)
        self.version = files.version(directory, self.language)

    @_collector_paused()
    def classify(self, descriptions: Sequence[Description]) -> list[Prediction]:
        found = [Prediction(assessed=False)] * len(descriptions)
        for numbers in self._batches(descriptions):
            predictions = self._predict([descriptions[number] for number in numbers])[0]
            for number, prediction in zip(numbers, predictions, strict=True):
                found[number] = prediction
        return found

    @_collector_paused()
    def examine(self, descriptions: Sequence[Description]) -> list[Examination]:
        """Classify, and give what a model that learns from local decisions needs."""
        unassessed = Examination(
            Prediction(assessed=False),
            dict.fromkeys(BIAS_CODES, -np.inf),
            np.zeros(0, dtype=np.int64),
            dict.fromkeys(BIAS_CODES, ()),
        )
        found = [unassessed] * len(descriptions)
        for numbers in self._batches(descriptions):
            predictions, margins, bias = self._predict([descriptions[number] for number in numbers])
            ids = np.split(bias.features.ids, np.flatnonzero(np.diff(bias.features.rows)) + 1)
            rows = zip(bias.tagged.parses, predictions, margins, ids, strict=True)
            for number, row in zip(numbers, rows, strict=True):
                found[number] = self._examination(bias, Rendered(descriptions[number]), *row)
        return found

    def tag(self, descriptions: Sequence[Description]) -> TaggedBatch:
        """Run every stage but the SVMs."""
        batch = self.language.tokenize(descriptions)
        hashes = WordHashes(batch)
        linguistic = self.tagger.probabilities(self.language, batch, hashes)
        tags = self.crf.tag(batch, hashes, linguistic[:, 0] > self.tagger.thresholds[0])
        return TaggedBatch(self.language, batch, hashes, linguistic, *tags)

    def _batches(self, descriptions: Sequence[Description]) -> Iterator[list[int]]:
        """The numbers of the descriptions that are in the model's language."""
        numbers, size = [], 0
        for number, description in enumerate(descriptions):
            if is_in_language(self.language, description):
                numbers.append(number)
                size += len(description.text) + 1
            if size >= _BATCH_CHARACTERS:
                yield numbers
                numbers, size = [], 0
        if numbers:
            yield numbers

    def _predict(
        self, descriptions: Sequence[Description]
    ) -> tuple[list[Prediction], list[list[float]], BiasSpans]:
        """The predictions, the SVMs' margins, and what gave the spans of the bias codes."""
        rendered = list(map(Rendered, descriptions))
        tagged = self.tag([one.description for one in rendered])
        features = Features(tagged, self.svms.rule_weights)
        margins, bias = self.svms.margins(tagged, features), BiasSpans(tagged, features, self.svms)
        role_threshold, threshold = self.tagger.thresholds.tolist()
        predictions = []
        for own, parse, spans, own_margins, probabilities in zip(
            rendered,
            tagged.parses,
            context_spans(tagged, role_threshold),
            margins.tolist(),
            self.svms.probabilities(margins).tolist(),
            strict=True,
        ):
            scores = dict(zip(WEIGHED_CODES, probabilities, strict=True))
            for code, margin in zip(WEIGHED_CODES, own_margins, strict=True):
                if margin > 0:
                    spans += bias.weighed(parse, code, scores[code])
            words = bias.generalizations(parse)
            scores[GENERALIZATION] = words[0].score if words else 0.0
            spans += [span for span in words if span.score > threshold]
            spans.sort(key=attrgetter("start", "end"))
            predictions.append(Prediction(own.restored(tuple(spans)), scores))
        return predictions, margins.tolist(), bias

    def _examination(
        self,
        bias: BiasSpans,
        rendered: Rendered,
        parse: Parse,
        prediction: Prediction,
        margins: list[float],
        ids: np.ndarray,
    ) -> Examination:
        scores, threshold = prediction.scores, self.tagger.thresholds.item(1)
        candidates = {
            code: tuple(bias.weighed(parse, code, scores[code], True)) for code in WEIGHED_CODES
        }
        words = bias.generalizations(parse) or [
            bias.span(parse, match, GENERALIZATION, 0.0)
            for match in bias.heaviest_words(parse.text, STEREOTYPE)
        ]
        candidates[GENERALIZATION] = tuple([s for s in words if s.score > threshold] or words[:1])
        candidates = {code: rendered.restored(spans) for code, spans in candidates.items()}
        by_code = dict(zip(WEIGHED_CODES, margins, strict=True))
        # Scaled so that a text with no gendered word sits where an SVM puts a clear negative.
        by_code[GENERALIZATION] = scores[GENERALIZATION] / threshold - 1
        return Examination(prediction, by_code, ids, candidates)
