"""Charts of review progress: decisions, statuses, coverage and the time left."""

from dataclasses import replace
from datetime import date, timedelta
from itertools import accumulate

from django.utils import timezone

from catalog_review.core.charts.chart import Chart, Series
from catalog_review.evidence.reports import labels
from catalog_review.evidence.reports.counts.measures import (
    ALL_DECIDED,
    ALL_NOT_ASSESSED,
    ANY,
    ASSESSED,
    NOT_ASSESSED,
    Family,
)
from catalog_review.evidence.reports.dashboard.columns import Section, commonest, counted, rows_of
from catalog_review.evidence.reports.pace import DEFAULTS, Pace
from catalog_review.evidence.reports.scopes import Scope
from catalog_review.flagging.analysis.models import Status

MOST_DAYS = 45


def section(scope: Scope) -> Section:
    charts = {
        "progress": _over_time(scope),
        "statuses": _by_status(scope),
        "coverage": _coverage(scope),
    }
    return Section(
        "progress",
        "Review progress",
        "These are the figures of the team as a whole. Nobody is ranked.",
        {name: chart for name, chart in charts.items() if chart.labels},
    )


def estimate_charts(scope: Scope, pace: Pace) -> dict[str, Chart]:
    """The sums behind the time left, and the defaults that they start from."""
    if not (kinds := commonest(scope.counts, Family.WORK.of(ANY))):
        return {}
    phrases = [scope.counts[Family.WORK.of(kind)] for kind in kinds]
    rates = [pace.rate(kind) for kind in kinds]
    hours = [pace.estimate_of({kind: n}) for kind, n in zip(kinds, phrases, strict=True)]
    by_kind = [
        counted("Phrases", rows_of(scope, Family.WORK.of(ANY), kinds)),
        Series("Minutes each", [rate.likely for rate in rates], places=2),
        Series("Measured", [rate.measured for rate in rates], percent=True),
        Series(
            "Hours (range)",
            [each.likely for each in hours],
            intervals=[(each.low, each.high) for each in hours],
            places=2,
        ),
    ]
    assumed = [
        Series("Share of phrases", [each.share for each in DEFAULTS.values()], percent=True),
        Series("Minutes each", [each.minutes for each in DEFAULTS.values()], places=1),
    ]
    names = [labels.work(kind) for kind in kinds]
    verdicts = [each.label for each in DEFAULTS.values()]
    return {
        "hours": Chart("Time left, by kind of flag", names, by_kind, "table", "Kind"),
        "assumptions": Chart("What is assumed at first", verdicts, assumed, "table", "Verdict"),
    }


def _over_time(scope: Scope) -> Chart:
    starts = _days_or_months([*map(date.fromisoformat, scope.counts.breakdown(ALL_DECIDED))])
    decided = counted("Decided then", rows_of(scope, ALL_DECIDED, starts), drawn=False)
    so_far = list(accumulate(map(decided.number, range(len(starts)))))
    return Chart(
        "Flags decided over time",
        [labels.day_or_month(start) for start in starts],
        [Series("Decided so far", so_far), decided],
        "line",
        "When",
        note="A decision that was undone does not count.",
    )


def _days_or_months(days: list[date]) -> list[str]:
    """From the day before the first decision, so that the line starts at 0, until today."""
    if not days:
        return []
    first, last = min(days) - timedelta(1), max(*days, timezone.localdate())
    span = [(first + timedelta(n)).isoformat() for n in range((last - first).days + 1)]
    return span if len(span) <= MOST_DAYS else list(dict.fromkeys(day[:8] for day in span))


def _by_status(scope: Scope) -> Chart:
    found = [status for status in Status if scope.counts[Family.STATUS.of(status)]]
    return Chart(
        "Flags by status",
        [status.label for status in found],
        [counted("Flags", rows_of(scope, Family.STATUS.of(ANY), found))],
        heading="Status",
        note="These are the flags of every priority, low ones too.",
    )


def _coverage(scope: Scope) -> Chart:
    rows = [(scope, ASSESSED), *rows_of(scope, ALL_NOT_ASSESSED, NOT_ASSESSED)]
    chart = Chart(
        "Descriptions assessed and not assessed",
        ["Assessed", *NOT_ASSESSED.values()],
        [counted("Descriptions", rows)],
        heading="State",
        note="Not assessed does not mean free of bias.",
    )
    return chart if scope.counts.total(ALL_NOT_ASSESSED) else replace(chart, labels=[])
