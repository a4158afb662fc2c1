"""Training the four recipes. Stages that two recipes share are fitted once."""

import zlib
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Generic, TypeVar

from classifiers.contract import ModelError, Span
from classifiers.corpus import Corpus
from classifiers.research.paper import STAGES
from classifiers.research.paper.cascade import PaperCascade, Taggers
from classifiers.research.paper.documents import DocumentClassifier
from classifiers.research.paper.embeddings import Embeddings
from classifiers.research.paper.linguistic import LinguisticClassifier
from classifiers.research.paper.names import NameClassifier
from classifiers.research.paper.tokens import Sentence, Tokenizer
from classifiers.research.span_labels import derive_spans

# The folds inside the training rows that give a later model its out-of-fold features.
INNER_FOLDS = 2

Tagger = TypeVar("Tagger")
T = TypeVar("T")


def _pick(items: Sequence[T], positions: Sequence[int]) -> list[T]:
    return [items[position] for position in positions]


class _Stage(Generic[Tagger]):
    """A tagger fitted on every labelled row, and its out-of-fold spans for every row."""

    def __init__(
        self,
        corpus: Corpus,
        fit: Callable[[list[int]], Tagger],
        tag: Callable[[Tagger, list[int]], list[list[Span]]],
    ) -> None:
        rows = corpus.rows
        labelled = [position for position, row in enumerate(rows) if not row.repeat]
        # By text, so that a repeat is never tagged by a model that trained on its first copy.
        folds = [_fold(row.text) for row in rows]
        self.out_of_fold: list[list[Span]] = [[] for _ in rows]
        for fold in range(INNER_FOLDS):
            training = [position for position in labelled if folds[position] != fold]
            if not training:
                raise ModelError("A cascade needs more distinct descriptions than these.")
            held_out = [position for position in range(len(rows)) if folds[position] == fold]
            for position, spans in zip(held_out, tag(fit(training), held_out), strict=True):
                self.out_of_fold[position] = spans
        self.tagger = fit(labelled)


def _fold(text: str) -> int:
    return zlib.crc32("".join(filter(str.isalnum, text.lower())).encode()) % INNER_FOLDS


class Training:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._no_spans: list[list[Span]] = [[] for _ in corpus.rows]

    def model(self, recipe: str) -> PaperCascade:
        has_linguistic, has_names = STAGES[recipe]
        earlier, linguistic, names = self._no_spans, None, None
        if has_linguistic:
            linguistic, earlier = self._linguistic.tagger, self._linguistic.out_of_fold
        if has_names:
            stage = self._names(earlier)
            names = stage.tagger
            earlier = [a + b for a, b in zip(earlier, stage.out_of_fold, strict=True)]
        taggers = None
        if linguistic or names:
            taggers = Taggers(self._tokenizer, self._embeddings, linguistic, names)
        return PaperCascade(recipe, taggers, DocumentClassifier.train(self._corpus.rows, earlier))

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer.train(row.text for row in self._corpus.rows)

    @cached_property
    def _texts(self) -> list[list[Sentence]]:
        return [self._tokenizer.sentences(row.text) for row in self._corpus.rows]

    @cached_property
    def _embeddings(self) -> Embeddings:
        sentences = [[token.word for token in words] for text in self._texts for words in text]
        return Embeddings.train(sentences)

    @cached_property
    def _labels(self) -> list[list[Span]]:
        return [[Span(*label, "") for label in row] for row in derive_spans(self._corpus)]

    @cached_property
    def _linguistic(self) -> _Stage[LinguisticClassifier]:
        return _Stage(
            self._corpus,
            lambda rows: LinguisticClassifier.train(
                _pick(self._texts, rows), _pick(self._labels, rows), self._embeddings
            ),
            lambda tagger, rows: tagger.tag(_pick(self._texts, rows)),
        )

    def _names(self, earlier: list[list[Span]]) -> _Stage[NameClassifier]:
        return _Stage(
            self._corpus,
            lambda rows: NameClassifier.train(
                _pick(self._texts, rows),
                _pick(earlier, rows),
                _pick(self._labels, rows),
                self._embeddings,
            ),
            lambda tagger, rows: tagger.tag(_pick(self._texts, rows), _pick(earlier, rows)),
        )
