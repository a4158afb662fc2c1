"""Descriptions cut into words, one by one for the rules and side by side for the models."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count

import numpy as np

from classifiers.contract import Description
from classifiers.default.tokens import MARGIN, tokenize
from classifiers.default.words import CHARACTER, FUNCTION_TAGS, GROUP, Word, describe, stable_hash

_SENTENCE_END = re.compile(r"\.(?=[^wd,;)])|\|")
_QUOTED = re.compile(r'"[A-Zt][^"|;]{0,14}(?=")')
EDGE = describe("")
_UNLISTED = stable_hash("")


@dataclass
class Text:
    """One description as words. Ranges of words are half open, like slices."""

    source: str
    field: str
    # The start and the end of each word in turn.
    bounds: memoryview
    words: list[Word]
    letters: str
    lowers: list[str]
    vocabulary: frozenset[str]
    # Where the words are that belong to a word list.
    listed: list[int]

    def __getitem__(self, index: int) -> Word:
        return self.words[index] if 0 <= index < len(self.words) else EDGE

    @cached_property
    def sentence_starts(self) -> list[int]:
        return [0, *(found.end() for found in _SENTENCE_END.finditer(self.letters))]

    @cached_property
    def in_work_titles(self) -> set[int]:
        """The words of quoted titles, which name works, ships and animals."""
        return {
            index
            for found in _QUOTED.finditer(self.letters)
            if all(
                w.letter != "w" or w.tag in FUNCTION_TAGS for w in self.words[slice(*found.span())]
            )
            for index in range(*found.span())
        }

    def find(self, wanted: frozenset[str]) -> list[int]:
        """Where any of these lower-case words are."""
        if wanted.isdisjoint(self.vocabulary):
            return []
        return list(compress(count(), map(wanted.__contains__, self.lowers)))

    def offsets(self, first: int, stop: int) -> tuple[int, int]:
        """The characters of a range of words, with any square bracket that it leaves open."""
        bounds = self.bounds
        start, end = bounds[2 * first], bounds[2 * stop - 1]
        if "]" not in self.source[start : end + 3]:
            return start, end
        words = self.source[start:end]
        if "]" in words.partition("[")[0] and self.source[start - 1 : start] == "[":
            start -= 1
        if "[" in words.rpartition("]")[2]:
            end += self.source[end : end + 3].find("]") + 1
        return start, end

    def quote(self, first: int, stop: int) -> str:
        start, end = self.offsets(first, stop)
        return " ".join(self.source[start:end].split())


class Batch:
    """Many texts in one row of words, so that a model reads them all in a few array steps."""

    def __init__(self, descriptions: Sequence[Description]) -> None:
        tokens = tokenize([description.text for description in descriptions])
        self.lengths = tokens.lengths
        self.starts = np.cumsum(self.lengths + MARGIN) - self.lengths
        # For each real word: which text it is in, and where it is in the row.
        self.owners = np.repeat(np.arange(len(descriptions)), self.lengths)
        self.positions = np.arange(len(self.owners)) + MARGIN * (self.owners + 1)
        self.columns = tokens.columns

        words, lowers, letters = tokens.words, tokens.lowers, tokens.letters
        bounds = tokens.bounds.data
        listed = self.positions_by_text(self.columns[GROUP][self.positions] != _UNLISTED)
        stops = self.starts + self.lengths
        self.ranges = list(zip(self.starts.tolist(), stops.tolist(), strict=True))
        self.texts = [
            Text(
                description.text,
                description.field,
                bounds[2 * first : 2 * stop],
                words[first:stop],
                letters[first:stop],
                own := lowers[first:stop],
                frozenset(own),
                in_lists,
            )
            for description, (first, stop), in_lists in zip(
                descriptions, self.ranges, listed, strict=True
            )
        ]

    def has_letter(self, letters: str) -> np.ndarray:
        """For each place in the row, whether its word has one of these letters."""
        is_wanted = np.zeros(128, dtype=bool)
        is_wanted[list(letters.encode())] = True
        return is_wanted.take(self.columns[CHARACTER])

    def by_text(self, values: np.ndarray) -> Iterator[np.ndarray]:
        """Cut one value for each real word into one array for each text."""
        stops = np.cumsum(self.lengths).tolist()
        return map(values.__getitem__, map(slice, [0, *stops], stops))

    def positions_by_text(self, chosen: np.ndarray) -> list[list[int]]:
        """For each text, the positions in it of the words for which `chosen` is true."""
        owners = self.owners[chosen]
        positions = self.positions[chosen] - self.starts[owners]
        stops = np.searchsorted(owners, range(len(self.lengths)), side="right").tolist()
        return list(map(positions.tolist().__getitem__, map(slice, [0, *stops], stops)))


def hashed(
    columns: np.ndarray, templates: Sequence[Sequence[tuple[int, int]]], positions: np.ndarray
) -> Iterator[np.ndarray]:
    """For each template of (column, distance) pairs, a 32-bit hash at each position."""
    used = {pair for template in templates for pair in template}
    gathered = {(column, by): columns[column].take(positions + by) for column, by in used}
    for number, template in enumerate(templates, 1):
        value = np.full(len(positions), number, dtype=np.uint32)
        for pair in template:
            value = mix(value, gathered[pair])
        yield value


def mix(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    value = first * np.uint32(0x9E3779B1)
    value ^= second
    value *= np.uint32(0x85EBCA6B)
    value ^= value >> np.uint32(15)
    return value
