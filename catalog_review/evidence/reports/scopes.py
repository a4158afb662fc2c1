"""The scope of a dashboard: the catalogue, a fonds, or a unit and all below it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.text import Truncator

from catalog_review.catalog.models import Fonds, Unit
from catalog_review.catalog.paths import ids_in, subtree_range
from catalog_review.core.database import batched
from catalog_review.evidence.reports.counts.measures import (
    ANY,
    LISTED_TERM,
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
from catalog_review.evidence.reports.models import Contribution, Rollup
from catalog_review.flagging.analysis.models import Origin, Status
from catalog_review.flagging.review.filters import queue_url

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
    def hidden(self) -> bool:
        if isinstance(self.subject, Fonds):
            return self.subject.hidden or not self.counts[PUBLIC]
        return bool(self.subject and (self.subject.internal or self.subject.draft))

    @cached_property
    def name(self) -> str:
        if self.subject is None:
            return "The whole catalogue"
        if self.outside and self.hidden:
            return NOT_PUBLIC
        title, code = str(self.subject), self.subject.reference_code
        short = Truncator(title).chars(LONGEST_NAME) if len(title) > LONGEST_NAME else title
        return f"{short} ({code})" if code and code != title else short

    @property
    def part(self) -> str:
        """What the scopes directly below are called."""
        return "part" if self.subject else "fonds"

    @cached_property
    def url(self) -> str:
        for level, pk in self.parameters.items():
            return reverse(f"reports:{level}", args=[pk])
        return reverse("reports:index")

    @property
    def above(self) -> list["Scope"]:
        """From the catalogue down, without their counts."""
        subjects: list[Fonds | Unit | None] = [None] if self.subject else []
        if isinstance(unit := self.subject, Unit):
            whole = unit.fonds.unit_id
            subjects += [unit.fonds, *(each for each in unit.ancestors() if each.pk != whole)]
        return [Scope(Counts(), subject) for subject in subjects]

    def within(self) -> Q:
        """For a model with a `unit`."""
        if isinstance(self.subject, Unit):
            return Q(unit__path__range=subtree_range(self.subject.path))
        return Q(unit__fonds=self.subject) if self.subject else Q()

    def link(self, measure: Measure) -> str:
        """The address of a figure's descriptions: the queue, if it can show just those."""
        if filters := self._queue_filters(measure):
            return queue_url(
                **self.parameters, **{"status": "pending", "priority": "all", **filters}
            )
        return f"{self.url}descriptions/?{urlencode({'measure': str(measure)})}"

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
                return None if self.counts.flags(Standing.RAISED) else {"status": "pending"}
            case [Family.FLAG, Standing.MACHINE, code]:
                return {"origin": Origin.TERM} if code == LISTED_TERM else {**model, "code": code}
            case [Family.KIND, Standing.MACHINE, kind] if kind != NO_KIND:
                return {**model, "kind": kind}
            case [Family.FIELD, Standing.MACHINE, element]:
                return {**model, "element": element}
            case [Family.PERIOD, Standing.MACHINE, decade] if decade == UNDATED:
                return {**model, "undated": "on"}
            case [Family.PERIOD, Standing.MACHINE, decade]:
                return {**model, "written_from": decade, "written_to": str(int(decade) + 9)}
            case [Family.PHRASE, Standing.MACHINE, code, phrase]:
                same_code = self._queue_filters(Family.FLAG.of(Standing.MACHINE, code)) or {}
                return {**same_code, "phrase": phrase}
        return None

    def ranked(self, ranking: str) -> QuerySet[Rollup]:
        """The rollups of its parts, highest first. The unit for a whole fonds is not a part."""
        whole = self.subject.unit_id if isinstance(self.subject, Fonds) else None
        return Rollup.objects.filter(above=whole or self.key).order_by(f"-{ranking}", "-scope")

    def parts(self, rollups: Sequence[Rollup]) -> list["Scope"]:
        model = Unit if self.subject else Fonds
        subjects = {
            subject.pk: subject
            for ids in batched({abs(rollup.scope) for rollup in rollups}, 5000)
            for subject in model.objects.filter(pk__in=ids)
        }
        return [
            Scope(Counts.parse(rollup.counts), subjects[abs(rollup.scope)], self.outside)
            for rollup in rollups
        ]


def scope_of(subject: Fonds | Unit | None = None, *, outside: bool = False) -> Scope:
    scope = Scope(Counts(), subject, outside)
    if counts := Rollup.objects.filter(scope=scope.key).values_list("counts", flat=True).first():
        scope.counts = Counts.parse(counts)
    elif isinstance(subject, Unit) and (own := Contribution.objects.filter(unit=subject).first()):
        scope.counts, scope.leaf = Counts.parse(json.loads(own.counts)), True
    return scope
