"""Find phrases among a text's words, in time that does not depend on how many there are."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from classifiers.languages import ENGLISH

T = TypeVar("T")

# Chinese and Japanese have no spaces, so each of their characters is a word.
_IDEOGRAPH = "\u3040-\u30ff\u3400-\u9fff"
# Soft hyphens, accents and vowel signs are inside a word, though \w leaves them out.
_MARK = "\u00ad\u0300-\u036f\u0591-\u05bd\u064b-\u0652\u0900-\u0963\u0981-\u0df3"
_WORD = re.compile(
    rf"[^\W\d_](?:\.[^\W\d_])+(?!\w)|[{_IDEOGRAPH}]"
    rf"|[^\W_{_IDEOGRAPH}]+(?:[{_MARK}]+[^\W_{_IDEOGRAPH}]*)*"
)
_ASCII_WORD = re.compile(r"[a-z](?:\.[a-z])+(?!\w)|[a-z0-9]+")
_BETWEEN_CHUNKS = re.compile(r"[\s<>\"“”()\[\]]")
_LONGEST_ADDRESS = 500
_ADDRESS = re.compile(
    r"://|\bwww\.|\w@\w|\b(?:mailto|doi|urn|ark):\S|\w\.[a-z]{2,4}/\w"
    r"|\w\.(?:com|org|net|edu|gov|(?:ac|co)\.[a-z]{2})\b",
    re.IGNORECASE,
)
_PAUSE = re.compile(r"[.,;:!?()\[\]|]|\n\s*\n")
_ABBREVIATIONS = frozenset(map(str.lower, ENGLISH.words("abbreviation")))


def term_words(text: str) -> list[str]:
    """The words of a text as they are compared. Accents count: lamé is not lame."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return [_folded(word) for word in _WORD.findall(text)]


def without_article(words: list[str]) -> list[str]:
    """A flag takes in an article that its suggestion changes."""
    return words[1:] if len(words) > 1 and words[0] in ("a", "an") else words


def _folded(word: str) -> str:
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFKC", word.replace("\u00ad", "")).casefold()


class Words:
    """A text's words, where each stands, and whether punctuation comes before it."""

    def __init__(self, text: str, folded: Sequence[str] = ()) -> None:
        """`folded` is what `term_words` gives, if that is known already."""
        self.text, self.folded = text, folded or term_words(text)
        found = _ASCII_WORD.finditer(text.lower()) if text.isascii() else _WORD.finditer(text)
        self.places = list(map(re.Match.span, found))

    def pause_before(self, index: int) -> bool:
        gap = self.text[self.places[index - 1][1] : self.places[index][0]]
        before = self.folded[index - 1]
        if len(before) == 1 or "." in before or before in _ABBREVIATIONS:
            gap = gap.removeprefix(".")
        return bool(_PAUSE.search(gap))

    def pauses(self, first: int, stop: int) -> frozenset[int]:
        return frozenset(at - first for at in range(first + 1, stop) if self.pause_before(at))


def is_in_an_address(text: str, at: int) -> bool:
    """Whether the word that starts here is part of a web or email address."""
    before = _BETWEEN_CHUNKS.split(text[max(0, at - _LONGEST_ADDRESS) : at][::-1], 1)[0][::-1]
    return bool(
        _ADDRESS.search(before + _BETWEEN_CHUNKS.split(text[at : at + _LONGEST_ADDRESS], 1)[0])
    )


@dataclass(slots=True)
class Trie(Generic[T]):
    """Phrases by their words. A phrase crosses punctuation only where it has some itself."""

    branches: dict[str, "Trie[T]"] = field(default_factory=dict)
    endings: list[tuple[frozenset[int], T]] = field(default_factory=list)

    def add(self, phrase: str, value: T) -> None:
        words, node = Words(phrase), self
        for word in words.folded:
            node = node.branches.setdefault(word, Trie())
        node.endings.append((words.pauses(0, len(words.folded)), value))

    def find(
        self, words: Words, starts: Sequence[int], listed_as: Callable[[str], Sequence[str]]
    ) -> Iterator[tuple[int, int, T]]:
        """`listed_as` gives the listed words that a word of the text may stand for."""
        for first in starts:
            nodes, stop = [self], first
            while nodes and stop < len(words.folded):
                keys, stop = listed_as(words.folded[stop]), stop + 1
                nodes = [n.branches[key] for n in nodes for key in keys if key in n.branches]
                for allowed, value in (ending for node in nodes for ending in node.endings):
                    if words.pauses(first, stop) <= allowed:
                        yield first, stop, value
