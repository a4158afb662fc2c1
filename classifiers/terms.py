"""Finds listed terms in text. The time taken depends on the text, not on the number of terms."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from classifiers.contract import Description, Priority, Span
from classifiers.embedded_html import Rendered
from classifiers.languages import ENGLISH
from classifiers.languages.detection import is_in_language
from classifiers.topics import TERM_PREFIX

T = TypeVar("T")

# An exception that does not contain its term applies within this many words of it.
NEARBY_WORDS = 12
# A listed word is no prediction. These only place its flags among the classifier's.
SCORES = {Priority.HIGH: 0.95, Priority.MEDIUM: 0.8, Priority.LOW: 0.5}
IN_A_NAME = "Here it seems to be part of the name of a body or a law."
# A name is looked for this many words to each side of a term.
_LONGEST_NAME = 6

# Chinese and Japanese have no spaces, so each of their characters is a word.
_IDEOGRAPH = "\u3040-\u30ff\u3400-\u9fff"
# Soft hyphens, accents and vowel signs are inside a word, though \w leaves them out.
_MARK = "\u00ad\u0300-\u036f\u0591-\u05bd\u064b-\u0652\u0900-\u0963\u0981-\u0df3"
_WORD = re.compile(
    rf"[^\W\d_](?:\.[^\W\d_])+(?!\w)|[{_IDEOGRAPH}]"
    rf"|[^\W_{_IDEOGRAPH}]+(?:[{_MARK}]+[^\W_{_IDEOGRAPH}]*)*"
)
_ASCII_WORD = re.compile(r"[a-z](?:\.[a-z])+(?!\w)|[a-z0-9]+")
_CHUNK = re.compile(r"[^\s<>\"“”()\[\]]+")
_ADDRESS = re.compile(
    r"://|\bwww\.|\w@\w|\b(?:mailto|doi|urn|ark):\S|\w\.[a-z]{2,4}/\w"
    r"|\w\.(?:com|org|net|edu|gov|(?:ac|co)\.[a-z]{2})\b",
    re.IGNORECASE,
)
_PAUSE = re.compile(r"[.,;:!?()\[\]|]|\n\s*\n")
_ABBREVIATIONS = frozenset(map(str.lower, ENGLISH.words("abbreviation")))
_BODIES = frozenset(ENGLISH.words("body_or_law"))
_JOINING = frozenset(ENGLISH.words("inside_name_of_body"))


@dataclass(frozen=True, slots=True, eq=False)
class ListedTerm:
    # The term and its other spellings.
    forms: tuple[str, ...]
    category: str
    reason: str
    suggestion: str = ""
    priority: Priority = Priority.MEDIUM
    except_phrases: tuple[str, ...] = ()
    except_fonds: frozenset[Hashable] = frozenset()
    english_only: bool = False


def code_for(category: str) -> str:
    return TERM_PREFIX + category


def term_words(text: str) -> list[str]:
    """The words of a text as they are compared. Accents count: lamé is not lame."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return [_folded(word) for word in _WORD.findall(text)]


def _folded(word: str) -> str:
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFKC", word.replace("\u00ad", "")).casefold()


class _Words:
    """A text's words, where each stands, and whether punctuation comes before it."""

    def __init__(self, text: str) -> None:
        self.text = text
        found = list(_WORD.finditer(text))
        self.places = [word.span() for word in found]
        self.folded = [_folded(word[0]) for word in found]

    def pause_before(self, index: int) -> bool:
        gap = self.text[self.places[index - 1][1] : self.places[index][0]]
        before = self.folded[index - 1]
        if len(before) == 1 or "." in before or before in _ABBREVIATIONS:
            gap = gap.removeprefix(".")
        return bool(_PAUSE.search(gap))

    def pauses(self, first: int, stop: int) -> frozenset[int]:
        return frozenset(at - first for at in range(first + 1, stop) if self.pause_before(at))

    def in_name_of_body(self, first: int, stop: int) -> bool:
        """As in "Kelder Lunatic Asylum" and "Society for the Relief of the Insane"."""
        if not self._capitalised(stop - 1):
            return False
        for at in range(stop, min(stop + _LONGEST_NAME, len(self.folded))):
            if self.pause_before(at) or not self._capitalised(at) and self.folded[at] != "s":
                break
            if self.folded[at] in _BODIES:
                return True
        for at in reversed(range(max(first - _LONGEST_NAME, 0), first)):
            if self.pause_before(at + 1):
                break
            if self._capitalised(at) and self.folded[at] in _BODIES:
                return self.folded[at + 1] in _JOINING
            if not self._capitalised(at) and self.folded[at] not in _JOINING:
                break
        return False

    def _capitalised(self, index: int) -> bool:
        """Text that is all in capitals shows no names."""
        return self.text[slice(*self.places[index])].istitle()

    def blank_out_addresses(self) -> None:
        chunks = _CHUNK.finditer(self.text)
        addresses = (chunk.span() for chunk in chunks if _ADDRESS.search(chunk[0]))
        index = 0
        for start, end in addresses:
            while index < len(self.places) and self.places[index][0] < end:
                if self.places[index][0] >= start:
                    self.folded[index] = ""
                index += 1


