"""Estimate the review time that is left, by kind of flag and by verdict, for the team as a whole.

A kind's time is the sum, over verdicts, of how often it gets that verdict times how long that
takes. Each figure is a credibility-weighted mean of the team's own and a default.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import F

from catalog_review.evidence.reports.counts.measures import ANY, Counts, Family, kind_of_work
from catalog_review.flagging.analysis.models import PENDING, Status
from catalog_review.flagging.analysis.phrases import PHRASE_COLUMNS, phrases_of
from catalog_review.flagging.review.models import Action, Decision


class Assumption(NamedTuple):
    label: str
    share: float
    minutes: float


DEFAULTS = {
    "dismissed": Assumption("Not an issue", 0.4, 0.5),
    "kept": Assumption("Confirmed, or kept with a reason", 0.2, 1),
    "changed": Assumption("Revised, or given context or a warning", 0.4, 4),
}
ASSUMED_MINUTES = sum(each.share * each.minutes for each in DEFAULTS.values())
_VERDICTS = {Status.DISMISSED: "dismissed", Status.CONFIRMED: "kept", Status.KEPT: "kept"}

# A measured figure takes over in full at this many phrases. A kind's mix of verdicts also needs
# this long, which quick dismissals do not give.
ENOUGH_PHRASES, ENOUGH_MINUTES = 100, 60
# Quicker decisions than this repeat one judgement, so they are less evidence than their number.
MOST_IN_A_MINUTE = 6
# The range is the estimate divided and multiplied by these.
ASSUMED_SPREAD, MEASURED_SPREAD = 2.0, 1.25
RECENT_ACTIONS = 1000
# An action on more flags is a bulk one, even in one description.
MOST_FLAGS = 20


class Timing(NamedTuple):
    kind: str
    verdict: str
    minutes: float
    weight: float = 1


class Rate(NamedTuple):
    """Minutes for one phrase."""

    low: float
    likely: float
    high: float
    # The share of it that rests on the team's own timings.
    measured: float = 0


@dataclass(frozen=True)
class Estimate:
    """Hours. Those of the parts of a scope add up to the scope's."""

    phrases: int
    low: float
    likely: float
    high: float
    measured: float

    @property
    def time(self) -> str:
        return spell_amount(*self._rounded(self.likely, self.likely))

    @property
    def range(self) -> str:
        """Empty if its ends read the same."""
        (low, _), (high, unit) = (self._rounded(end, self.likely) for end in (self.low, self.high))
        return f"{_number(low)} to {spell_amount(high, unit)}" if low != high else ""

    @staticmethod
    def _rounded(hours: float, likely: float) -> tuple[float, str]:
        if likely < 1:
            return math.ceil(round(hours * 60, 6)), "minute"
        return round(hours, 1 if likely < 10 else 0), "hour"


@dataclass(frozen=True)
class Pace:
    # For a kind of which nothing has been timed.
    usual: Rate
    # How the figures were reached, in sentences.
    assumption: str
    by_kind: Mapping[str, Rate] = field(default_factory=dict)

    def rate(self, kind: str) -> Rate:
        return self.by_kind.get(kind, self.usual)

    def estimate(self, counts: Counts) -> Estimate:
        return self.estimate_of(counts.breakdown(Family.WORK.of(ANY)))

    def estimate_of(self, phrases_by_kind: Mapping[str, int]) -> Estimate:
        work = [(count, self.rate(kind)) for kind, count in phrases_by_kind.items()]
        phrases = sum(phrases_by_kind.values())
        low, likely, high = (sum(n * rate[end] for n, rate in work) / 60 for end in range(3))
        measured = sum(n * rate.measured for n, rate in work) / (phrases or 1)
        return Estimate(phrases, low, likely, high, measured)


def spell_amount(amount: float, unit: str) -> str:
    return f"{_number(amount)} {unit}{'' if _number(amount) == '1' else 's'}"


def _number(amount: float) -> str:
    return f"{amount:,.1f}".removesuffix(".0")


def team_pace(chosen_minutes: float | None = None) -> Pace:
    if not chosen_minutes:
        return pace_from(_recent_timings())
    time = (chosen_minutes, "minute") if chosen_minutes >= 1 else (chosen_minutes * 60, "second")
    return Pace(
        Rate(chosen_minutes, chosen_minutes, chosen_minutes),
        f"At {spell_amount(*time)} a phrase. This figure was entered by hand, not measured.",
    )


