"""Fields as the document shows them: highlighted, folded if long, with their flags listed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby

from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.review.highlighted_field import HighlightedField, marks_of
from catalog_review.flagging.review.highlights import Highlight, highlight

# In characters. A longer text shows only its opening until the reader asks for the rest.
LONGEST_UNFOLDED = 1500
# A list is long in lines before it is long in characters.
MOST_LINES, OPENING_LINES = 16, 6
SHORTEST_OPENING, LONGEST_OPENING = 300, 1000
FLAGS_LISTED = 4
# A unit often has dozens of these, each a few words long.
LISTED_ELEMENTS = ("subject", "creator")
# How many fields of one element are shown before the rest are folded, and how many listed ones.
RUN_SHOWN, LIST_SHOWN = 2, 6
# Beyond this many, flagged fields are folded too, or the units below would be out of reach.
MOST_FLAGGED = 4
# A field this short stands beside its label.
BRIEF = 40
_BREAKS = [re.compile(pattern) for pattern in (r"\n+", r"(?<=\w{4}[.!?]) ", " ")]


class Passage:
    def __init__(self, highlighted: HighlightedField) -> None:
        self.field = field = highlighted.field
        self.inherited = highlighted.inherited
        self.is_classified = highlighted.classified
        self.not_assessed = highlighted.not_assessed if highlighted.classified else ""
        self.is_listed = field.element in LISTED_ELEMENTS
        text = field.current.text
        marks = [
            mark
            for flag in highlighted.flags
            for mark in marks_of(flag, field.current, "" if flag.queued else None)
        ]
        end, start = _fold(text, marks)
        self.opening = highlight(text[:end], marks)
        moved = [replace(mark, start=mark.start - start, end=mark.end - start) for mark in marks]
        self.rest = highlight(text[start:], moved)
        self.words_folded = len(text[start:].split())
        # One flag stands for each phrase.
        leading = [min(phrase, key=_remoteness) for phrase in highlighted.phrases]
        queued = [flag for flag in leading if flag.queued]
        self.flags, self.unlisted = queued[:FLAGS_LISTED], queued[FLAGS_LISTED:]
        self.low = [flag for flag in leading if flag.pending and not flag.queued]
        self.decided = [flag for flag in leading if not flag.pending]
        self.has_remarks = bool(leading) or field.current.sequence > 1 or not self.inherited


@dataclass(frozen=True)
class Run:
    """A unit's fields of one element."""

    label: str
    shown: list[Passage]
    folded: list[Passage]

    @property
    def is_brief(self) -> bool:
        return len(self.shown) == 1 and len(self.shown[0].field.current.text) <= BRIEF

    @property
    def phrases_folded(self) -> int:
        return sum(len(each.flags) + len(each.unlisted) for each in self.folded)


def runs_of(passages: Iterable[Passage]) -> list[Run]:
    """A field that was written here is never folded away, nor is a flagged heading."""
    runs = []
    for label, group in groupby(passages, lambda passage: passage.field.label):
        every = list(group)
        most = LIST_SHOWN if every[0].is_listed else RUN_SHOWN
        folded = [each for each in every[most:] if each.inherited]
        if every[0].is_listed or sum(bool(each.flags) for each in folded) <= MOST_FLAGGED:
            folded = [each for each in folded if not each.flags]
        if len(folded) < 3:
            folded = []
        runs.append(Run(label, [each for each in every if each not in folded], folded))
    return runs


def _remoteness(flag: Flag) -> tuple[bool, bool]:
    return not flag.queued, not flag.pending


def _fold(text: str, marks: list[Highlight]) -> tuple[int, int]:
    """Where the opening ends and the rest starts. No highlight is cut in two."""
    lines = list(_BREAKS[0].finditer(text, 0, LONGEST_UNFOLDED))
    gaps = lines[OPENING_LINES - 1 : MOST_LINES // 2] if len(lines) >= MOST_LINES else []
    for pattern in _BREAKS if len(text) > LONGEST_UNFOLDED else ():
        gaps += pattern.finditer(text, SHORTEST_OPENING, LONGEST_OPENING)
    for gap in gaps:
        if not any(mark.start < gap.end() and gap.start() < mark.end for mark in marks):
            return gap.span()
    return len(text), len(text)
