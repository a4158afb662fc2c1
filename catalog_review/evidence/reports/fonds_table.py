"""Filter, sort and fill the home page's table of collections, which dashboards also draw on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, TextChoices, Value, When
from django.db.models.functions import Coalesce, Lower, NullIf

from catalog_review.catalog.models import Fonds
from catalog_review.catalog.visibility import visible_fonds
from catalog_review.core.accounts.models import User
from catalog_review.evidence.reports.counts.measures import (
    ASSESSED,
    PUBLIC,
    UNITS,
    WAITING,
    Family,
)
from catalog_review.evidence.reports.counts.tallies import (
    ALL_TOPICS,
    DECIDED_FLAGS,
    QUEUED_FLAGS,
    Figures,
    Tally,
    stored_tallies,
    tallied,
)
from catalog_review.evidence.reports.models import Rollup
from catalog_review.flagging.analysis.models import Outcome
from catalog_review.flagging.projects.models import Project
from catalog_review.flagging.projects.scope import in_project_fonds, topics_in_view, view_parameters
from catalog_review.flagging.reading.models import SignOff
from catalog_review.flagging.review.filters import queue_url

MINE, NOBODY = "me", "nobody"


class State(TextChoices):
    NOT_STARTED = "not-started", "Not started"
    IN_PROGRESS = "in-progress", "In progress"
    SIGNED_OFF = "signed-off", "Signed off"


class Column(NamedTuple):
    heading: str
    # How it is sorted at the first click.
    descending: bool


COLUMNS = {
    "title": Column("Collection", False),
    "high": Column("High", True),
    "medium": Column("Medium", True),
    "progress": Column("Decided", True),
    "owner": Column("Owner", False),
    "state": Column("State", False),
}


@dataclass(frozen=True)
class Row:
    fonds: Fonds
    figures: Figures
    units: int
    # Why few flags may not mean few problems.
    caveat: str
    state: State
    # The query of its queue.
    parameters: dict[str, Any]

    @property
    def queue_url(self) -> str:
        return queue_url(**self.parameters, status="pending")

    @property
    def topics(self) -> list[tuple[str, Tally, str]]:
        """Those with flags in the queue, each with the address of these."""
        return [
            (topic, tally, queue_url(**self.parameters | {"topic": topic}, status="pending"))
            for topic, tally in self.figures.topics.items()
            if tally.queued
        ]


@dataclass(frozen=True)
class Collections:
    """Those that one person may see, with the flags that they may see."""

    user: User
    project: Project | None = None
    topic: str = ""

    @property
    def topics(self) -> list[str]:
        return topics_in_view(self.project, self.topic)

    @property
    def narrowing(self) -> dict[str, Any]:
        return view_parameters(self.project, self.topic)

    def all(self) -> QuerySet[Fonds]:
        fonds = visible_fonds(self.user)
        if self.project and self.topic and not covers(self.project, self.topic):
            return fonds.none()
        if self.project:
            fonds = fonds.filter(in_project_fonds(self.project, "pk"))
        return fonds.filter(self.having()) if self.topic else fonds

    def matching(self, name: str = "", owner: str = "", state: str = "") -> QuerySet[Fonds]:
        fonds = self.all()
        for word in name.split():
            fonds = fonds.filter(Q(title__icontains=word) | Q(reference_code__icontains=word))
        if owner:
            reviewer: Any = {MINE: self.user.pk, NOBODY: None}.get(owner, owner)
            fonds = fonds.filter(assignment__reviewer=reviewer)
        return fonds.filter(self.in_state(State(state)), withdrawn=False) if state else fonds

    def having(self, *conditions: Q) -> Q:
        """Fonds with a tally that meets the conditions."""
        tallies = stored_tallies(self.topics or [ALL_TOPICS], public=self._is_public)
        return Q(Exists(tallies.filter(*conditions, scope=-OuterRef("pk"))))

    def in_state(self, state: State) -> Q:
        signed = Q(pk__in=SignOff.objects.filter(reopened_at=None).values("fonds"))
        if state is State.SIGNED_OFF:
            return signed
        touched = self.having(Q(touched__gt=0))
        return ~signed & (touched if state is State.IN_PROGRESS else ~touched)

    def sorted_ids(self, fonds: QuerySet[Fonds], column: str, descending: bool) -> QuerySet:
        keys = [
            key.desc(nulls_last=True) if descending else key.asc(nulls_last=True)
            for key in self._sort_keys(column)
        ]
        return fonds.order_by("withdrawn", *keys, Lower("title"), "pk").values_list("pk", flat=True)

    def _sort_keys(self, column: str) -> list[Any]:
        def total(figure: Any) -> Any:
            return tallied(figure, -OuterRef("pk"), self.topics, public=self._is_public)

        match column:
            case "high" | "medium":
                return [total(F(column)), total(QUEUED_FLAGS)]
            case "progress":
                return [total(DECIDED_FLAGS) * 1.0 / NullIf(total(DECIDED_FLAGS + QUEUED_FLAGS), 0)]
            case "owner":
                name, username = (
                    F(f"assignment__reviewer__{part}") for part in ("name", "username")
                )
                return [Lower(Coalesce(NullIf(name, Value("")), username))]
            case "state":
                later = (State.SIGNED_OFF, State.IN_PROGRESS)
                places = [When(self.in_state(s), then=list(State).index(s)) for s in later]
                return [Case(*places, default=0)]
        return [Lower("title")]

    def rows(self, ids: Sequence[int]) -> list[Row]:
        scopes = [-pk for pk in ids]
        found = Fonds.objects.select_related("unit", "assignment__reviewer").annotate(
            is_signed_off=self.in_state(State.SIGNED_OFF)
        )
        by_id = found.in_bulk(ids)
        counts = dict(Rollup.objects.filter(scope__in=scopes).values_list("scope", "counts"))
        tallies: dict[int, dict[str, Tally]] = defaultdict(dict)
        stored = stored_tallies(self.topics, public=self._is_public).filter(scope__in=scopes)
        for scope, topic, *figures in stored.values_list("scope", "topic", *Tally._fields):
            tallies[scope][topic] = Tally(*figures)
        return [
            self._row(by_id[pk], Figures.from_tallies(tallies[-pk]), counts.get(-pk, {}))
            for pk in ids
            if pk in by_id
        ]

    def _row(self, fonds: Any, figures: Figures, counts: dict[str, int]) -> Row:
        state = State.IN_PROGRESS if figures.total.touched else State.NOT_STARTED
        return Row(
            fonds,
            figures,
            counts.get(str(PUBLIC if self._is_public else UNITS), 0),
            "" if fonds.withdrawn or self._is_public else _caveat(counts),
            State.SIGNED_OFF if fonds.is_signed_off else state,
            {**self.narrowing, "fonds": fonds.pk},
        )

    @property
    def _is_public(self) -> bool:
        return not self.user.is_archivist


def covers(project: Project, topic: str) -> bool:
    return not project.topics or topic in project.topics


def _caveat(counts: dict[str, int]) -> str:
    if not counts or str(Family.NOT_ASSESSED.of(WAITING)) in counts:
        return "Still being checked"
    foreign = counts.get(str(Family.NOT_ASSESSED.of(Outcome.OTHER_LANGUAGE)), 0)
    return "Mostly not in English" if foreign > counts.get(str(ASSESSED), 0) else ""
