"""The names of what is counted. A measure is its parts joined by bars: "flag|machine|Omission".

units                          Units that have not been withdrawn
public                         Those that are neither internal nor draft
language|CODE                  Units that name this language of material
assessed                       Descriptions that the classifier has read
unread|WHY                     The other descriptions in the fields that it reads
assessed-field|ELEMENT         Assessed descriptions
assessed-period|DECADE         Assessed descriptions
code|CODE                      Pronouns, roles and occupations; names, once in a description
flag|STANDING|CODE             Flags
kind|STANDING|KIND             Flags, without listed terms; so are the next three
field|STANDING|ELEMENT
period|STANDING|DECADE
overlap|STANDING|WHICH         Descriptions with Omission, Stereotype or both
todo                           Flags that still need a decision
status|STATUS                  Flags
decided|DATE                   Flags, by the day of the decision that stands
judged|VERDICT|CODE            The classifier's record: correct, extra or missed
judged-kind|VERDICT|KIND
changed|HOW                    Descriptions revised, and notes added, here
public-changed|HOW             Those that visitors can read
public-written|YEAR            Inherited descriptions that visitors can read
word|CODE|WORD                 Pronouns and roles
phrase|STANDING|CODE|DIGEST    Flags, unless their wording is restricted
hidden|MEASURE                 Those of a word or phrase that are in internal or draft text
"""

from collections.abc import Mapping
from enum import StrEnum

from catalog_review.flagging.analysis.models import PENDING, UPHELD, Origin, Outcome


class Standing(StrEnum):
    """Every flag that counts is in exactly one of these, and no number adds two together."""

    MACHINE = "machine"
    RAISED = "raised"
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"


STANDINGS: dict[str, str] = {
    Standing.MACHINE: "Machine flags",
    Standing.RAISED: "Raised by a reviewer, undecided",
    Standing.CONFIRMED: "Confirmed findings",
    Standing.DISMISSED: "Not an issue",
}
FINDINGS = (Standing.MACHINE, Standing.CONFIRMED)

# Stands for the code of every flag that a term list raised.
LISTED_TERM = "Listed term"
# No part of a measure is empty, because one that ends in a bar stands for all that begin so.
UNDATED, NO_KIND = "undated", "none"
WAITING = "waiting"
NOT_ASSESSED: dict[str, str] = {
    Outcome.OTHER_LANGUAGE: "Not in English",
    Outcome.FAILED: "The classifier failed",
    WAITING: "Waiting to be classified",
}
OVERLAPS = {"Omission": "Omission only", "Stereotype": "Stereotype only", "both": "Both"}
CHANGES = {"revised": "Descriptions revised", "added": "Notes and warnings added"}
OPEN_ENDS = ("|", "-")
PHRASE_FAMILIES = ("word|", "phrase|", "hidden|")


def standing_of(origin: str, status: str, current: bool) -> Standing | None:
    """A decision outlives the words. An undecided flag counts only while they are flagged."""
    if status not in PENDING:
        return Standing.CONFIRMED if status in UPHELD else Standing.DISMISSED
    if not current:
        return None
    return Standing.RAISED if origin == Origin.PERSON else Standing.MACHINE


def decade_of(year: int | None) -> str:
    return UNDATED if year is None else str(year // 10 * 10)


def falls_under(measure: str, wanted: str) -> bool:
    """`wanted` is a measure, or the start of some up to a bar or, in a date, a hyphen."""
    return measure.startswith(wanted) if wanted.endswith(OPEN_ENDS) else measure == wanted


class Counts(dict[str, int]):
    def __missing__(self, measure: str) -> int:
        return 0

    def under(self, start: str) -> Mapping[str, int]:
        """The counts whose measures begin so, by the rest of the measure."""
        return {key[len(start) :]: count for key, count in self.items() if key.startswith(start)}

    def total(self, wanted: str) -> int:
        if not wanted.endswith(OPEN_ENDS):
            return self[wanted]
        return sum(self.under(wanted).values())

    @property
    def assessed(self) -> int:
        return self["assessed"]

    @property
    def not_assessed(self) -> int:
        return self.total("unread|")

    def rate(self, measure: str, among: str = "assessed") -> float | None:
        """For each hundred assessed descriptions."""
        return 100 * self[measure] / self[among] if self[among] else None
