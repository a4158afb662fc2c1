"""Assemble a dashboard from its sections, which the report also uses."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from catalog_review.core.charts.chart import Chart
from catalog_review.core.jobs.models import UNFINISHED, Job, State
from catalog_review.evidence.reports.counts.measures import (
    ALL_DECIDED,
    ALL_NOT_ASSESSED,
    ANY,
    ASSESSED,
    LOW_PRIORITY,
    STANDINGS,
    TO_DECIDE,
    UNITS,
    Family,
    Standing,
)
from catalog_review.evidence.reports.dashboard import flags, overview, places, progress, wording
from catalog_review.evidence.reports.dashboard.columns import Section
from catalog_review.evidence.reports.jobs import COUNT, RECOUNT
from catalog_review.evidence.reports.pace import Estimate, Pace
from catalog_review.evidence.reports.scopes import Scope
from catalog_review.flagging.analysis.jobs import PRIORITISE
from catalog_review.flagging.analysis.models import QUEUED


class Tab(NamedTuple):
    label: str
    section: Callable[[Scope], Section]
    # It has nothing to say of other topics.
    on_gender: bool = False


TABS = {
    "overview": Tab("Overview", overview.section),
    "flags": Tab("What was flagged", flags.section),
    "phrases": Tab("Phrases", wording.phrases_section),
    "places": Tab("Stereotype and Omission", places.section, on_gender=True),
    "language": Tab("Gendered language", wording.language_section, on_gender=True),
    "progress": Tab("Progress", progress.section),
}

_MEANINGS = {
    Standing.MACHINE: "Raised by the classifier or a term list. Not yet decided.",
    Standing.CONFIRMED: "A person agreed, whatever they then did.",
    Standing.DISMISSED: "A person looked and disagreed.",
}
HEADLINES = (
    *((Family.FLAG.of(side, ANY), STANDINGS[side], text) for side, text in _MEANINGS.items()),
    (ASSESSED, "Descriptions assessed", "Read by the classifier."),
    (ALL_NOT_ASSESSED, "Not assessed", "Not read, so neither flagged nor clear."),
)
# The figures at the top of the overview.
SUMMARY = {
    **{priority.value: Family.PRIORITY.of(priority) for priority in QUEUED},
    "low": LOW_PRIORITY,
    "phrases": TO_DECIDE,
    "decided": ALL_DECIDED,
    "confirmed": Family.FLAG.of(Standing.CONFIRMED, ANY),
    "dismissed": Family.FLAG.of(Standing.DISMISSED, ANY),
    "units": UNITS,
    "assessed": ASSESSED,
    "not_assessed": ALL_NOT_ASSESSED,
}
FEEDING_JOBS = (
    *("analysis.classify", "analysis.reclassify", "terms.scan", "terms.rescan"),
    *(PRIORITISE, COUNT, RECOUNT),
)


@dataclass(frozen=True)
class Headline:
    count: int
    name: str
    meaning: str
    link: str


class Figure(NamedTuple):
    number: int
    link: str


@dataclass(frozen=True)
class Dashboard:
    scope: Scope
    pace: Pace

    @cached_property
    def sections(self) -> list[Section]:
        every = (tab.section(self.scope) for tab in tabs_of(self.scope).values())
        return [section for section in every if section.charts]

    @property
    def charts(self) -> dict[str, Chart]:
        return {name: chart for section in self.sections for name, chart in section.charts.items()}

    @property
    def headlines(self) -> list[Headline]:
        return [
            Headline(self.scope.counts.total(measure), name, meaning, self.scope.link(measure))
            for measure, name, meaning in HEADLINES
        ]

    @cached_property
    def summary(self) -> dict[str, Figure]:
        counts, link = self.scope.counts, self.scope.link
        return {name: Figure(counts.total(each), link(each)) for name, each in SUMMARY.items()}

    @property
    def low(self) -> int:
        return self.scope.counts[LOW_PRIORITY]

    @property
    def to_decide(self) -> int:
        return self.scope.counts[TO_DECIDE]

    @property
    def decided(self) -> int:
        return self.scope.figures.total.decided

    @cached_property
    def estimate(self) -> Estimate:
        return self.pace.estimate(self.scope.counts)


def dashboard_of(scope: Scope, pace: Pace) -> Dashboard:
    return Dashboard(scope, pace)


def tabs_of(scope: Scope) -> dict[str, Tab]:
    return {slug: tab for slug, tab in TABS.items() if scope.covers_gender or not tab.on_gender}


def counting_warning() -> str:
    """Why the counts may be incomplete, or an empty string."""
    jobs = Job.objects.filter(kind__in=FEEDING_JOBS)
    if jobs.filter(state__in=UNFINISHED).exists():
        return "Some descriptions are still being classified and counted, so figures may change."
    if jobs.filter(state=State.FAILED).exists():
        return "A job that classifies or counts has failed, so figures may be incomplete."
    return ""