def pace_from(timings: Sequence[Timing]) -> Pace:
    """A verdict's time carries over to other kinds. How often it is given does not."""
    by_kind = defaultdict(list)
    for timing in timings:
        by_kind[timing.kind].append(timing)
    times = {
        verdict: _time_for(verdict, timings, (default.minutes, 0))
        for verdict, default in DEFAULTS.items()
    }
    rates = {kind: _rate(own, times) for kind, own in by_kind.items()}
    return Pace(_rate([], times), _assumption(len(timings)), rates)


def _assumption(timed: int) -> str:
    default = f"{spell_amount(ASSUMED_MINUTES, 'minute')} a phrase"
    if not timed:
        return f"This assumes {default}, until the team’s own decisions have been timed."
    return (
        f"This starts from an assumed {default}. For each kind of flag and each verdict, the team’s"
        f" own times take over as they near {ENOUGH_PHRASES} decisions. It draws on"
        f" {spell_amount(timed, 'timed decision')} in all, and leaves out bulk actions and research"
        " away from the review page."
    )


def _time_for(
    verdict: str, timings: Iterable[Timing], prior: tuple[float, float]
) -> tuple[float, float]:
    """Minutes, and the share of them that is measured. The prior is such a pair too."""
    own = [timing for timing in timings if timing.verdict == verdict]
    if not (phrases := sum(timing.weight for timing in own)):
        return prior
    mean = sum(timing.minutes * timing.weight for timing in own) / phrases
    credibility = min(1, phrases / ENOUGH_PHRASES)
    return _between(prior[0], mean, credibility), max(prior[1], credibility)


def _rate(timings: Sequence[Timing], times: Mapping[str, tuple[float, float]]) -> Rate:
    phrases, minutes = sum(t.weight for t in timings), sum(t.minutes for t in timings)
    credibility = min(1, phrases / ENOUGH_PHRASES, minutes / ENOUGH_MINUTES)
    likely = timed = 0.0
    for verdict, default in DEFAULTS.items():
        given = sum(t.weight for t in timings if t.verdict == verdict) / (phrases or 1)
        each, measured = _time_for(verdict, timings, times[verdict])
        part = _between(default.share, given, credibility) * each
        likely, timed = likely + part, timed + part * measured
    measured = min(credibility, timed / likely)
    spread = _between(ASSUMED_SPREAD, MEASURED_SPREAD, measured)
    return Rate(likely / spread, likely, likely * spread, measured)


def _between(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


def _recent_timings() -> list[Timing]:
    """Bulk actions are left out, because one of them would make the rest look like no work."""
    recent = Action.objects.filter(undoes=None, undone_by=None, flag_count__lte=MOST_FLAGS)
    timed = Decision.objects.filter(
        batch__in=recent.order_by("-pk").values("batch")[:RECENT_ACTIONS], seconds__isnull=False
    )
    of_flag = ("field_id", "fingerprint", "places", "kind", "code")
    rows = timed.annotate(**{column: F(f"flag__{column}") for column in of_flag}).values_list(
        *("pk", "batch", "author", "flag", "seconds", "verdict", "kind", "code", *PHRASE_COLUMNS),
        named=True,
    )
    actions = defaultdict(list)
    for row in sorted(rows):
        actions[row.batch].append(row)

    # Time spent on a flag before it was postponed is part of deciding it.
    spent: Counter[int] = Counter()
    by_author = defaultdict(list)
    for own in actions.values():
        if len({row.revision_id for row in own}) > 1:
            continue
        spent.update({row.flag: row.seconds for row in own})
        for phrase in phrases_of(row for row in own if row.verdict not in PENDING):
            kind = min(kind_of_work(row.kind, row.code) for row in phrase)
            minutes = sum(spent.pop(row.flag) for row in phrase) / 60
            verdict = _VERDICTS.get(phrase[0].verdict, "changed")
            by_author[own[0].author].append(Timing(kind, verdict, minutes))
    return [timing for own in by_author.values() for timing in weighted(own)]


def weighted(timings: Iterable[Timing]) -> Iterator[Timing]:
    """One person's timings in order, with no minute's worth counting for too much."""
    runs: list[list[Timing]] = []
    elapsed = math.inf
    for timing in timings:
        if (elapsed := elapsed + timing.minutes) > 1:
            runs.append([])
            elapsed = timing.minutes
        runs[-1].append(timing)
    for run in runs:
        yield from (each._replace(weight=min(1, MOST_IN_A_MINUTE / len(run))) for each in run)
