"""Where words have gone in a later version of a text."""

import re
from bisect import bisect_left, bisect_right

from rapidfuzz.distance import Levenshtein

_TOKEN = re.compile(r"\w+|\S")
# A name can gain a forename or two and still be the same mention.
_MOST_GROWTH = 40


class Alignment:
    def __init__(self, old: str, new: str) -> None:
        before, after = list(_TOKEN.finditer(old)), list(_TOKEN.finditer(new))
        ids: dict[str, int] = {}
        steps = Levenshtein.opcodes(
            [ids.setdefault(token[0].casefold(), len(ids)) for token in before],
            [ids.setdefault(token[0].casefold(), len(ids)) for token in after],
            score_hint=32,
        )
        self._starts = [token.start() for token in before]
        self._ends = [token.end() for token in before]
        self._places = {
            block.a + offset: after[block.b + offset].span()
            for block in steps.as_matching_blocks()
            for offset in range(block.size)
        }

    def follow(self, start: int, end: int) -> tuple[int, int] | None:
        """The new place of old[start:end], if its first and its last word are both still there."""
        first = self._places.get(bisect_right(self._ends, start))
        last = self._places.get(bisect_left(self._starts, end) - 1)
        if first and last and last[1] - first[0] <= end - start + _MOST_GROWTH:
            return first[0], last[1]
        return None
