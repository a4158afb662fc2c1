"""Hashed features of words in their context, for many texts at once."""

from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from classifiers.engine.batch import Batch
from classifiers.engine.words import Word

# The hashes that describe a word. The last three are ever more general views of it.
LOWER, SHAPE, TAG, GROUP, ENDING, WORDING, PLAIN, SKELETON = COLUMNS = range(8)
# Each pair is a column, and a distance in words.
Template = Sequence[tuple[int, int]]

# Saved weights are found by hashes of these abbreviations, so none may change.
_ABBREVIATIONS = {
    "sure_title": "T", "other_title": "t", "initials": "I", "numeral": "R", "capitals": "A",
    "forename": "F", "proper_noun": "N", "capitalised": "C", "not_a_name": "K", "place": "L",
    "body_word": "H", "particle": "p", "unknown_mark": "Q", "possessive": "s", "and_word": "&",
    "of_word": "o", "lower_case": "w", "number": "d", "line_break": "|", "comma": ",",
    "semicolon": ";", "colon": ":", "full_stop": ".", "open_bracket": "(", "close_bracket": ")",
    "quote": '"', "symbol": "-", "kin_plural": "kins", "gendered_job": "gendered-job",
    "generic_man": "generic", "other_gendered": "gendered",
}  # fmt: skip
_ORDINARY = ("lower_case", "capitalised", "not_a_name", "body_word", "of_word", "and_word")
_NOUNS = ("forename", "proper_noun", "capitalised", "place", "body_word")


def stable_hash(text: str) -> int:
    return crc32(text.encode())


def abbreviated(shape_or_group: str) -> str:
    return _ABBREVIATIONS.get(shape_or_group, shape_or_group)


@lru_cache(maxsize=50_000)
def hashes_of(word: Word) -> bytes:
    """One 32-bit hash for each of COLUMNS."""
    shape, group = abbreviated(word.shape), abbreviated(word.group)
    lower, ending = word.lower, shape + word.lower[-3:]
    tag = f"{shape}{word.tag}/{word.written_tag if word.shape in _NOUNS else ''}"
    if word.shape == "forename":
        # All forenames look alike, so that none can be treated differently from another.
        lower, ending, tag = "forename", shape, shape
    word_class = shape + word.tag[:2] * (word.shape == "lower_case")
    views = (
        lower,
        group or (lower if word.shape in _ORDINARY else shape),
        group or (lower if "function_word" in word.classes else word_class),
    )
    if word.group in ("person", "people", "sex"):
        # The rules tell pictured women from women as a topic. The bare word must count as any noun.
        views = (abbreviated("lower_case") + "NN",) * 3
    columns = (lower, shape, tag, group, ending, *views)
    return array("I", map(crc32, map(str.encode, columns))).tobytes()


class WordHashes:
    """The hashes of every word of a batch."""

    def __init__(self, batch: Batch) -> None:
        distinct = np.frombuffer(b"".join(map(hashes_of, batch.tokens.distinct)), dtype=np.uint32)
        self.columns = distinct.reshape(-1, len(COLUMNS)).T.take(batch.tokens.numbers, axis=1)

    def features(
        self, templates: Sequence[Template], positions: np.ndarray
    ) -> Iterator[np.ndarray]:
        """For each template, a 32-bit hash at each position."""
        for number, template in enumerate(templates, 1):
            value = np.full(len(positions), number, dtype=np.uint32)
            for column, distance in template:
                value = mix(value, self.columns[column].take(positions + distance))
            yield value


def mix(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    value = first * np.uint32(0x9E3779B1)
    value ^= second
    value *= np.uint32(0x85EBCA6B)
    value ^= value >> np.uint32(15)
    return value
