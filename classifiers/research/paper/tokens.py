"""NLTK tokenising, with Punkt trained on the corpus so that nothing is downloaded."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Self

from nltk.tokenize import NLTKWordTokenizer
from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer, PunktTrainer

from classifiers.contract import Span

FILE = "punkt.json"

# NLTK respells double quotes, and its own span_tokenize raises on some mixtures of them.
_QUOTE = re.compile(r"\"|``|''")


class Token(NamedTuple):
    word: str
    start: int
    end: int


Sentence = list[Token]


class Tokenizer:
    def __init__(self, parameters: PunktParameters) -> None:
        self._parameters = parameters
        self._sentences = PunktSentenceTokenizer(parameters)
        self._words = NLTKWordTokenizer()

    @classmethod
    def train(cls, texts: Iterable[str]) -> Self:
        trainer = PunktTrainer()
        trainer.train("\n\n".join(texts))
        return cls(trainer.get_params())

    def sentences(self, text: str) -> list[Sentence]:
        """Lower-case tokens with their offsets. Punctuation and stop words are kept."""
        # Read at once: NLTK times its search by the clock, even while the generator is waiting.
        spans = list(self._sentences.span_tokenize(text))
        return [tokens for start, end in spans if (tokens := list(self._tokens(text, start, end)))]

    def _tokens(self, text: str, position: int, end: int) -> Iterator[Token]:
        for word in self._words.tokenize(text[position:end]):
            if word in ("``", "''") and (quote := _QUOTE.search(text, position, end)):
                start, position = quote.span()
            elif (start := text.find(word, position, end)) >= 0:
                position = start + len(word)
            else:
                continue
            yield Token(word.lower(), start, position)

    def save(self, directory: Path) -> None:
        stored = {
            "abbreviations": sorted(self._parameters.abbrev_types),
            "collocations": sorted(self._parameters.collocations),
            "sentence_starters": sorted(self._parameters.sent_starters),
            # Looking a word up adds it with a zero, which says nothing.
            "orthography": {k: v for k, v in self._parameters.ortho_context.items() if v},
        }
        (directory / FILE).write_text(json.dumps(stored, sort_keys=True), encoding="utf-8")

    @classmethod
    def load(cls, directory: Path) -> Self:
        stored = json.loads((directory / FILE).read_text(encoding="utf-8"))
        parameters = PunktParameters()
        parameters.abbrev_types = set(stored["abbreviations"])
        parameters.collocations = {tuple(pair) for pair in stored["collocations"]}
        parameters.sent_starters = set(stored["sentence_starters"])
        parameters.ortho_context.update(stored["orthography"])
        return cls(parameters)


def covering(spans: Iterable[Span], sentences: list[Sentence]) -> list[list[list[Span]]]:
    """For each token of each sentence, the spans that overlap it."""
    waiting = sorted(spans, key=lambda span: span.start, reverse=True)
    current: list[Span] = []
    result = []
    for sentence in sentences:
        row = []
        for token in sentence:
            while waiting and waiting[-1].start < token.end:
                current = [*current, waiting.pop()]
            current = [span for span in current if span.end > token.start]
            row.append(current)
        result.append(row)
    return result
