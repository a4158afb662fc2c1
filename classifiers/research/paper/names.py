"""The Person Name and Occupation Classifier (PNOC): an AROW CRF over each sentence."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from classifiers.codes import FEMININE, MASCULINE, MEANINGS, OCCUPATION, UNKNOWN
from classifiers.contract import Span
from classifiers.models.training.crfsuite import new_crf
from classifiers.research.paper.embeddings import DIMENSIONS, Embeddings
from classifiers.research.paper.tokens import Sentence, covering

FILE = "names.crfsuite"
# Where labels overlap, a token takes the first of these.
SEQUENCE_CODES = (FEMININE, MASCULINE, UNKNOWN, OCCUPATION)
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

    def __init__(self, path: Path, embeddings: Embeddings) -> None:
        self._model = path.read_bytes()
        self._featurizer = _Featurizer(embeddings)
        self._crf = new_crf(model_filename=str(path))
        # The first use reads the whole file, which may then go.
        self._crf.predict_single([])

    @classmethod
    def train(
        cls,
        texts: Sequence[list[Sentence]],
        earlier: Sequence[Sequence[Span]],
        labels: Sequence[Sequence[Span]],
        embeddings: Embeddings,
    ) -> Self:
        featurizer = _Featurizer(embeddings)
        # Generators, because every sentence's features together would take gigabytes.
        sentences = chain.from_iterable(map(featurizer.sentences, texts, earlier))
        tags = (
            list(_tags(over))
            for text, spans in zip(texts, labels, strict=True)
            for over in covering([span for span in spans if span.code in SEQUENCE_CODES], text)
        )
        with TemporaryDirectory() as folder:
            path = Path(folder, FILE)
            crf = new_crf(
                algorithm="arow", variance=1, max_iterations=100, model_filename=str(path)
            )
            crf.fit(sentences, tags)
            return cls(path, embeddings)

    def tag(
        self, texts: Sequence[list[Sentence]], earlier: Sequence[Sequence[Span]]
    ) -> list[list[Span]]:
        return [
            [
                span
                for sentence, items in zip(
                    text, self._featurizer.sentences(text, before), strict=True
                )
                for span in _spans(sentence, self._crf.predict_single(items))
            ]
            for text, before in zip(texts, earlier, strict=True)
        ]

    def save(self, directory: Path) -> None:
        (directory / FILE).write_bytes(self._model)

    @classmethod
    def load(cls, directory: Path, embeddings: Embeddings) -> Self:
        return cls(directory / FILE, embeddings)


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
