"""The columns of headings, and the cells that belong with each heading."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from catalog_review.core.formats.headings import NAME_TYPES, Authority
from catalog_review.core.formats.tables.columns import Column
from catalog_review.core.formats.tables.grid import header_key

_ATOM_COLUMNS = dict.fromkeys(NAME_TYPES, "nameAccessPoints") | {
    "place": "placeAccessPoints",
    "genre": "genreAccessPoints",
}
# They hold one value for each access point, in the same order.
ATOM_PARALLEL = {
    "subjectaccesspoints": "subjectaccesspointscopes",
    "placeaccesspoints": "placeaccesspointhistories",
    "nameaccesspoints": "nameaccesspointhistories",
}
# The first word that a header has gives its type.
_TYPE_WORDS = {
    "genre": "genre",
    "place": "place",
    "people": "person",
    "person": "person",
    "famil": "family",
    "corporate": "body",
    "organi": "body",
    "name": "name",
}
_AGENTS = {"person": "people", "family": "families", "body": "corporate_entities"}
_TERM_TYPES = {"place": "geographic", "genre": "genre_form", "work": "uniform_title"}
_GROUP = re.compile(r"subject_(\d+)_term|(\w+)_agent_header_(\d+)")
# ArchivesSpace reads no further.
MOST_IN_A_ROW = 10


def atom_column(heading_type: str) -> str:
    return _ATOM_COLUMNS.get(heading_type, "subjectAccessPoints")


@dataclass(frozen=True)
class Group:
    """The columns of one subject or agent in ArchivesSpace's bulk import template."""

    # Such as "people", or "" for a subject.
    agents: str
    number: int

    @classmethod
    def of(cls, column: Column) -> "Group | None":
        found = _GROUP.fullmatch(column.label.lower())
        return cls(found[2] or "", int(found[1] or found[3])) if found else None

    @classmethod
    def first_for(cls, heading_type: str) -> "Group":
        return cls(_AGENTS.get(heading_type, "people" if heading_type == "name" else ""), 1)

    @property
    def parts(self) -> tuple[str, ...]:
        """The one that holds the words comes first."""
        own = ("header", "role", "relator") if self.agents else ("term", "type", "source")
        return (*own, "record_id")

    def label(self, part: str) -> str:
        if self.agents:
            return f"{self.agents}_agent_{part}_{self.number}"
        return f"subject_{self.number}_{part}"

    def cells_for(self, text: str, authority: Authority) -> dict[str, str]:
        if self.agents:
            return {"header": text, "role": "subject"}
        kind = _TERM_TYPES.get(authority.type, "topical")
        return {"term": text, "type": kind, "source": authority.source}


def authority_in(column: Column, cells: list[str], beside: Mapping[str, int]) -> Authority:
    """`beside` has the indexes of the row's columns, by the keys of their labels."""
    if column.label.lower().startswith("subject_") and (group := Group.of(column)):
        kind, source = (
            "" if index is None else " ".join(cells[index].split())
            for index in (beside.get(header_key(group.label(part))) for part in ("type", "source"))
        )
        types = {header_key(term): name for name, term in _TERM_TYPES.items()}
        return Authority(types.get(header_key(kind), "subject"), source)
    return _authority_under(column.label, column.element)


@lru_cache(maxsize=256)
def _authority_under(label: str, element: str) -> Authority:
    kinds = (kind for word, kind in _TYPE_WORDS.items() if word in label.casefold())
    return Authority(next(kinds, "name" if element == "creator" else "subject"))
