"""The Person Name and Occupation Classifier (PNOC): an AROW CRF over each sentence."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import pycrfsuite

from classifiers.codes import FEMININE, MASCULINE, MEANINGS, OCCUPATION, UNKNOWN
from classifiers.contract import Span
from classifiers.paper.embeddings import DIMENSIONS, Embeddings
from classifiers.paper.tokens import Sentence, covering

FILE = "names.crfsuite"
# Where labels overlap, a token takes the first of these.
SEQUENCE_CODES = (FEMININE, MASCULINE, UNKNOWN, OCCUPATION)
PARAMETERS = {"variance": 1, "max_iterations": 100, "feature.possible_transitions": True}
OUTSIDE = "O"

_DIMENSION_NAMES = [f"e{number}".encode() for number in range(DIMENSIONS)]

Features = dict[bytes, float]


class _Featurizer:
    def __init__(self, embeddings: Embeddings) -> None:
        @lru_cache(maxsize=20_000)
        def of_word(word: str) -> Features:
            vector = zip(_DIMENSION_NAMES, embeddings.vector(word).tolist(), strict=True)
            return {b"bias": 1.0, f"token:{word}".encode(): 1.0, **dict(vector)}

        self._of_word = of_word

    def sentences(self, text: list[Sentence], earlier: Sequence[Span]) -> Iterator[list[Features]]:
        for sentence, cover in zip(text, covering(earlier, text), strict=True):
            items = [self._of_word(token.word) for token in sentence]
            for position, spans in enumerate(cover):
                for span in spans:
                    items[position] = items[position] | {f"code:{span.code}".encode(): 1.0}
            items[0] = items[0] | {b"START": 1.0}
            items[-1] = items[-1] | {b"END": 1.0}
            yield items


class NameClassifier:
    """`earlier` holds the Linguistic Classifier's spans in cascade 1, and no spans otherwise."""

    def __init__(self, model: bytes, embeddings: Embeddings) -> None:
        # The tagger reads these bytes in place, so they must stay referenced.
        self._model = model
        self._featurizer = _Featurizer(embeddings)
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(model)

    @classmethod
    def train(
        cls,
        texts: Sequence[list[Sentence]],
        earlier: Sequence[Sequence[Span]],
        labels: Sequence[Sequence[Span]],
        embeddings: Embeddings,
    ) -> Self:
        featurizer = _Featurizer(embeddings)
        trainer = pycrfsuite.Trainer("arow", PARAMETERS, verbose=False)
        for text, before, spans in zip(texts, earlier, labels, strict=True):
            cover = covering([span for span in spans if span.code in SEQUENCE_CODES], text)
            for items, over in zip(featurizer.sentences(text, before), cover, strict=True):
                trainer.append(items, list(_tags(over)))
        with TemporaryDirectory() as folder:
            path = Path(folder, FILE)
            trainer.train(str(path))
            return cls(path.read_bytes(), embeddings)

    def tag(
        self, texts: Sequence[list[Sentence]], earlier: Sequence[Sequence[Span]]
    ) -> list[list[Span]]:
        return [
            [
                span
                for sentence, items in zip(
                    text, self._featurizer.sentences(text, before), strict=True
                )
                for span in _spans(sentence, self._tagger.tag(items))
            ]
            for text, before in zip(texts, earlier, strict=True)
        ]

    def save(self, directory: Path) -> None:
        (directory / FILE).write_bytes(self._model)

    @classmethod
    def load(cls, directory: Path, embeddings: Embeddings) -> Self:
        return cls((directory / FILE).read_bytes(), embeddings)


def _tags(cover: list[list[Span]]) -> Iterator[str]:
    previous = None
    for spans in cover:
        span = min(spans, key=lambda span: SEQUENCE_CODES.index(span.code), default=None)
        yield OUTSIDE if span is None else f"{'I' if span is previous else 'B'}-{span.code}"
        previous = span


def _spans(sentence: Sentence, tags: list[str]) -> list[Span]:
    spans: list[Span] = []
    previous = OUTSIDE
    for token, tag in zip(sentence, tags, strict=True):
        if tag != OUTSIDE:
            code = tag[2:]
            continues = tag.startswith("I-") and previous[2:] == code
            start = spans.pop().start if continues else token.start
            spans.append(Span(code, start, token.end, MEANINGS[code]))
        previous = tag
    return spans
