"""The content of the funding report, in any format."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from django.utils import timezone

from catalog_review.catalog.models import Fonds
from catalog_review.core.charts.chart import Chart, Series
from catalog_review.core.text.counts import count_of
from catalog_review.evidence.audits.models import Audit
from catalog_review.evidence.reports.counts.measures import (
    ALL_NOT_ASSESSED,
    ASSESSED,
    PUBLIC,
    UNITS,
)
from catalog_review.evidence.reports.dashboard.page import TABS, counting_warning
from catalog_review.evidence.reports.document import method
from catalog_review.evidence.reports.document.costs import Budget, Costing
from catalog_review.evidence.reports.document.examples import ReportExample, examples_of
from catalog_review.evidence.reports.document.naming import has_nothing_public, public_name
from catalog_review.evidence.reports.document.progress import achievements
from catalog_review.evidence.reports.document.progress.changes import count_changes
from catalog_review.evidence.reports.document.progress.coverage import Coverage
from catalog_review.evidence.reports.document.statement import statements
from catalog_review.evidence.reports.pace import team_pace
from catalog_review.evidence.reports.scopes import Scope, scope_of
from catalog_review.flagging.projects.models import Project

TITLE = "Biased and harmful wording in our catalogue"
# Those that can be left out, in the order of the document.
SECTIONS = {
    "topics": "Flags by topic",
    "examples": "Examples",
    "gender": "Gender in more detail",
    "audits": "Audits",
    "done": "Work done",
    "cost": "Work left, and its cost",
    "method": "Method and limits",
    "statement": "Statement for visitors",
}
# The dashboard's charts that the document shows, by tab. The spreadsheet has them all.
GENDER_CHARTS = {"flags": ("kinds",), "language": ("people", "pronouns")}
TOPIC_COLUMNS = {
    "high": "High",
    "medium": "Medium",
    "low": "Low",
    "confirmed": "Confirmed",
    "dismissed": "Not an issue",
}


@dataclass(frozen=True)
class Report:
    made_on: date
    scope: Scope
    budget: Budget
    sections: list[str]
    warning: str

    title = TITLE

    @property
    def name(self) -> str:
        return public_name(self.scope)

    @property
    def summary(self) -> str:
        total, topics = self.scope.figures.total, self.scope.figures.topics.values()
        busy = sum(1 for tally in topics if tally.queued)
        words = (
            f"Software has read {count_of(self.scope.counts[ASSESSED], 'description')} for wording"
            f" that may hurt or hide people. Our staff have decided on"
            f" {count_of(total.decided, 'flag')}"
        )
        if total.queued:
            words += (
                f", and have {total.queued:,} of high or medium priority still to review, on"
                f" {count_of(busy, 'topic')}"
            )
        return f"{words}. {self.budget.sentence}" if "cost" in self.sections else f"{words}."

    @property
    def coverage_note(self) -> str:
        counts = self.scope.counts
        words = f"This report covers {count_of(counts[UNITS], 'unit')} of description"
        if not self.scope.subject:
            words += f" in {count_of(self.scope.ranked('to_review').count(), 'collection')}"
        words += ". A unit is a collection, series, file or item, and a description is one of its"
        words += " fields."
        if self.scope.topics:
            words += f" Only flags on these topics are counted: {'; '.join(self.scope.topics)}."
        if unread := counts.total(ALL_NOT_ASSESSED):
            words += f" The classifier could not read {count_of(unread, 'description')}."
        return words

    @property
    def privacy_note(self) -> str:
        return privacy_note(self.scope)

    @property
    def topics_table(self) -> Chart:
        figures = self.scope.figures
        tallies = [*figures.topics.values(), figures.total]
        return Chart(
            "Flags by topic",
            [*figures.topics, "Total"],
            [
                Series(name, [getattr(t, key) for t in tallies])
                for key, name in TOPIC_COLUMNS.items()
            ],
            "table",
            "Topic",
            note="High, medium and low flags are undecided. Our staff have decided on the others.",
        )

    @property
    def gender_charts(self) -> list[Chart]:
        charts = (
            chart
            for tab, names in GENDER_CHARTS.items()
            for name, chart in TABS[tab].section(self.scope).charts.items()
            if name in names and chart.labels
        )
        return [replace(chart, series=chart.drawn) for chart in charts]

    @cached_property
    def examples(self) -> list[ReportExample]:
        return examples_of(self.scope)

    @cached_property
    def audits(self) -> list[Audit]:
        """A finding is left out if it names a fonds that is no longer public."""
        public = Fonds.objects.filter(hidden=False, withdrawn=False)
        return [
            audit
            for audit in Audit.latest_of_each_kind().values()
            if public.filter(pk__in=audit.names_fonds).count() == len(audit.names_fonds)
        ]

    @property
    def done_table(self) -> Chart:
        subject, total = self.scope.subject, self.scope.figures.total
        coverage = Coverage(
            self.scope.project, fonds=subject if isinstance(subject, Fonds) else None
        )
        changes = count_changes(coverage)
        figures = {
            "Flags decided": total.decided,
            "Of those, confirmed flags": total.confirmed,
            "Of those, not an issue": total.dismissed,
            "Descriptions revised": changes["revised"],
            "Notes and warnings added": changes["added"],
            "Headings changed": achievements.headings_changed(coverage).total,
            "People named": achievements.people_named(coverage).total,
            "Collections finished": achievements.collections_finished(coverage).total,
        }
        shown = {name: count for name, count in figures.items() if count}
        series = [Series("Number", list(shown.values()))]
        return Chart("Decisions and changes so far", list(shown), series, "table", "What")

    @property
    def method(self) -> list[str]:
        return method.method()

    @property
    def limits(self) -> list[str]:
        return method.limits(self.scope)

    @property
    def statement(self) -> str:
        """For visitors, when the report is of one public fonds."""
        return statements([self.scope])[0] if self.scope.subject and not self.scope.hidden else ""


def report_on(
    fonds: Fonds | None,
    costing: Costing,
    project: Project | None = None,
    without: Collection[str] = (),
) -> Report:
    scope = scope_of(fonds, project=project, outside=True)
    budget = Budget(scope, team_pace(costing.minutes), costing)
    sections = [name for name in sections_for(scope) if name not in without]
    return Report(timezone.localdate(), scope, budget, sections, counting_warning())


def sections_for(scope: Scope) -> list[str]:
    applies = {
        "gender": scope.covers_gender,
        "audits": not (scope.subject or scope.project),
        # It speaks of the whole review, and a project's counts may hold only some topics.
        "statement": not scope.topics,
    }
    return [name for name in SECTIONS if applies.get(name, True)]


def privacy_note(scope: Scope) -> str:
    """Why a report names and quotes less than it counts."""
    if has_nothing_public(scope):
        return (
            "None of these descriptions is public: they are drafts, or for staff only. So the"
            " report counts them, but names and quotes nothing."
        )
    words = "Wording that is not public is counted in every figure, but never named or quoted."
    hidden, units = scope.counts[UNITS] - scope.counts[PUBLIC], scope.counts[UNITS]
    if not hidden:
        return words
    return f"{words} Units that are drafts or for staff only: {hidden:,} of {units:,}."
