"""Charts of the flags still to review: on which topics, and in which places."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db.models import Count, F, Q, QuerySet

from catalog_review.catalog.models import Fonds, Unit
from catalog_review.core.charts.chart import Chart, Series
from catalog_review.evidence.reports.counts.measures import ANY, UNITS, Counts, Family, Standing
from catalog_review.evidence.reports.dashboard.columns import Section, commonest, counted, rows_of
from catalog_review.evidence.reports.models import Rollup
from catalog_review.evidence.reports.scopes import Scope
from catalog_review.flagging.analysis.models import PENDING, QUEUED, Flag
from classifiers.contract import Priority
from classifiers.kinds import KINDS
from classifiers.topics import codes_of

TOP = 10
ROWS_FOR_TOPICS_AND_KINDS = 6
# Single units have no rollups, so ranking them reads their flags. A larger scope does without.
MOST_UNITS = 50_000


def section(scope: Scope) -> Section:
    charts = {
        "topics": _by_topic(scope),
        "commonest-kinds": _by_kind(scope),
        "places": _by_place(scope),
    }
    return Section(
        "overview",
        "Flags to review",
        "These are the flags of high and medium priority that nobody has decided on.",
        {name: chart for name, chart in charts.items() if chart.labels},
    )


def _by_topic(scope: Scope) -> Chart:
    topics = list(scope.figures.topics)
    columns = {
        **{priority.capitalize(): Family.PRIORITY.of(priority) for priority in Priority},
        "Confirmed": Family.FLAG.of(Standing.CONFIRMED, ANY),
        "Not an issue": Family.FLAG.of(Standing.DISMISSED, ANY),
    }
    waiting = scope.figures.total.queued
    return Chart(
        "Flags to review, by topic" if waiting else "Flags by topic",
        topics,
        [
            counted(name, [(scope, measure.about(t)) for t in topics], drawn=name.lower() in QUEUED)
            for name, measure in columns.items()
        ],
        "stacked" if waiting else "table",
        "Topic",
        [] if scope.topic else [scope.address(topic=topic) for topic in topics],
    )


def _by_kind(scope: Scope) -> Chart:
    """Where a few topics say little, and leave room. A listed term has no kind."""
    kinds = [kind for kind in commonest(scope.counts, Family.WORK.of(ANY)) if kind in KINDS]
    kinds = kinds[: max(ROWS_FOR_TOPICS_AND_KINDS - len(scope.figures.topics), 0)]
    return Chart(
        "Commonest kinds of gender flag",
        [KINDS[kind].label for kind in kinds],
        [counted("Phrases to decide", rows_of(scope, Family.WORK.of(ANY), kinds))],
        heading="Kind",
    )


def _by_place(scope: Scope) -> Chart:
    parts = scope.parts([rollup for rollup in scope.ranked("queued")[:TOP] if rollup.rank])
    if scope.subject and not scope.leaf and scope.counts[UNITS] <= MOST_UNITS:
        parts += _single_units(scope, scope.subject)
    parts = sorted(parts, key=lambda part: -_queued(part))[:TOP]
    own = [part.subject == _own_unit(scope) for part in parts]
    shown, every = sum(map(_queued, parts)), _queued(scope)
    return Chart(
        f"Flags to review, by {scope.part}",
        ["Its own description" if o else part.name for part, o in zip(parts, own, strict=True)],
        [_column(priority, parts, own) for priority in QUEUED],
        "stacked",
        scope.part.capitalize(),
        [_own_page(part) if o else part.url for part, o in zip(parts, own, strict=True)],
        f"Those with most. They hold {shown:,} of the {every:,}." if shown < every else "",
    )


def _column(priority: str, parts: Sequence[Scope], own: Sequence[bool]) -> Series:
    """The queue has no filter for a unit without those below it, but its page shows its flags."""
    series = counted(priority.capitalize(), [(p, Family.PRIORITY.of(priority)) for p in parts])
    rows = zip(parts, own, series.links, strict=True)
    return replace(series, links=[_own_page(p) if o and link else link for p, o, link in rows])


def _own_page(part: Scope) -> str:
    return part.subject.get_absolute_url() if part.subject else ""


def _own_unit(scope: Scope) -> Unit | None:
    return scope.subject.unit if isinstance(scope.subject, Fonds) else scope.subject


def _queued(scope: Scope) -> int:
    return sum(scope.counts[Family.PRIORITY.of(priority)] for priority in QUEUED)


def _single_units(scope: Scope, subject: Fonds | Unit) -> list[Scope]:
    """Of its own description and its childless children, those with most flags to review."""
    own = _own_unit(scope)
    children = own.children.all() if own else Unit.objects.filter(fonds=subject.pk, parent=None)
    parents = Rollup.objects.filter(above=own.pk if own else scope.key).values("scope")
    units = children.exclude(pk__in=parents).filter(withdrawn=False).values("pk")
    if own:
        units = units.union(Unit.objects.filter(pk=own.pk).values("pk"), all=True)
    # Inside the counts, these cannot tempt the database away from the index on units.
    waiting = Q(current=True, status__in=PENDING)
    if scope.topics:
        waiting &= Q(code__in=[code for topic in scope.topics for code in codes_of(topic)])
    counts = {
        priority.value: Count("pk", filter=waiting & Q(priority=priority)) for priority in QUEUED
    }
    rows: QuerySet[Any, Any] = Flag.objects.filter(unit__in=units).values("unit").annotate(**counts)
    rows = rows.filter(Q(high__gt=0) | Q(medium__gt=0))
    top = rows.order_by((F("high") + F("medium")).desc(), "unit")
    found = {row.pop("unit"): row for row in top[:TOP]}
    subjects = Unit.objects.in_bulk(found)
    return [
        replace(
            scope,
            counts=Counts({Family.PRIORITY.of(name): count for name, count in row.items()}),
            subject=subjects[unit_id],
        )
        for unit_id, row in found.items()
    ]
