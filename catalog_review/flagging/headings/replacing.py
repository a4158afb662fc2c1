"""Put new words in place of a heading, or of some of its subdivisions."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from catalog_review.core.formats.headings import (
    LOCAL,
    SUBDIVISION,
    Authority,
    dashes_of,
    key_of,
    parts_of,
    source_code,
)

# A full stop that ends a heading, and not an initial or an abbreviation.
_FINAL_STOP = re.compile(r"\w\w(?<!\betc)(?<!\b[A-Z][a-z])\.$")


@dataclass(frozen=True)
class Replacement:
    old: str
    new: str
    source: str = ""
    uri: str = ""
    # A second heading that goes beside the new one.
    also: str = ""
    # Of a known change: who says so, when it was made, and what to think of first.
    origin: str = ""
    year: int | None = None
    caution: str = ""


class Replaced(NamedTuple):
    text: str
    authority: Authority
    # In the order of the heading.
    by: list[Replacement]


class Replacements:
    def __init__(self, replacements: Iterable[Replacement]) -> None:
        """Of two for the same words, the later counts."""
        self.by_key = {key_of(one.old): one for one in replacements}
        self._first_parts = {key[0] for key in self.by_key}

    def runs_in(self, key: tuple[str, ...]) -> list[tuple[int, int, Replacement]]:
        """The parts that each replaces, from the left. The longest run wins."""
        if self._first_parts.isdisjoint(key):
            return []
        runs, start = [], 0
        while start < len(key):
            ends = range(len(key), start, -1) if key[start] in self._first_parts else ()
            if end := next((end for end in ends if key[start:end] in self.by_key), 0):
                runs.append((start, end, self.by_key[key[start:end]]))
            start = end or start + 1
        return runs

    def apply(self, heading: str, was: Authority) -> Replaced | None:
        """The heading keeps its own dashes and final full stop."""
        key, parts = key_of(heading), parts_of(heading)
        if not (runs := self.runs_in(key)):
            return None
        dashes = ["", *dashes_of(heading)]
        pieces = [dash + part for dash, part in zip(dashes, parts, strict=True)]
        for start, end, one in reversed(runs):
            pieces[start:end] = [dashes[start] + spelled_like(heading, one.new)]
        text, used = "".join(pieces), [one for _, _, one in runs]
        if _FINAL_STOP.search(heading) and text[-1].isalnum() and key_of(text) != key:
            text += "."
        if runs[0][:2] == (0, len(key)):
            return Replaced(text, Authority(was.type, used[0].source, used[0].uri), used)
        return Replaced(text, Authority(was.type, _source_of_longer(was.source, used)), used)


def _source_of_longer(source: str, used: list[Replacement]) -> str:
    """It is from a vocabulary only if all its parts are. No part's URI is the whole's."""
    codes = {source_code(source), *(source_code(one.source) for one in used)}
    return source if len(codes) == 1 else LOCAL if LOCAL in codes else ""


def spelled_like(model: str, heading: str) -> str:
    return next(iter(dashes_of(model)), SUBDIVISION).join(parts_of(heading))
