"""The content of the managers' report, in any format."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from django.utils import timezone

from catalog_review.catalog.models import Fonds
from catalog_review.core.charts.chart import Chart, Series
from catalog_review.evidence.audits.models import Audit
from catalog_review.evidence.reports import model_record
from catalog_review.evidence.reports.counts.measures import (
    ALL_NOT_ASSESSED,
    ASSESSED,
    CHANGES,
    UNITS,
    Family,
    Standing,
)
from catalog_review.evidence.reports.dashboard.page import Dashboard, counting_warning, dashboard_of
from catalog_review.evidence.reports.document.examples import ReportExample, examples_of
from catalog_review.evidence.reports.document.statement import statements
from catalog_review.evidence.reports.pace import spell_amount, team_pace
from catalog_review.evidence.reports.scopes import Scope, scope_of
from catalog_review.flagging.analysis.active_model import active_version
from catalog_review.flagging.people.models import Person, ResearchOutcome

METHOD = (
    "A classifier reads four fields of each unit: Title, Scope and Contents, Biographical /"
    " Historical and Processing Information. It flags wording that may leave out part of who"
    " someone was (Omission), carry an expectation because of gender (Stereotype), or use a"
    " gendered word for everyone (Generalization).",
    "It was trained on descriptions from the University of Edinburgh’s Heritage Collections, which"
    " five annotators coded for Lucy Havens, Melissa Terras, Benjamin Bach and Beatrice Alex"
    " (Uncertainty and Inclusivity in Gender Bias Annotation, 2022).",
    "A machine flag is one that nobody has yet decided on. A confirmed flag is one that an"
    " archivist agreed with, including those since revised. No figure adds the two together."
    " Revisions are dated, and earlier wording is kept.",
    "Each flag has a priority. The work left is the phrases of high or medium priority, each"
    " counted once however many codes it has. Low flags are true to a code but seldom acted on:"
    " they are counted, but not costed.",
    "Rates are flags for each 100 descriptions assessed. Withdrawn units are not counted. Internal"
    " and draft descriptions are counted but never quoted.",
)
LIMITS = (
    "A machine flag asks for a look. It is not proof of bias, and it blames nobody.",
    "The classifier misses things, so a collection with few flags may still be biased. It learned"
    " from one university’s catalogue and does less well on wording unlike that.",
    "It reads English only. What it could not read is reported as not assessed.",
    "Its training data has almost no descriptions of non-binary or trans people, and it does not"
    " look for racism, ableism or other harms. Term lists can flag words for those.",
    "People disagree about bias. The annotators often disagreed with each other.",
    "Hours are for reviewing flags. Research into missing names, consulting communities, training"
    " and supervision take more.",
)


@dataclass(frozen=True)
class Costing:
    hourly_rate: Decimal | None = None
    currency: str = ""
    # In place of the team's measured pace.
    minutes: float | None = None

    @property
    def unit(self) -> str:
        """To follow a heading."""
        return f" ({self.currency})" if self.currency else ""

    def format(self, amount: Decimal) -> str:
        gap = " " if self.currency[-1:].isalpha() else ""
        return f"{self.currency}{gap}{amount:,.2f}"


@dataclass(frozen=True)
class Report:
    made_on: date
    dashboard: Dashboard
    costing: Costing
    warning: str
    fonds_count: int
    examples: list[ReportExample]
    # Work on people's names, which belongs to no one fonds.
    research: dict[str, int]
    audits: list[Audit]
    # For visitors, when the report is of one fonds.
    statement: str
    method: list[str]
    limits: list[str]

    @property
    def scope(self) -> Scope:
        return self.dashboard.scope

    @property
    def hours(self) -> Decimal:
        """As printed, so that a reader who multiplies gets the same cost."""
        return Decimal(
            f"{self.dashboard.hours_left:.{1 if self.dashboard.hours_left >= 1 else 2}f}"
        )

    @property
    def cost(self) -> Decimal | None:
        rate = self.costing.hourly_rate
        return None if rate is None else round(self.hours * rate, 2)

    @property
    def summary(self) -> str:
        counts = self.scope.counts
        assessed = spell_amount(counts[ASSESSED], "description")
        confirmed = spell_amount(counts.flags(Standing.CONFIRMED), "flag")
        queued = spell_amount(self.dashboard.to_decide, "flagged phrase")
        return (
            f"Software has read {assessed} for gender-biased language. Archivists have confirmed"
            f" {confirmed}, and have {queued} still to review. {self.work_left}"
        )

    @property
    def work_left(self) -> str:
        if not self.dashboard.to_decide:
            return "No flag is waiting in the queue."
        words = f"The review that is left will take about {self.dashboard.time_left}"
        if self.cost is None or self.costing.hourly_rate is None:
            return f"{words}."
        cost, rate = map(self.costing.format, (self.cost, self.costing.hourly_rate))
        return f"{words}, and cost about {cost} at {rate} an hour."

    @property
    def hours_chart(self) -> Chart | None:
        chart = self.dashboard.charts.get("hours")
        return chart and self.costed(chart, chart.series[0])

    def costed(self, chart: Chart, hours: Series) -> Chart:
        """The chart with a column of costs, if there is a rate."""
        if (rate := self.costing.hourly_rate) is None:
            return chart
        costs = [round(hours.number(row) * float(rate), 2) for row in range(len(chart.labels))]
        column = Series(f"Cost{self.costing.unit}", costs, places=2, drawn=False)
        return replace(chart, series=[*chart.series, column])

    @property
    def scope_table(self) -> Chart:
        counts = self.scope.counts
        return _figures(
            "What this report covers",
            {
                "Fonds": self.fonds_count,
                "Units of description": counts[UNITS],
                "Descriptions assessed": counts[ASSESSED],
                "Descriptions not assessed": counts.total(ALL_NOT_ASSESSED),
            },
        )

    @property
    def done_table(self) -> Chart:
        counts = self.scope.counts
        return _figures(
            "Decisions and changes so far",
            {
                "Flags decided": self.dashboard.decided,
                "Of those, confirmed flags": counts.flags(Standing.CONFIRMED),
                "Of those, not an issue": counts.flags(Standing.DISMISSED),
                **{name: counts[Family.CHANGED.of(how)] for how, name in CHANGES.items()},
                **self.research,
            },
        )


def report_on(fonds: Fonds | None, costing: Costing) -> Report:
    scope = scope_of(fonds, outside=True)
    record = model_record.local_record(scope)
    method = [*METHOD, f"The classifier’s version is {active_version()}."]
    limits = list(LIMITS)
    if expected := model_record.expectations():
        limits += [f"Tested on collections that it had never seen. {' '.join(expected)}"]
    if record["decided"]:
        limits += [
            f"Here, archivists upheld {record['correct']:,} of the {record['decided']:,} classifier"
            " flags that they decided. Flags of high priority are reviewed first, so the share"
            " among the rest may be lower."
        ]
    return Report(
        made_on=timezone.localdate(),
        dashboard=dashboard_of(scope, team_pace(costing.minutes)),
        costing=costing,
        warning=counting_warning(),
        fonds_count=1 if fonds else scope.ranked("to_review").count(),
        examples=examples_of(scope),
        research={} if fonds else _research(),
        audits=[] if fonds else list(Audit.latest_of_each_kind().values()),
        statement=statements([scope])[0] if fonds and not scope.hidden else "",
        method=method,
        limits=limits,
    )


def _research() -> dict[str, int]:
    named = Person.objects.filter(merged_into=None, outcome=ResearchOutcome.NAMED).count()
    return {"People whose names were found by research": named} if named else {}


def _figures(title: str, figures: dict[str, int]) -> Chart:
    return Chart(title, list(figures), [Series("Number", list(figures.values()))], "table", "What")
