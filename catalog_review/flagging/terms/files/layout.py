"""Any term list as rows and columns, and how those are to be read."""

from dataclasses import dataclass
from typing import NamedTuple

from catalog_review.flagging.terms.files.columns import Use


class Entry(NamedTuple):
    # Where it stands, as in "Line 3".
    place: str
    cells: list[str]


@dataclass(frozen=True)
class Mapping:
    # One for each column.
    uses: tuple[Use, ...]
    has_headings: bool = True
    # Brackets, slashes and commas are part of a term, as they are in subject headings.
    as_written: bool = False


@dataclass(frozen=True)
class Layout:
    # All of one width. The first may be the headings.
    rows: list[Entry]
    guess: Mapping
    # Why the guess needs a person's word.
    doubt: str = ""
    # What a person should know, whichever mapping they choose.
    remarks: tuple[str, ...] = ()

    def headings(self, mapping: Mapping) -> list[str]:
        return self.rows[0].cells if mapping.has_headings else [""] * len(mapping.uses)

    def entries(self, mapping: Mapping) -> list[Entry]:
        return self.rows[mapping.has_headings :]