@dataclass(slots=True)
class _Trie(Generic[T]):
    """Phrases by their words. A phrase crosses punctuation only where it has some itself."""

    branches: dict[str, "_Trie[T]"] = field(default_factory=dict)
    endings: list[tuple[frozenset[int], T]] = field(default_factory=list)

    def add(self, phrase: str, value: T) -> None:
        words, node = _Words(phrase), self
        for word in words.folded:
            node = node.branches.setdefault(word, _Trie())
        node.endings.append((words.pauses(0, len(words.folded)), value))

    def find(self, words: _Words, starts: range) -> Iterator[tuple[int, int, T]]:
        folded = words.folded
        for first in starts:
            node, stop = self.branches.get(folded[first]), first + 1
            while node:
                for allowed, value in node.endings:
                    if words.pauses(first, stop) <= allowed:
                        yield first, stop, value
                node = node.branches.get(folded[stop]) if stop < len(folded) else None
                stop += 1


class _Exceptions(NamedTuple):
    # Each phrase, and whether it contains the term.
    phrases: _Trie[bool]
    reach: int


class TermMatcher:
    def __init__(self, terms: Iterable[ListedTerm]) -> None:
        self._terms: _Trie[ListedTerm] = _Trie()
        self._exceptions: dict[ListedTerm, _Exceptions] = {}
        # Each single word, and a pair of words from each phrase. Most texts have none of them.
        self._clues: set[str | tuple[str, str]] = set()
        for term in terms:
            for form in term.forms:
                self._terms.add(form, term)
                words = term_words(form)
                pair = max(pairwise(words), key=lambda pair: len("".join(pair)), default=None)
                self._clues.update([pair] if pair else words)
            if term.except_phrases:
                self._exceptions[term] = _exceptions_of(term)

    def spans(self, description: Description, fonds: Iterable[Hashable] = ()) -> list[Span]:
        """Hits in order. Within one category, a term inside a longer one is not reported."""
        rendered = Rendered(description)
        return list(rendered.restored(tuple(self._spans(rendered.description, fonds))))

    def _spans(self, description: Description, fonds: Iterable[Hashable]) -> list[Span]:
        text = description.text
        plain = term_words(text)
        if self._clues.isdisjoint(plain) and self._clues.isdisjoint(pairwise(plain)):
            return []
        words = _Words(text)
        if _ADDRESS.search(text):
            words.blank_out_addresses()
        hits = [
            (first, stop, term)
            for first, stop, term in self._terms.find(words, range(len(words.folded)))
            if term.except_fonds.isdisjoint(fonds) and not self._excepted(words, first, stop, term)
        ]
        if any(term.english_only for *_, term in hits) and not is_in_language(ENGLISH, description):
            hits = [hit for hit in hits if not hit[2].english_only]
        spans = []
        reached: dict[str, int] = {}
        for first, stop, term in sorted(hits, key=lambda hit: (hit[0], -hit[1])):
            if stop > reached.get(term.category, 0):
                reached[term.category] = stop
                spans.append(_span(words, first, stop, term))
        return spans

    def _excepted(self, words: _Words, first: int, stop: int, term: ListedTerm) -> bool:
        if term not in self._exceptions:
            return False
        phrases, reach = self._exceptions[term]
        starts = range(max(0, first - reach), min(len(words.folded), stop + NEARBY_WORDS))
        return any(
            start <= first and stop <= end if contains_term else end > first - NEARBY_WORDS
            for start, end, contains_term in phrases.find(words, starts)
        )


def _span(words: _Words, first: int, stop: int, term: ListedTerm) -> Span:
    place = words.places[first][0], words.places[stop - 1][1]
    reason, priority = term.reason, term.priority
    if words.in_name_of_body(first, stop):
        reason, priority = f"{reason} {IN_A_NAME}", priority.moved(-1)
    code = code_for(term.category)
    return Span(code, *place, reason, "", SCORES[priority], term.suggestion, priority=priority)


def _exceptions_of(term: ListedTerm) -> _Exceptions:
    phrases: _Trie[bool] = _Trie()
    forms = [f" {' '.join(term_words(form))} " for form in term.forms]
    longest = 0
    for phrase in term.except_phrases:
        words = term_words(phrase)
        phrases.add(phrase, any(form in f" {' '.join(words)} " for form in forms))
        longest = max(longest, len(words))
    return _Exceptions(phrases, NEARBY_WORDS + longest)
