"""Subject and name headings: their types, their authorities and their subdivisions."""

import re
from typing import NamedTuple

# The elements whose text is a heading.
HEADING_ELEMENTS = ("subject", "creator")
TYPES = {
    "subject": "Subject",
    "person": "Person",
    "family": "Family",
    "body": "Body",
    "name": "Other name",
    "place": "Place",
    "genre": "Genre",
    "work": "Work",
}
NAME_TYPES = ("person", "family", "body", "name")
LCSH, LOCAL = "lcsh", "local"
# What readers put between the parts of a heading that the format keeps apart.
SUBDIVISION = " -- "

# Of three hyphens, the first ends an open date. A dash between two numbers is a range.
_DASH = re.compile(r"( ?(?:--(?!-)|—) ?|(?<!\d) – | – (?!\d))")
# Within brackets, a semicolon separates the places of a meeting.
_ENTRY = re.compile(r"(?:\([^()\n]*\)|[^;|\n])+")
_SPELLED_OUT = {
    "library of congress subject headings": LCSH,
    "naco authority file": "lcnaf",
    "naf": "lcnaf",
    "art & architecture thesaurus": "aat",
    "local sources": LOCAL,
}


class Authority(NamedTuple):
    """What a heading names, the vocabulary that it is from, and its URI or number there."""

    type: str
    source: str = ""
    uri: str = ""


def source_code(source: str) -> str:
    """ArchivesSpace spells out some vocabularies that others give by their MARC codes."""
    return _SPELLED_OUT.get(source.casefold(), source.casefold())


def entries_in(text: str) -> list[tuple[int, int]]:
    """Where each heading stands. Box lists and Dublin Core put several in one field."""
    return [
        (found.end() - len(found[0].lstrip()), found.start() + len(found[0].rstrip()))
        for found in _ENTRY.finditer(text)
        if any(map(str.isalnum, found[0]))
    ]


def parts_of(heading: str) -> list[str]:
    """The main heading, then each subdivision."""
    return _DASH.split(heading)[::2]


def dashes_of(heading: str) -> list[str]:
    """What stands before each subdivision."""
    return _DASH.split(heading)[1::2]


def key_of(heading: str) -> tuple[str, ...]:
    """The parts without what varies from one cataloguer to the next."""
    folded = heading.casefold().replace("’", "'")
    return tuple(part.strip().rstrip(" .,:") for part in parts_of(folded))
