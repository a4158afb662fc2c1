"""Offer names from the rows of a table, which are not in the catalogue."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from catalog_review.flagging.analysis.flags import KINDS_OFFERED_A_NAME
from catalog_review.flagging.people.candidates import Evidence
from catalog_review.flagging.people.marriages import marriages_in
from catalog_review.flagging.people.models import NAMELESS, Marriage
from catalog_review.flagging.people.sightings import sightings_in
from catalog_review.flagging.people.subjects import Named, subject_of
from catalog_review.flagging.people.suggestions import by_offset, suggestion_at
from classifiers.contract import Span
from classifiers.engine.marriage_forms import marriage_forms
from classifiers.languages import ENGLISH


class Row(NamedTuple):
    number: int
    text: str
    element: str
    spans: Sequence[Span]


class UnstoredFonds:
    """A table has no hierarchy, so its first title and first creator stand for the fonds's own."""

    def __init__(self) -> None:
        self._first: dict[str, Row] = {}
        self._rows: list[Row] = []

    def add(self, row: Row) -> None:
        if row.element in ("title", "creator", "biography"):
            self._first.setdefault(row.element, row)
        if marriage_forms(ENGLISH).cue.search(row.text):
            self._rows.append(row)

    def suggestions(self) -> Iterator[tuple[tuple[int, int, int], str]]:
        """By a flag's row, start and end, its words with the woman's own name."""
        if not self._rows:
            return
        creator = self._first.get("creator")
        creators = [(creator.text, creator.number)] if creator else []
        named = [
            Named(seen.wording, row.number, row.element, seen.evidence)
            for row in self._first.values()
            for seen in sightings_in(row.text, row.spans)
            if seen.naming not in NAMELESS
        ]
        subject = subject_of(creators, named)
        found = {}
        for number, text, element, spans in self._rows:
            person = subject.person if subject else None
            stated = marriages_in(text, element, spans, sightings_in(text, spans), person)
            found[number] = [Marriage(field_id=number, fonds_id=0, **one) for one in stated]
        evidence = Evidence(one for own in found.values() for one in own if one.wife)
        for number, text, _, spans in self._rows:
            mentions = by_offset(one for one in found[number] if not one.wife)
            for place in {(s.start, s.end) for s in spans if s.kind in KINDS_OFFERED_A_NAME}:
                if wording := suggestion_at(text, [place], mentions, evidence):
                    yield (number, *place), wording
