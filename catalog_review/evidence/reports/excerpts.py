"""A few words on each side of some marked words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from django.utils.text import Truncator

LONGEST_MARK = 160


class Excerpt(NamedTuple):
    before: str
    marked: str
    after: str

    def __str__(self) -> str:
        return "".join(self)


def excerpt(text: str, place: Sequence[int] = (0, 0), reach: int = 50) -> Excerpt:
    start, end = place
    before, after = text[max(start - reach, 0) : start], text[end : end + reach]
    if start > reach:
        before = "…" + before.partition(" ")[2]
    if end + reach < len(text):
        after = after.rpartition(" ")[0] + "…"
    marked = Truncator(text[start:end]).chars(LONGEST_MARK)
    return Excerpt(*(re.sub(r"\s+", " ", piece) for piece in (before, marked, after)))
