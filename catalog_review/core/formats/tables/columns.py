"""A column of a catalogue spreadsheet, and what it can hold."""

import re
from dataclasses import dataclass
from functools import cached_property

from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.core.formats.other_text import label_of
from catalog_review.core.formats.tables.grid import header_key

# What a column can hold, besides one of the descriptive elements.
FACTS = {
    "reference": "Reference code",
    "level": "Level of description",
    "dates": "Dates",
    "start": "Start date",
    "end": "End date",
    "id": "Id",
    "parent": "Parent's id or reference code",
    "depth": "Depth in the hierarchy (1, 2, 3)",
    "collection": "Name or id of the collection",
    "series": "Series that the row is in",
    "subseries": "Sub-series that the row is in",
    "subsubseries": "Sub-sub-series that the row is in",
    "container": "Box, folder or item number",
    "repository": "Repository",
    "language": "Language of the material",
    "description_language": "Language of the description",
    "written": "Date of the description",
    "status": "Publication status or audience",
    "publish": "Published (yes or no)",
    "internal": "Internal (yes or no)",
    "internal_note": "Note for staff only",
}
# Each value of such a column is a unit, above the rows that have it. The largest comes first.
GROUP_ROLES = ("series", "subseries", "subsubseries")
STATUS_ROLES = ("status", "publish", "internal")
# Only a year or a code is kept of these, so a cell that says more is also read as text.
CODED_ROLES = ("start", "end", "written", "language")


_NUMBERED = re.compile(r" ?\(column \d+\)$")


@dataclass(frozen=True)
class Column:
    index: int
    # The header, made unique and never blank.
    label: str
    role: str = ""
    # What stands between several values in one cell, such as AtoM's |.
    separator: str = ""
    internal: bool = False
    # What a person can overrule if only its heading made it internal.
    marking: str = ""
    # ArchivesSpace says in other columns whether a note is published, and what an agent did.
    publish_index: int | None = None
    role_index: int | None = None
    # What to call it, if the header is a code.
    own_name: str = ""
    # Whether added notes may share its cells, although it is no column of notes.
    takes_notes: bool = False
    # Whether its role was judged by its cells.
    is_guessed: bool = False
    reads_markup: bool = False

    @cached_property
    def element(self) -> str:
        if self.role == "internal_note":
            return "note"
        return self.role if self.role in ELEMENTS else ""

    @cached_property
    def heading(self) -> str:
        return _NUMBERED.sub("", self.label)

    @cached_property
    def name(self) -> str:
        """What people see it called."""
        return self.own_name or label_of(self.heading) or f"Column {_letters(self.index)}"


def _letters(index: int) -> str:
    return _letters(index // 26 - 1) + chr(ord("A") + index % 26) if index >= 0 else ""


def by_name(names: dict[str, str]) -> dict[str, str]:
    """Roles by the keys of headers, from each role's headers with commas between them."""
    return {header_key(name): role for role, text in names.items() for name in text.split(",")}


def labels_of(header: list[str]) -> list[str]:
    labels = []
    seen = set()
    for number, name in enumerate(header, 1):
        label = " ".join(name.split())
        if not header_key(label) or header_key(label) in seen:
            label = f"{label} (column {number})".strip()
        seen.add(header_key(label))
        labels.append(label)
    return labels
