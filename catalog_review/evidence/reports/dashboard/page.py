"""Assemble a dashboard from its sections, which the report also uses."""

from dataclasses import dataclass
from functools import cached_property

from catalog_review.core.charts.chart import Chart
from catalog_review.core.jobs.models import UNFINISHED, Job, State
from catalog_review.evidence.reports.counts.measures import (
    ALL_NOT_ASSESSED,
    ANY,
    ASSESSED,
    LOW_PRIORITY,
    STANDINGS,
    TO_DECIDE,
    Family,
    Standing,
)
from catalog_review.evidence.reports.dashboard import flags, places, progress, wording
from catalog_review.evidence.reports.dashboard.columns import Section
from catalog_review.evidence.reports.jobs import COUNT, RECOUNT
from catalog_review.evidence.reports.pace import Estimate, Pace
from catalog_review.evidence.reports.scopes import Scope
from catalog_review.flagging.analysis.jobs import PRIORITISE
from catalog_review.flagging.analysis.models import QUEUED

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
FEEDING_JOBS = ("analysis.classify", "analysis.reclassify", PRIORITISE, COUNT, RECOUNT)


@dataclass(frozen=True)
class Headline:
    count: int
    name: str
    meaning: str
    link: str


@dataclass(frozen=True)
class Dashboard:
    scope: Scope
    pace: Pace
    sections: list[Section]

    @property
    def headlines(self) -> list[Headline]:
        return [
            Headline(self.scope.counts.total(measure), name, meaning, self.scope.link(measure))
            for measure, name, meaning in HEADLINES
        ]

    @property
    def charts(self) -> dict[str, Chart]:
        return {name: chart for section in self.sections for name, chart in section.charts.items()}

    @property
    def queue_url(self) -> str:
        return self.scope.link(TO_DECIDE)

    @property
    def low_url(self) -> str:
        return self.scope.link(LOW_PRIORITY)

    @property
    def low(self) -> int:
        return self.scope.counts[LOW_PRIORITY]

    @property
    def flag_count(self) -> int:
        """Those that are decided or in the queue."""
        return self.decided + sum(self.scope.counts[Family.PRIORITY.of(each)] for each in QUEUED)

    @property
    def to_decide(self) -> int:
        return self.scope.counts[TO_DECIDE]

    @property
    def decided(self) -> int:
        return sum(map(self.scope.counts.flags, (Standing.CONFIRMED, Standing.DISMISSED)))

    @cached_property
    def estimate(self) -> Estimate:
        return self.pace.estimate(self.scope.counts)

    @property
    def hours_left(self) -> float:
        return self.estimate.likely

    @property
    def time_left(self) -> str:
        return self.estimate.time


def dashboard_of(scope: Scope, pace: Pace) -> Dashboard:
    top = places.top_parts(scope)
    sections = [
        flags.section(scope),
        places.section(scope, top),
        *wording.sections(scope),
        progress.section(scope, pace, top["to_review"]),
    ]
    return Dashboard(scope, pace, [section for section in sections if section.charts])


def counting_warning() -> str:
    """Why the counts may be incomplete, or an empty string."""
    jobs = Job.objects.filter(kind__in=FEEDING_JOBS)
    if jobs.filter(state__in=UNFINISHED).exists():
        return "Some descriptions are still being classified and counted, so figures may change."
    if jobs.filter(state=State.FAILED).exists():
        return "A job that classifies or counts has failed, so figures may be incomplete."
    return ""
