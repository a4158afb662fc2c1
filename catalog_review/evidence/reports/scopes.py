"""The scope of a dashboard: the catalogue, a project, a fonds, or a unit and all below it."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.db.models import F, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils.text import Truncator

from catalog_review.catalog.models import Fonds, Unit
from catalog_review.catalog.paths import ids_in, subtree_range
from catalog_review.core.database import batched
from catalog_review.evidence.reports.counts.measures import (
    ANY,
    NO_KIND,
    PUBLIC,
    UNDATED,
    UNITS,
    Counts,
    Family,
    Measure,
    Standing,
)
from catalog_review.evidence.reports.counts.rollups import CATALOGUE
from catalog_review.evidence.reports.counts.tallies import QUEUED_FLAGS, Figures, tallied
from catalog_review.evidence.reports.models import Contribution, Rollup
from catalog_review.flagging.analysis.models import Origin, Status
from catalog_review.flagging.projects.models import Project
from catalog_review.flagging.projects.scope import topics_in_view, view_parameters
from catalog_review.flagging.review.filters import queue_url
from classifiers.topics import GENDER, TERM_PREFIX

LONGEST_NAME = 90
NOT_PUBLIC = "Material whose description is not public"


@dataclass
class Scope:
    counts: Counts
    subject: Fonds | Unit | None = None
    # For readers outside the archive, who must see no internal, draft or restricted text.
    outside: bool = False
    # It has no rollup: its counts are its contribution, phrases and all.
    leaf: bool = False
    # It narrows the flags to its topics and, where there is no subject, the catalogue to its fonds.
    project: Project | None = None
    # It narrows the flags further.
    topic: str = ""

    @property
    def topics(self) -> list[str]:
        """Empty for all."""
        return topics_in_view(self.project, self.topic)

    @property
    def covers_gender(self) -> bool:
        return not self.topics or GENDER in self.topics

    @cached_property
    def fonds_ids(self) -> list[int] | None:
        """Those of a project that has only some."""
        if self.subject or not self.project or self.project.has_every_fonds:
            return None
        return list(self.project.fonds.values_list("pk", flat=True))

    @property
    def summed(self) -> list[int]:
        """Rollup.scope of the rollups whose sum it is."""
        return [self.key] if self.fonds_ids is None else [-pk for pk in self.fonds_ids]

    @cached_property
    def figures(self) -> Figures:
        return Figures.of(self.counts)

    @property
    def keys(self) -> tuple[int, ...]:
        """Rollup.scope of the catalogue, and of each scope down to this one."""
        if isinstance(self.subject, Unit):
            return CATALOGUE, -self.subject.fonds_id, *ids_in(self.subject.path)
        return (CATALOGUE, -self.subject.pk) if self.subject else (CATALOGUE,)

    @property
    def key(self) -> int:
        return self.keys[-1]

    @property
    def empty(self) -> bool:
        return not self.counts[UNITS]

    @property
    def parameters(self) -> dict[str, int]:
        if self.subject is None:
            return {}
        return {"unit" if isinstance(self.subject, Unit) else "fonds": self.subject.pk}

    @property
    def narrowing(self) -> dict[str, int | str]:
        return view_parameters(self.project, self.topic)

    @property
    def hidden(self) -> bool:
        if isinstance(self.subject, Fonds):
            return self.subject.hidden or not self.counts[PUBLIC]
        return bool(self.subject and (self.subject.internal or self.subject.draft))

    @cached_property
    def name(self) -> str:
        if self.subject is None:
            return self.project.name if self.project else "The whole catalogue"
        if self.outside and self.hidden:
            return NOT_PUBLIC
        title, code = str(self.subject), self.subject.reference_code
        short = Truncator(title).chars(LONGEST_NAME) if len(title) > LONGEST_NAME else title
        return f"{short} ({code})" if code and code != title else short

    @property
    def part(self) -> str:
        """What the scopes directly below are called."""
        return "part" if self.subject else "collection"

    @cached_property
    def path(self) -> str:
        for level, pk in self.parameters.items():
            return reverse(f"reports:{level}", args=[pk])
        return reverse("reports:index")

    @property
    def url(self) -> str:
        return self.address()

    def address(self, page: str = "", **parameters: str) -> str:
        """Of its dashboard, or of a page below that."""
        return f"{self.path}{page}?{urlencode(self.narrowing | parameters)}".removesuffix("?")

    @property
    def above(self) -> list["Scope"]:
        """From the catalogue down, without their counts."""
        subjects: list[Fonds | Unit | None] = [None] if self.subject else []
        if isinstance(unit := self.subject, Unit):
            whole = unit.fonds.unit_id
            subjects += [unit.fonds, *(each for each in unit.ancestors() if each.pk != whole)]
        wider = [replace(self, counts=Counts(), subject=subject) for subject in subjects]
        return [Scope(Counts()), *wider] if self.project else wider

    def within(self) -> Q:
        """For a model with a `unit`. It says nothing of topics."""
        if isinstance(self.subject, Unit):
            return Q(unit__path__range=subtree_range(self.subject.path))
        if self.fonds_ids is not None:
            return Q(unit__fonds__in=self.fonds_ids)
        return Q(unit__fonds=self.subject) if self.subject else Q()

    def link(self, measure: Measure) -> str:
        """The address of a figure's descriptions: the queue, if it can show just those."""
        if (filters := self._queue_filters(measure)) is None:
            return self.address("descriptions/", measure=str(measure))
        asked = {"status": "pending", "priority": "all", **self.narrowing, **filters}
        topic = {"topic": measure.topics[0]} if measure.topics else {}
        return queue_url(**self.parameters, **asked | topic)

    def _queue_filters(self, measure: Measure) -> dict[str, str] | None:
        model: dict[str, str] = {"origin": Origin.MODEL}
        match measure.family, *measure.parts:
            case [Family.TO_DECIDE]:
                return {"priority": "queued"}
            case [Family.PRIORITY, priority]:
                return {"priority": priority}
            case [Family.STATUS, Status.OPEN]:
                return {"status": Status.OPEN}
            case [Family.FLAG, Standing.MACHINE, code] if code == ANY:
                return self._unless_raised()
            case [Family.FLAG, Standing.MACHINE, code]:
                return {"code": code} if code.startswith(TERM_PREFIX) else {**model, "code": code}
            case [Family.KIND, Standing.MACHINE, kind] if kind != NO_KIND:
                return {**model, "kind": kind}
            case [Family.FIELD, Standing.MACHINE, element]:
                return self._unless_raised(element=element)
            case [Family.PERIOD, Standing.MACHINE, decade] if decade == UNDATED:
                return self._unless_raised(undated="on")
            case [Family.PERIOD, Standing.MACHINE, decade]:
                return self._unless_raised(written_from=decade, written_to=str(int(decade) + 9))
            case [Family.PHRASE, Standing.MACHINE, code, phrase]:
                same_code = self._queue_filters(Family.FLAG.of(Standing.MACHINE, code)) or {}
                return {**same_code, "phrase": phrase}
        return None

    def _unless_raised(self, **filters: str) -> dict[str, str] | None:
        """The queue cannot leave out reviewers' own flags and keep both other origins."""
        return None if self._has_raised else filters

    @cached_property
    def _has_raised(self) -> bool:
        return bool(self.counts.flags(Standing.RAISED))

    def ranked(self, ranking: str) -> QuerySet[Any]:
        """The rollups of its parts, highest `rank` first. A whole fonds' unit is not a part.

        The ranking is one of RANKINGS, or "queued" for flags of high and medium priority.
        """
        whole = self.subject.unit_id if isinstance(self.subject, Fonds) else None
        rollups = Rollup.objects.filter(above=whole or self.key)
        if self.fonds_ids is not None:
            rollups = rollups.filter(scope__in=self.summed)
        if ranking == "queued" or (ranking == "to_review" and self.topics):
            figure = QUEUED_FLAGS if ranking == "queued" else F("phrases")
            rollups = rollups.annotate(rank=tallied(figure, OuterRef("scope"), self.topics))
        else:
            rollups = rollups.annotate(rank=F(ranking))
        return rollups.order_by("-rank", "-scope")

    def parts(self, rollups: Sequence[Rollup]) -> list["Scope"]:
        model = Unit if self.subject else Fonds
        subjects = {
            subject.pk: subject
            for ids in batched({abs(rollup.scope) for rollup in rollups}, 5000)
            for subject in model.objects.filter(pk__in=ids)
        }
        return [
            replace(self, counts=self.read(rollup.counts), subject=subjects[abs(rollup.scope)])
            for rollup in rollups
        ]

    def read(self, stored: Mapping[str, int]) -> Counts:
        counts = Counts.parse(stored)
        return counts.about(self.topics) if self.topics else counts


def scope_of(
    subject: Fonds | Unit | None = None,
    *,
    project: Project | None = None,
    topic: str = "",
    outside: bool = False,
) -> Scope:
    scope = Scope(Counts(), subject, outside, project=project, topic=topic)
    stored: Counter[str] = Counter()
    for counts in Rollup.objects.filter(scope__in=scope.summed).values_list("counts", flat=True):
        stored.update(counts)
    own = Contribution.objects.filter(unit=scope.key)
    if isinstance(subject, Unit) and not stored and own:
        stored, scope.leaf = json.loads(own[0].counts), True
    scope.counts = scope.read(stored)
    return scope
