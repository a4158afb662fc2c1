"""Flags by topic, priority and status: the few figures that say how far along a scope is."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import F, Func, IntegerField, QuerySet, Subquery

from catalog_review.evidence.reports.counts.measures import Counts, Family
from catalog_review.evidence.reports.models import TopicCount
from catalog_review.flagging.analysis.models import UPHELD, Status

ALL_TOPICS = ""
TALLIED = (Family.PRIORITY, Family.STATUS, Family.TO_DECIDE, Family.CHANGED, Family.PUBLIC_CHANGED)
QUEUED_FLAGS, DECIDED_FLAGS = F("high") + F("medium"), F("confirmed") + F("dismissed")


class Tally(NamedTuple):
    # Undecided flags.
    high: int = 0
    medium: int = 0
    low: int = 0
    # Decided flags, of any priority.
    confirmed: int = 0
    dismissed: int = 0
    # Flags that are decided or in hand and, for all topics together, descriptions changed here.
    touched: int = 0
    # In the queue. They are not counted for volunteers.
    phrases: int = 0

    @property
    def queued(self) -> int:
        return self.high + self.medium

    @property
    def decided(self) -> int:
        return self.confirmed + self.dismissed

    @property
    def in_all(self) -> int:
        """The work, done or not. Undecided low flags are no part of it."""
        return self.queued + self.decided

    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means finished. It is 0 where there was never any work."""
        return 100 * self.decided // self.in_all if self.in_all else 0


@dataclass(frozen=True)
class Figures:
    total: Tally
    # Those with most in the queue come first.
    topics: dict[str, Tally]

    @classmethod
    def of(cls, counts: Counts) -> "Figures":
        return cls.from_tallies(tallies_of(counts))

    @classmethod
    def from_tallies(cls, tallies: dict[str, Tally]) -> "Figures":
        """Without a tally of all topics, the total is the sum of those given."""
        total = tallies.get(ALL_TOPICS) or Tally(*map(sum, zip(*tallies.values(), strict=True)))
        order = sorted(tallies, key=lambda t: (-tallies[t].queued, -tallies[t].decided, t))
        return cls(total, {topic: tallies[topic] for topic in order if topic != ALL_TOPICS})


def tallies_of(counts: Counts, *, public: bool = False) -> dict[str, Tally]:
    """By topic, and for ALL_TOPICS. Empty tallies are left out."""
    sums: dict[str, Counter[str]] = defaultdict(Counter)
    for measure, count in counts.items():
        if measure.family in TALLIED and (public or not measure.hidden):
            for column in _columns(measure.family, measure.parts, public):
                for topic in measure.topics or [ALL_TOPICS]:
                    sums[topic][column] += -count if measure.hidden else count
    return {topic: Tally(**own) for topic, own in sums.items() if any(own.values())}


def _columns(family: Family, parts: tuple[str, ...], public: bool) -> list[str]:
    match family, *parts:
        case [Family.PRIORITY, priority]:
            return [priority]
        case [Family.STATUS, Status.DISMISSED]:
            return ["dismissed", "touched"]
        case [Family.STATUS, status] if status != Status.OPEN:
            return ["confirmed", "touched"] if status in UPHELD else ["touched"]
        case [Family.TO_DECIDE] if not public:
            return ["phrases"]
    return ["touched"] if family is (Family.PUBLIC_CHANGED if public else Family.CHANGED) else []


def stored_tallies(topics: Collection[str], *, public: bool) -> QuerySet[TopicCount]:
    """Of these topics or, if there are none, of each topic and of all together."""
    # Not "exact", which SQLite is given as a bare column, and so cannot look up in an index.
    rows = TopicCount.objects.filter(is_public__in=[public])
    return rows.filter(topic__in=topics) if topics else rows


def tallied(figure: Any, scope: Any, topics: Collection[str], *, public: bool = False) -> Subquery:
    """SQL for the sum of a figure over some topics of a scope, or over all."""
    rows = stored_tallies(topics or [ALL_TOPICS], public=public).filter(scope=scope)
    total = Func(figure, template="coalesce(sum(%(expressions)s), 0)", output_field=IntegerField())
    return Subquery(rows.values(total=total))
