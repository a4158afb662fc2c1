"""The people in one text, from the spans that a classifier gave it."""

from collections.abc import Sequence
from typing import NamedTuple

from catalog_review.flagging.people.models import NAMELESS, Naming
from catalog_review.flagging.people.names import as_evidence, naming_of_unnamed, read_name
from classifiers.codes import NAME_CODES
from classifiers.contract import Span

NAMING_OF_KIND = {
    "husbands-name": Naming.HUSBANDS_NAME,
    "title-and-surname": Naming.TITLE_AND_SURNAME,
}
UNNAMED_KIND = "unnamed-person"
LONGEST_NAME = 200


class Sighting(NamedTuple):
    start: int
    end: int
    wording: str
    naming: int
    evidence: str

    def overlaps(self, other: "Sighting") -> bool:
        """ "John Reid" and "John Reid's wife" share words, but are two people."""
        alike = (self.naming in NAMELESS) == (other.naming in NAMELESS)
        return alike and self.start < other.end and other.start < self.end


def sightings_in(text: str, spans: Sequence[Span]) -> list[Sighting]:
    names = {(span.start, span.end): span for span in spans if span.code in NAME_CODES}
    kinds = {(s.start, s.end): NAMING_OF_KIND[s.kind] for s in spans if s.kind in NAMING_OF_KIND}
    unnamed = {(span.start, span.end) for span in spans if span.kind == UNNAMED_KIND}
    found = []
    for place in {*names, *kinds, *unnamed}:
        wording, evidence = " ".join(text[slice(*place)].split()), ""
        if place in names:
            words = (as_evidence(text[start:end]) for start, end in names[place].evidence)
            evidence = " ".join(dict.fromkeys(words))
        if place in names or place in kinds:
            naming: Naming | None = kinds.get(place) or read_name(wording).naming
        else:
            naming = naming_of_unnamed(wording)
        if naming and len(wording) <= LONGEST_NAME:
            found.append(Sighting(*place, wording, naming.value, evidence))
    return sorted(found)
