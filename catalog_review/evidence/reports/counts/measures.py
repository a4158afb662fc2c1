"""The measures that dashboards count, and their keys in stored counts and in addresses."""

from collections.abc import Collection, Mapping
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from catalog_review.flagging.analysis.models import PENDING, UPHELD, Origin, Outcome
from classifiers.contract import Priority
from classifiers.topics import topic_of

# As a measure's last part, it stands for the total over that part. No counted part is empty.
ANY = ""
UNDATED, NO_KIND, WAITING = "undated", "none", "waiting"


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
    # Flags. KIND leaves out listed terms, which have none, and PHRASE restricted wording.
    FLAG = "flag", "standing", "code"
    KIND = "kind", "standing", "kind"
    FIELD = "field", "standing", "element"
    PERIOD = "period", "standing", "decade"
    PHRASE = "phrase", "standing", "code", "fingerprint"
    # Undecided flags.
    PRIORITY = "priority", "priority"
    # Phrases in the queue, however many flags each has.
    TO_DECIDE = "todo"
    WORK = "work", "kind of work"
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


# These are counted twice: in all, and for their topics. A phrase's code tells its topic.
BY_TOPIC = frozenset(
    {
        *(Family.FLAG, Family.KIND, Family.FIELD, Family.PERIOD, Family.OVERLAP),
        *(Family.PRIORITY, Family.TO_DECIDE, Family.WORK, Family.STATUS, Family.DECIDED),
        *(Family.JUDGED, Family.JUDGED_KIND),
    }
)
# A category of a term list may hold any character.
_ESCAPES = str.maketrans({"%": "%25", "|": "%7C", ",": "%2C"})


class Measure(NamedTuple):
    """Its key is its family and parts joined by bars: "flag|machine|Omission".

    That of a part of it starts with "hidden|", or "about|Slavery|", or both.
    """

    family: Family
    parts: tuple[str, ...]
    # Of a word, phrase, priority or status: only those in text that is not public.
    hidden: bool = False
    # Only the flags of a topic, or the phrases whose flags have just these topics between them.
    topics: tuple[str, ...] = ()

    def __str__(self) -> str:
        return _key_of(self)

    @staticmethod
    @lru_cache(maxsize=16384)
    def parse(key: str) -> "Measure":
        """Raises ValueError for an unknown family or too few parts."""
        rest, topics = key.removeprefix("hidden|"), ""
        if rest.startswith("about|"):
            _, topics, rest = rest.split("|", 2)
        name, bar, rest = rest.partition("|")
        family = Family(name)
        # A language is as its file wrote it, so the last part may hold a bar.
        parts = rest.split("|", len(family.part_names) - 1) if bar else []
        return family.of(*map(unquote, parts[:-1]), *parts[-1:])._replace(
            hidden=key.startswith("hidden|"),
            topics=tuple(map(unquote, topics.split(","))) if topics else (),
        )

    def ending(self, part: str) -> "Measure":
        """The same measure with another last part."""
        return Measure(self.family, (*self.parts[:-1], part), self.hidden, self.topics)

    def about(self, *topics: str) -> "Measure":
        return Measure(self.family, self.parts, self.hidden, topics)

    def totals(self) -> list["Measure"]:
        """The totals on a dashboard that include it. A month is written "2031-05-"."""
        if self.family is Family.DECIDED:
            return [self.ending(ANY), self.ending(self.parts[0][:8])]
        totalled = self.family in (Family.FLAG, Family.NOT_ASSESSED, Family.JUDGED)
        return [self.ending(ANY)] if totalled else []

    def includes(self, other: "Measure") -> bool:
        return self.family is other.family and (self == other or self in other.totals())


@lru_cache(maxsize=16384)
def _key_of(measure: Measure) -> str:
    topics = ",".join(topic.translate(_ESCAPES) for topic in measure.topics)
    parts = [*(part.translate(_ESCAPES) for part in measure.parts[:-1]), *measure.parts[-1:]]
    start = "hidden|" * measure.hidden + f"about|{topics}|" * bool(topics)
    return start + "|".join((measure.family, *parts))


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


def kind_of_work(kind: str, code: str) -> str:
    """What sets a flag's review time apart: the classifier's kind, or else the flag's code."""
    return kind or code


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
        return {_key_of(measure): count for measure, count in self.items() if count}

    def about(self, topics: Collection[str]) -> "Counts":
        """As if there were no flags on other topics."""
        kept = Counts()
        for measure, count in self.items():
            if measure.topics:
                if any(topic in topics for topic in measure.topics):
                    kept[measure] = count
                    kept[measure.about()] += count
            elif measure.family is Family.PHRASE:
                if topic_of(measure.parts[1]) in topics:
                    kept[measure] = count
            elif measure.family not in BY_TOPIC:
                kept[measure] = count
        return kept

    def breakdown(self, total: Measure) -> dict[str, int]:
        """The counts of a measure that ends in ANY, by that part."""
        return {
            measure.parts[-1]: count
            for measure, count in self.items()
            if measure.family is total.family and measure.ending(ANY) == total
        }

    def total(self, wanted: Measure) -> int:
        if wanted in self or wanted not in wanted.totals():
            return self[wanted]
        return sum(n for measure, n in self.items() if wanted.includes(measure))

    def flags(self, standing: Standing) -> int:
        return self.total(Family.FLAG.of(standing, ANY))

    def rate(self, measure: Measure, among: Measure) -> float | None:
        """For each hundred of `among`."""
        return 100 * self[measure] / self[among] if self[among] else None
