"""What a source shows of a record in AtoM, and the reasons for which an update cannot change it."""

from dataclasses import dataclass, field

SHARED = "AtoM keeps this in an authority record that other descriptions share. Edit that record."
APPENDED = "AtoM would add the new wording and keep the old beside it."
TERM = (
    "An update can add an access point, but not change one. If it is to change everywhere, edit "
    "the term or authority record itself in AtoM, once."
)
UNLINK = "An update can add an access point, but not remove one. Take it off the description."
STAFF_ONLY = "This text is for staff only, and AtoM would publish it."
NO_STATUS = "The file gives no publication status for this record, so AtoM would reset it."
NO_ID = "The file does not give AtoM's own id for this record, so another might be changed."
TITLE = "EAD has no ids, so AtoM finds the record by its title, which therefore cannot change."
RESTRICTED_TITLE = "AtoM would need the earlier title to find the record, and that is restricted."
NO_MATCH = "EAD has no ids, so AtoM needs a title, an identifier and a repository to find it."
REPEATED_TITLE = "Another record has the same title, and AtoM might change that one."
UNSURE_IDENTIFIER = (
    "EAD does not show this record's own identifier, and a wrong one would be saved."
)
NOT_A_FONDS = "The file is not AtoM's export of a whole collection, so another might be changed."
NO_CULTURE = "AtoM would file this as an English translation."
TRANSLATED_NOTE = "The record has notes already, and this could overwrite a translation of one."
NO_COLUMN = "An update cannot reach this text without replacing other text or markup."
PIPE = "AtoM would turn text with a | in it into a bulleted list."
BACKSLASH = "AtoM misreads a backslash at the end of a cell or before a quotation mark."
TOO_LONG = "The text is too long for AtoM's importer."


@dataclass(slots=True)
class CellField:
    """A field that is all of a cell in AtoM."""

    culture: str
    column: str
    # With its own white space.
    text: str


@dataclass(slots=True)
class AtomRecord:
    # For each culture, the cells that find the record and keep its status. The source's is first.
    keys: dict[str, dict[str, str]] = field(default_factory=dict)
    # By element and occurrence: where an update can replace a field, or why it cannot.
    cells: dict[tuple[str, int], CellField | str] = field(default_factory=dict)
    # Why the record cannot be updated at all.
    obstacle: str = ""
    # The columns of notes that must not be sent.
    unsafe_notes: frozenset[str] = frozenset()
    # The slug of the fonds within which AtoM must look for it, if it has no id.
    fonds: str = ""


@dataclass(frozen=True, slots=True)
class AtomQuestion:
    """Something that the file cannot show, and on which more changes could be applied."""

    text: str
    yes: str
    # Blank if that answer would change nothing.
    no: str = ""


@dataclass(slots=True)
class FoundRecords:
    """The records of the changed units, by position."""

    records: dict[int, AtomRecord] = field(default_factory=dict)
    question: AtomQuestion | None = None
