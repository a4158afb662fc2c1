"""Collections finished, people named and headings changed: how many, and the public ones."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Generic, NamedTuple, TypeVar

from django.db.models import Exists, OuterRef, Subquery
from django.db.models.functions import Coalesce

from catalog_review.catalog.models import Fonds, Unit
from catalog_review.catalog.visibility import public_units, public_versions
from catalog_review.catalog.words import words_of
from catalog_review.core.database import id_list
from catalog_review.evidence.reports.document.progress.coverage import Coverage
from catalog_review.evidence.reports.document.quoting import before_and_after
from catalog_review.flagging.headings.progress import ChangedHeading, changed_headings
from catalog_review.flagging.people.models import Mention, Person, Research, ResearchOutcome
from catalog_review.flagging.reading.models import SignOff

T = TypeVar("T")
# As many rows of each list as fit on the first page.
MOST_LISTED = 5
LONGEST_HEADING = 40


@dataclass(frozen=True)
class Listing(Generic[T]):
    total: int
    rows: list[T]

    @property
    def others(self) -> int:
        return self.total - len(self.rows)

    @property
    def has_unlistable(self) -> bool:
        """There is room for more, but the rest are not public."""
        return len(self.rows) < min(self.total, MOST_LISTED)


class Finished(NamedTuple):
    title: str
    signed_at: datetime


class Named(NamedTuple):
    was: str
    name: str


def collections_finished(coverage: Coverage) -> Listing[Finished]:
    """Those whose sign-off is in force, the largest first."""
    signed = SignOff.objects.filter(
        coverage.during("signed_at"),
        coverage.in_fonds("fonds"),
        reopened_at=None,
        fonds__withdrawn=False,
    )
    has_public_unit = Exists(Unit.objects.filter(public_units(), fonds=OuterRef("fonds")))
    public = signed.filter(has_public_unit, fonds__hidden=False).order_by(
        "-fonds__unit_count", "pk"
    )
    rows = public.values_list("fonds__title", "signed_at")[:MOST_LISTED]
    return Listing(signed.count(), [Finished(*row) for row in rows])


def people_named(coverage: Coverage) -> Listing[Named]:
    """Research is for staff, so a name is listed only once a public description has it."""
    namings = Research.objects.filter(person=OuterRef("pk"), outcome=ResearchOutcome.NAMED)
    first_named = Subquery(namings.order_by("pk").values("recorded_at")[:1])
    mentions = Mention.objects.filter(
        coverage.in_fonds("fonds"), coverage.on_topic("field__unit"), field__unit__withdrawn=False
    )
    people = (
        Person.objects.filter(outcome=ResearchOutcome.NAMED, merged_into=None)
        .alias(named_at=Coalesce(first_named, "research__recorded_at"))
        .filter(coverage.during("named_at"), Exists(mentions.filter(person=OuterRef("pk"))))
    )
    # As a subquery, PostgreSQL would read every mention in order to find theirs.
    ids = list(people.values_list("pk", flat=True))
    public = mentions.filter(public_versions("revision", "field__"), person__in=id_list(ids))
    rows = public.order_by("naming", "-person__mention_count", "pk").values_list(
        "person", "wording", "person__research__name", "field__current__text"
    )
    listed: dict[int, Named] = {}
    for person, wording, name, text in rows.iterator():
        if person not in listed and _has_name(text, name) and not _has_name(wording, name):
            listed[person] = Named(" ".join(wording.split()), name)
            if len(listed) == MOST_LISTED:
                break
    return Listing(len(ids), list(listed.values()))


def _has_name(text: str, name: str) -> bool:
    """As it is written, or with the surname first."""
    words, padded = words_of(name), f" {' '.join(words_of(text))} "
    return any(f" {' '.join(order)} " in padded for order in (words, words[-1:] + words[:-1]))


def headings_changed(coverage: Coverage) -> Listing[ChangedHeading]:
    place = coverage.in_fonds("pk")
    fonds = Fonds.objects.filter(place) if place else None
    changed = changed_headings(coverage.start, coverage.end, fonds)
    return Listing(len(changed), [_shortened(heading) for heading in changed[:MOST_LISTED]])


def _shortened(heading: ChangedHeading) -> ChangedHeading:
    """Cut at the end of its row, a long heading could lose the very part that changed."""
    if min(len(heading.old), len(heading.new)) <= LONGEST_HEADING:
        return heading
    old, new = before_and_after(heading.old, heading.new, LONGEST_HEADING // 3)
    return replace(heading, old=str(old), new=str(new))
