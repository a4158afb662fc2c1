"""The measures that dashboards count, and their keys in stored counts and in addresses."""

from collections.abc import Mapping
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from catalog_review.flagging.analysis.models import PENDING, UPHELD, Origin, Outcome
from classifiers.contract import Priority

# As a measure's last part, it stands for the total over that part. No counted part is empty.
ANY = ""
UNDATED, NO_KIND, WAITING = "undated", "none", "waiting"
# The code of every flag that a term list raised.
LISTED_TERM = "Listed term"


class Family(StrEnum):
    """What is counted: its name in a key, then the parts that it is broken down by."""

    part_names: tuple[str, ...]

    # Units that are not withdrawn. A public one is neither internal nor draft.
    UNITS = "units"
    PUBLIC = "public"
    LANGUAGE = "language", "language of the material"
    # Descriptions in the fields that the classifier reads.
    ASSESSED = "assessed"
    ASSESSED_FIELD = "assessed-field", "element"
    ASSESSED_PERIOD = "assessed-period", "decade"
    NOT_ASSESSED = "unread", "reason"
    OVERLAP = "overlap", "standing", "Omission, Stereotype or both"
    # Descriptions that were revised or added here, and inherited ones.
    CHANGED = "changed", "revised or added"
    PUBLIC_CHANGED = "public-changed", "revised or added"
    PUBLIC_WRITTEN = "public-written", "year"
    # Words with a context code. A name counts once in each description.
    CODE = "code", "code"
    WORD = "word", "code", "pronoun or role"
    # Flags. KIND, FIELD and PERIOD leave out listed terms, and PHRASE restricted wording.
    FLAG = "flag", "standing", "code"
    KIND = "kind", "standing", "kind"
    FIELD = "field", "standing", "element"
    PERIOD = "period", "standing", "decade"
    PHRASE = "phrase", "standing", "code", "fingerprint"
    # Undecided flags.
    PRIORITY = "priority", "priority"
    # Phrases in the queue, however many flags each has.
    TO_DECIDE = "todo"
    STATUS = "status", "status"
    DECIDED = "decided", "day of the decision in force"
    JUDGED = "judged", "correct, extra or missed", "code"
    JUDGED_KIND = "judged-kind", "correct, extra or missed", "kind"

    def __new__(cls, name: str, *part_names: str) -> "Family":
        family = str.__new__(cls, name)
        family._value_, family.part_names = name, part_names
        return family

    def of(self, *parts: str) -> "Measure":
        if len(parts) != len(self.part_names):
            raise ValueError(f"{self.name} has the parts {self.part_names}, not {parts}")
        return Measure(self, parts)


class Measure(NamedTuple):
    """Its key is its family and parts joined by bars: "flag|machine|Omission"."""

    family: Family
    parts: tuple[str, ...]
    # Of a word or phrase: only the uses in internal or draft text.
    hidden: bool = False

    def __str__(self) -> str:
        return "hidden|" * self.hidden + "|".join((self.family, *self.parts))

    @staticmethod
    @lru_cache(maxsize=4096)
    def parse(key: str) -> "Measure":
        """Raises ValueError for an unknown family or too few parts."""
        name, bar, rest = key.removeprefix("hidden|").partition("|")
        family = Family(name)
        # A language is as its file wrote it, so the last part may hold a bar.
        parts = rest.split("|", len(family.part_names) - 1) if bar else []
        return family.of(*parts)._replace(hidden=key.startswith("hidden|"))

    def ending(self, part: str) -> "Measure":
        """The same measure with another last part."""
        return Measure(self.family, (*self.parts[:-1], part), self.hidden)

    def totals(self) -> list["Measure"]:
        """The totals on a dashboard that include it. A month is written "2031-05-"."""
        if self.family is Family.DECIDED:
            return [self.ending(ANY), self.ending(self.parts[0][:8])]
        totalled = self.family in (Family.FLAG, Family.NOT_ASSESSED, Family.JUDGED)
        return [self.ending(ANY)] if totalled else []

    def includes(self, other: "Measure") -> bool:
        return self.family is other.family and (self == other or self in other.totals())


UNITS, PUBLIC = Family.UNITS.of(), Family.PUBLIC.of()
ASSESSED, ALL_NOT_ASSESSED = Family.ASSESSED.of(), Family.NOT_ASSESSED.of(ANY)
TO_DECIDE, ALL_DECIDED = Family.TO_DECIDE.of(), Family.DECIDED.of(ANY)
LOW_PRIORITY = Family.PRIORITY.of(Priority.LOW)


class Standing(StrEnum):
    """Every counted flag has exactly one of these."""

    MACHINE = "machine"
    RAISED = "raised"
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"


STANDINGS: dict[str, str] = {
    Standing.MACHINE: "Machine flags",
    Standing.RAISED: "Raised by a reviewer, undecided",
    Standing.CONFIRMED: "Confirmed flags",
    Standing.DISMISSED: "Not an issue",
}
# The standings that charts show side by side, and break down by kind, field, period and phrase.
CHARTED = (Standing.MACHINE, Standing.CONFIRMED)
NOT_ASSESSED: dict[str, str] = {
    Outcome.OTHER_LANGUAGE: "Not in English",
    Outcome.FAILED: "The classifier failed",
    WAITING: "Waiting to be classified",
}
OVERLAPS = {"Omission": "Omission only", "Stereotype": "Stereotype only", "both": "Both"}
CHANGES = {"revised": "Descriptions revised", "added": "Notes and warnings added"}


def standing_of(origin: str, status: str, current: bool) -> Standing | None:
    """A decided flag always counts. An undecided one counts only while its words are flagged."""
    if status not in PENDING:
        return Standing.CONFIRMED if status in UPHELD else Standing.DISMISSED
    if not current:
        return None
    return Standing.RAISED if origin == Origin.PERSON else Standing.MACHINE


def decade_of(year: int | None) -> str:
    return UNDATED if year is None else str(year // 10 * 10)


class Counts(dict[Measure, int]):
    """A measure that does not occur counts 0."""

    def __missing__(self, measure: Measure) -> int:
        return 0

    @classmethod
    def parse(cls, stored: Mapping[str, int]) -> "Counts":
        return cls({Measure.parse(key): count for key, count in stored.items()})

    def stored(self) -> dict[str, int]:
        return {str(measure): count for measure, count in self.items() if count}

    def breakdown(self, total: Measure) -> dict[str, int]:
        """The counts of a measure that ends in ANY, by that part."""
        return {
            measure.parts[-1]: count
            for measure, count in self.items()
            if measure.family is total.family and measure.ending(ANY) == total
        }

    def total(self, wanted: Measure) -> int:
        return self[wanted] or sum(n for measure, n in self.items() if wanted.includes(measure))

    def flags(self, standing: Standing) -> int:
        return self.total(Family.FLAG.of(standing, ANY))

    def rate(self, measure: Measure, among: Measure) -> float | None:
        """For each hundred of `among`."""
        return 100 * self[measure] / self[among] if self[among] else None
