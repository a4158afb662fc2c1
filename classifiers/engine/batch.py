"""Many descriptions as one row of words, so that patterns and models run in a few array steps."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from classifiers.contract import Description
from classifiers.engine.tokens import MARGIN, Tokens
from classifiers.engine.words import SHAPES, Word

FORWARD, BACKWARD = 1, -1
T = TypeVar("T")
_SQUARE_BRACKET = re.compile(r"\[(?=\w)")


@dataclass(slots=True)
class Text:
    """One description. Its words are those from `first` up to `stop` in the batch's row."""

    source: str
    field: str
    first: int
    stop: int

    def quote(self, start: int, end: int) -> str:
        """These characters, on one line."""
        return " ".join(self.source[start:end].split())


class Batch:
    """Positions count along the whole row. Ranges of words are half open, like slices."""

    def __init__(self, descriptions: Sequence[Description], tokens: Tokens) -> None:
        self.tokens = tokens
        self.words = list(map(tokens.distinct.__getitem__, tokens.numbers.tolist()))
        self.lengths = tokens.lengths
        self.stops = np.cumsum(self.lengths + MARGIN)
        self.firsts = self.stops - self.lengths
        bounds = zip(descriptions, self.firsts.tolist(), self.stops.tolist(), strict=True)
        self.texts = [Text(one.text, one.field, first, stop) for one, first, stop in bounds]
        # For each position: the text that it is in or that it follows.
        row = np.arange(len(self.words))
        self.owners = np.maximum(np.searchsorted(self.firsts, row, side="right") - 1, 0)
        is_word = (row >= MARGIN) & (row < self.stops[self.owners])
        self.positions = np.flatnonzero(is_word)
        # By direction, the position past the next word. At an edge it is the same position.
        self.beyond = {FORWARD: row + is_word, BACKWARD: row - np.roll(is_word, 1)}

        # Words with the same classes share a profile, so a class is tested once for them all.
        self._profiles: list[frozenset[str]] = []
        self._profile_numbers: dict[frozenset[str], int] = {}
        self._profiles_with: dict[str, list[int]] = defaultdict(list)
        self._profile_at = self._numbered(word.classes for word in tokens.distinct)[tokens.numbers]
        # By label and direction, the far end of the range that starts or stops at each position.
        self.ranges: dict[tuple[str, int], np.ndarray] = {}
        self._cache: dict[Hashable, Any] = {}

    def has(self, classes: frozenset[str], positions: np.ndarray) -> np.ndarray:
        """Whether each of these words has any of the classes."""
        if classes not in self._cache:
            table = self._cache[classes] = np.zeros(len(self._profiles), dtype=bool)
            table[[number for name in classes for number in self._profiles_with[name]]] = True
        return self._cache[classes].take(self._profile_at.take(positions))

    def where(self, classes: Iterable[str]) -> np.ndarray:
        """The positions of the words that have any of the classes."""
        wanted = frozenset(classes)
        return self.cached(
            ("where", wanted), lambda: self.positions.compress(self.has(wanted, self.positions))
        )

    def mark(self, positions: Sequence[int] | np.ndarray, name: str) -> None:
        """Give these words a class. A shape takes the place of the one that they had."""
        if not len(positions):
            return
        positions, replaced = np.asarray(positions, dtype=int), SHAPES if name in SHAPES else set()
        old, inverse = np.unique(self._profile_at[positions], return_inverse=True)
        new = self._numbered(self._profiles[number] - replaced | {name} for number in old.tolist())
        self._profile_at[positions] = new[inverse]
        self._cache.clear()

    def marked_up(self, descriptions: Sequence[Description], is_person: bool) -> list[int]:
        """The positions of the words in the descriptions' markup of one sort."""
        positions: list[int] = []
        for description, text in zip(descriptions, self.texts, strict=True):
            for markup in description.markup:
                if markup.is_person == is_person:
                    starts = self.tokens.starts[text.first : text.stop]
                    positions += range(*(text.first + starts.searchsorted(markup[:2])))
        return positions

    def after_square_brackets(self) -> list[int]:
        """The positions of the words that follow a "[", which is no word itself."""
        positions = []
        for text in (text for text in self.texts if "[" in text.source):
            after = [found.end() for found in _SQUARE_BRACKET.finditer(text.source)]
            starts = self.tokens.starts[text.first : text.stop]
            positions += (text.first + starts.searchsorted(after)).tolist()
        return positions

    def mark_ranges(self, ranges: Sequence[tuple[int, int]], label: str) -> None:
        firsts, stops = np.array(ranges, dtype=int).reshape(-1, 2).T
        for step, near, far in ((FORWARD, firsts, stops), (BACKWARD, stops, firsts)):
            self.ranges[label, step] = np.zeros(len(self.words), dtype=int)
            self.ranges[label, step][near] = far
        self.mark(firsts, label)

    def replace(self, position: int, word: Word) -> None:
        self.words[position], self.tokens.numbers[position] = word, len(self.tokens.distinct)
        self.tokens.distinct.append(word)
        self._profile_at[position] = self._numbered([word.classes])[0]
        self._cache.clear()

    def classes_at(self, position: int) -> frozenset[str]:
        return self._profiles[self._profile_at.item(position)]

    def copy(self) -> "Batch":
        """The same words, to be marked without changing this batch."""
        other = object.__new__(Batch)
        own = {"_profile_at": self._profile_at.copy(), "ranges": dict(self.ranges), "_cache": {}}
        vars(other).update(vars(self) | own)
        return other

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The result is kept until a word is marked."""
        if key not in self._cache:
            self._cache[key] = compute()
        return self._cache[key]

    def by_text(self, items: Iterable[T], position: Callable[[T], int]) -> list[list[T]]:
        grouped: list[list[T]] = [[] for _ in self.texts]
        for item in items:
            grouped[self.owners.item(position(item))].append(item)
        return grouped

    def offsets(self, text: Text, first: int, stop: int) -> tuple[int, int]:
        """The characters of a range of words, with any square bracket that it leaves open."""
        start = self.tokens.starts.item(first)
        end = self.tokens.starts.item(stop - 1) + len(self.words[stop - 1].text)
        if "]" not in text.source[start : end + 3]:
            return start, end
        words = text.source[start:end]
        if "]" in words.partition("[")[0] and text.source[start - 1 : start] == "[":
            start -= 1
        if "[" in words.rpartition("]")[2]:
            end += text.source[end : end + 3].find("]") + 1
        return start, end

    def _numbered(self, profiles: Iterable[frozenset[str]]) -> np.ndarray:
        listed, numbers = list(profiles), self._profile_numbers
        for profile in dict.fromkeys(listed):
            if profile not in numbers:
                numbers[profile] = len(self._profiles)
                for name in profile:
                    self._profiles_with[name].append(len(self._profiles))
                self._profiles.append(profile)
        return np.fromiter(map(numbers.__getitem__, listed), int, len(listed))
