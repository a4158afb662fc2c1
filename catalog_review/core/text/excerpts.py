"""Excerpts: a span of a text with the words around it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

LONGEST_MARK = 160


class Excerpt(NamedTuple):
    before: str
    marked: str
    after: str

    def __str__(self) -> str:
        return "".join(self)


def bounds(text: str, start: int, end: int, reach: int) -> tuple[int, int]:
    """Widen a span by up to `reach` characters each way, cutting at spaces if there are any."""
    low, high = max(start - reach, 0), min(end + reach, len(text))
    if low:
        low = text.find(" ", low, start) + 1 or low
    if high < len(text) and (space := text.rfind(" ", end, high)) >= 0:
        high = space
    return low, high


def excerpt(text: str, place: Sequence[int] = (0, 0), reach: int = 50) -> Excerpt:
    """Plain text on one line, with an ellipsis at each cut."""
    start, end = place
    low, high = bounds(text, start, end, reach)
    before, after = "…" * bool(low) + text[low:start], text[end:high] + "…" * (high < len(text))
    marked = text[start:end]
    if len(marked) > LONGEST_MARK:
        marked = marked[: LONGEST_MARK - 1] + "…"
    return Excerpt(*(re.sub(r"\s+", " ", piece) for piece in (before, marked, after)))
