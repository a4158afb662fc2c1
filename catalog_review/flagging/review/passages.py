"""The part of a long description that a reviewer needs, with the rest folded away."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

# Lengths are in characters. A line break wastes about a line.
LINE = 55
LINES_ON_A_LAPTOP = 12
LINES_ON_A_PHONE = 4
MOST_PASSAGES = 3

# Where a passage may be cut, best first: at a line, a sentence, an item of a list, a word.
_CUTS = [
    re.compile(pattern)
    for pattern in (r"\n+", r"(?<=[a-z\d)]{3}[.?!])[\"”’]? (?=[\"“]?[A-Z])", r"; ", r" ")
]

Place = Sequence[int]


class Part(NamedTuple):
    start: int
    end: int
    # Where it is folded away: "always", "on-a-phone", or "" for nowhere.
    folded: str


def parts_of(text: str, places: Sequence[Place], lines: int = LINES_ON_A_LAPTOP) -> list[Part]:
    """The whole text in order. What is left open surrounds the first places, in so many lines."""
    wide = list(_passages(text, places[:MOST_PASSAGES] or [(0, 0)], lines))
    narrow = list(_passages(text, places[:1] or [(0, 0)], LINES_ON_A_PHONE))

    def folded(piece: Place) -> str:
        if any(start <= piece[0] < end for start, end in narrow):
            return ""
        return "on-a-phone" if any(start <= piece[0] < end for start, end in wide) else "always"

    edges = sorted({0, len(text), *(edge for passage in wide + narrow for edge in passage)})
    runs = ((how, list(pieces)) for how, pieces in groupby(pairwise(edges), folded))
    return [Part(pieces[0][0], pieces[-1][1], how) for how, pieces in runs]


def _passages(text: str, places: Sequence[Place], lines: int) -> Iterator[Place]:
    if _length(text) <= (lines + 1) * LINE:
        yield 0, len(text)
        return
    for start, end in places:
        room = max(lines * LINE // len(places) - (end - start), LINE)
        # What one side has no use for goes to the other.
        before = max(room // 2, room - _length(text[end : end + room]))
        low = _first_cut(text, start, before)
        yield low, _last_cut(text, end, room - _length(text[low:start]))


def _length(text: str) -> int:
    return len(text) + text.count("\n") * LINE * 3 // 4


def _first_cut(text: str, start: int, room: int) -> int:
    low = max(start - room, 0)
    while _length(text[low:start]) > room:
        low += 1
    return low and _best(text, low, start, low)


def _last_cut(text: str, end: int, room: int) -> int:
    high = min(end + room, len(text))
    while high > end and _length(text[end:high]) > room:
        high -= 1
    return high if high == len(text) else _best(text, end, high, high)


def _best(text: str, low: int, high: int, limit: int) -> int:
    """The best kind of cut that gives up no more than half of the room."""
    for pattern in _CUTS:
        found = pattern.finditer(text, low, high)
        cuts = (cut.end() if limit == low else cut.start() for cut in found)
        near = [cut for cut in cuts if abs(cut - limit) <= (high - low) / 2]
        if near:
            return min(near, key=lambda cut: abs(cut - limit))
    return limit
