"""The format-independent records that readers yield and writers take."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from .headings import Authority

# The marking of a unit that the format itself calls internal. Unlike an answer in a status column,
# it has one meaning, so it can be overruled only for a whole fonds.
MARKED_INTERNAL = "Marked as internal"
# Each AtoM site chooses whether to show these, and its exports do not say.
ATOM_ARCHIVISTS_NOTES = "Archivists’ notes from AtoM"
# The level of a unit that describes a person, family or body. Its title is the authorised name.
AUTHORITY_RECORD = "authority record"


class FormatError(Exception):
    """A file cannot be read or written. The message names the cause, and the line if known."""


class RecordTooLong(FormatError):
    """A revised record no longer fits binary MARC. `registry.write_as_marcxml` can hold it."""


@dataclass(slots=True)
class FieldRecord:
    """One occurrence of an element, as plain text with a blank line between paragraphs."""

    element: str
    text: str
    # Counts from 0 among the unit's fields with this element.
    occurrence: int = 0
    internal: bool = False
    # The source's own id for the note, if it has one.
    identifier: str = ""
    # What made it internal, if a person may overrule that.
    marking: str = ""
    # The names and titles that the source marks up, as `core.text.markup` writes them.
    markup: str = field(default="", compare=False)
    # A heading's `authority`, as plain values that can be spooled. Other fields have no type.
    heading_type: str = field(default="", compare=False)
    heading_source: str = field(default="", compare=False)
    heading_uri: str = field(default="", compare=False)
    # What the source calls it, where that is shown in place of the element's name.
    label: str = ""

    @property
    def authority(self) -> Authority | None:
        kind = self.heading_type
        return Authority(kind, self.heading_source, self.heading_uri) if kind else None

    def having(self, authority: Authority | None) -> "FieldRecord":
        """Set the authority, and return this record."""
        if authority:
            self.heading_type, self.heading_source, self.heading_uri = authority
        return self


@dataclass(slots=True)
class UnitRecord:
    """One unit of description. Readers give a parent before its children, depth first."""

    # Names the unit within this one file, for the writer. It is no identity across imports.
    position: int
    parent: int | None
    fields: list[FieldRecord] = field(default_factory=list)
    # The source's own id: @id, legacyId, ref_id, 001 or the OAI identifier.
    identifier: str = ""
    reference_code: str = ""
    level: str = ""
    dates: str = ""
    year_from: int | None = None
    year_to: int | None = None
    material_languages: list[str] = field(default_factory=list)
    # Where it is on the shelf, such as "Box 1, Folder 2".
    container: str = ""
    # These five are already inherited from the header and from ancestors.
    description_language: str = ""
    written_year: int | None = None
    internal: bool = False
    draft: bool = False
    # What made it internal or a draft, from the top unit down.
    markings: list[str] = field(default_factory=list)
    # JSON for later use. Known keys: finding_aid_id, finding_aid_title, repository and
    # oai_identifier (top units), is_heading, aspace_uri, lcc and dewey (lists of call numbers),
    # authors.
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class ReadLog:
    """What a reader met besides units. It is complete once the last unit is read."""

    # Plain sentences: "The file is an empty template", "Record 7 has a damaged leader".
    messages: list[str] = field(default_factory=list)
    # How often each element, field or column held something that is in no unit, by its name.
    left_out: Counter[str] = field(default_factory=Counter)
    deleted_oai_identifiers: list[str] = field(default_factory=list)
    resumption_token: str = ""
    # The words above a table's header, which often name the collection.
    caption: str = ""
    # The collection's name, if a row of them gives it.
    title: str = ""
    is_from_atom: bool = False


@dataclass(slots=True)
class UnitEdit:
    """The changes to one unit of a source."""

    # New text by (element, occurrence). An access point with none is removed.
    texts: dict[tuple[str, int], str] = field(default_factory=dict)
    # Fields that the source does not have: context notes, content warnings, processing notes.
    additions: list[FieldRecord] = field(default_factory=list)
    # For those new texts that are headings with a known source or URI.
    authorities: dict[tuple[str, int], Authority] = field(default_factory=dict)


@dataclass(slots=True)
class Edits:
    """The changes to one source, by unit position, and the header's revision entry."""

    units: dict[int, UnitEdit]
    revised_on: date
    summary: str
