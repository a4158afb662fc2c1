"""Charts of review progress: decisions, statuses, hours left and coverage."""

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
    TO_DECIDE,
    Family,
)
from catalog_review.evidence.reports.dashboard.columns import Section, counted, rows_of
from catalog_review.evidence.reports.dashboard.places import hours_column
from catalog_review.evidence.reports.pace import Pace
from catalog_review.evidence.reports.scopes import Scope
from catalog_review.flagging.analysis.models import PRIORITIES, Status

MOST_DAYS = 45


def section(scope: Scope, pace: Pace, busiest: list[Scope]) -> Section:
    charts = {
        "progress": _over_time(scope),
        "statuses": _by_status(scope),
        "priorities": _by_priority(scope),
        "hours": _hours(scope, pace, busiest),
        "coverage": _coverage(scope),
    }
    return Section(
        "progress",
        "Review progress",
        "These are the figures of the team as a whole. Nobody is ranked.",
        {name: chart for name, chart in charts.items() if chart.labels},
    )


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
    )


def _by_priority(scope: Scope) -> Chart:
    found = {name: label for name, label in PRIORITIES if scope.counts[Family.PRIORITY.of(name)]}
    return Chart(
        "Undecided flags by priority",
        list(found.values()),
        [counted("Flags", rows_of(scope, Family.PRIORITY.of(ANY), found))],
        heading="Priority",
        note="The queue, and the hours left, hold the high and medium ones.",
    )


def _hours(scope: Scope, pace: Pace, parts: list[Scope]) -> Chart:
    return Chart(
        f"Hours of review left, by {scope.part}",
        [part.name for part in parts],
        [
            hours_column(parts, pace),
            counted("Phrases to decide", [(part, TO_DECIDE) for part in parts], drawn=False),
        ],
        heading=scope.part.capitalize(),
        label_links=[part.url for part in parts],
        note=pace.assumption,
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
