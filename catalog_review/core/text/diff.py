"""The word diff, and the views of it that pages, writers and the people worklist use."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein, Opcodes

WORD_OR_SIGN = re.compile(r"\w+|\S")
_TOKEN = re.compile(r"\w+(?:['’]\w+)*|\s+|.", re.DOTALL)
# A longest common subsequence needs a bit for each pair of tokens.
_MAX_PAIRS = 10**9


def compare(old: Sequence[str], new: Sequence[str], *, substitute: bool = False) -> Opcodes:
    """Keep the most tokens, or with `substitute` make the fewest edits, which is quicker."""
    numbers: dict[str, int] = {}
    first, second = ([numbers.setdefault(t, len(numbers)) for t in side] for side in (old, new))
    if substitute or len(old) * len(new) > _MAX_PAIRS:
        return Levenshtein.opcodes(first, second, score_hint=32)
    return Indel.opcodes(first, second)


def matches(
    old: Sequence[str], new: Sequence[str], *, substitute: bool = False
) -> list[tuple[int, int]]:
    """Return the old and new index of each token that survives, in order."""
    return [
        (op.src_start + n, op.dest_start + n)
        for op in compare(old, new, substitute=substitute)
        if op.tag == "equal"
        for n in range(op.src_end - op.src_start)
    ]


def between(
    pairs: list[tuple[int, int]], old_size: int, new_size: int
) -> Iterator[tuple[range, range]]:
    """Yield the old and new indexes that lie before, between and after these matches."""
    for (old, new), (next_old, next_new) in pairwise([(-1, -1), *pairs, (old_size, new_size)]):
        if next_old > old + 1 or next_new > new + 1:
            yield range(old + 1, next_old), range(new + 1, next_new)


class Stretch(NamedTuple):
    """The same part of both texts. It is unchanged where the two are equal."""

    old: str
    new: str


def stretches(old: str, new: str) -> list[Stretch]:
    """Changes that only a space keeps apart are joined, so that a phrase reads as a phrase."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    steps = compare(before, after, substitute=True).as_list()
    runs: list[tuple[bool, list[str], list[str]]] = []
    for index, (tag, old_from, old_to, new_from, new_to) in enumerate(steps):
        removed, added = "".join(before[old_from:old_to]), "".join(after[new_from:new_to])
        changed = tag != "equal" or (removed.isspace() and 0 < index < len(steps) - 1)
        if not runs or runs[-1][0] != changed:
            runs.append((changed, [], []))
        runs[-1][1].append(removed)
        runs[-1][2].append(added)
    return [Stretch("".join(removed), "".join(added)) for _, removed, added in runs]


class SpanMap:
    """Maps spans of a text to a later version of it, ignoring case."""

    def __init__(self, old: str, new: str) -> None:
        before, after = (list(WORD_OR_SIGN.finditer(text)) for text in (old, new))
        first, second = ([token[0].casefold() for token in side] for side in (before, after))
        self._starts = [token.start() for token in before]
        self._ends = [token.end() for token in before]
        self._places = {a: after[b].span() for a, b in matches(first, second, substitute=True)}

    def follow(self, start: int, end: int, most_growth: int) -> tuple[int, int] | None:
        """The new place of old[start:end], if its first and its last word are both still there."""
        first = self._places.get(bisect_right(self._ends, start))
        last = self._places.get(bisect_left(self._starts, end) - 1)
        if first and last and last[1] - first[0] <= end - start + most_growth:
            return first[0], last[1]
        return None
