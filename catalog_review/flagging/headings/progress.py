"""The changes of heading that a report can show."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.db.models import F, OuterRef, Q, QuerySet, Subquery

from catalog_review.catalog.models import Fonds, Revision
from catalog_review.catalog.visibility import not_withheld, public_units, unrestricted
from catalog_review.core.formats.headings import entries_in, key_of


@dataclass(frozen=True)
class ChangedHeading:
    # No old wording is a heading that was added, and no new wording one that was removed.
    old: str
    new: str
    descriptions: int


def changed_headings(
    start: datetime | None = None,
    end: datetime | None = None,
    fonds: QuerySet[Fonds] | Collection[Fonds | int] | None = None,
) -> list[ChangedHeading]:
    """Public access points whose present wording a person gave them from `start` until `end`."""
    inherited = Revision.objects.filter(field=OuterRef("field"), author=None).order_by("-sequence")
    standing = Revision.objects.filter(
        Q(field__withdrawn=False) | Q(text=""),
        public_units("field__unit__"),
        not_withheld("pk"),
        author__isnull=False,
        field__element="subject",
        field__internal=False,
        field__current=F("pk"),
    )
    for lookup, value in (
        ("recorded_at__gte", start),
        ("recorded_at__lt", end),
        ("field__unit__fonds__in", fonds),
    ):
        standing = standing if value is None else standing.filter(**{lookup: value})
    rows = standing.annotate(
        old_id=Subquery(inherited.values("pk")[:1]), old=Subquery(inherited.values("text")[:1])
    ).filter(not_withheld("old_id"), unrestricted("old_id"))
    alike = defaultdict(list)
    for old, new in rows.order_by("pk").values_list("old", "text"):
        for was, now in _differences(old or "", new):
            alike[key_of(was), key_of(now)].append((was, now))
    changed = [ChangedHeading(*pairs[0], len(pairs)) for pairs in alike.values()]
    return sorted(changed, key=lambda one: (-one.descriptions, one.old, one.new))


def _differences(old: str, new: str) -> list[tuple[str, str]]:
    """A field may hold several headings. Those that went and came pair up if as many."""
    before, after = ([text[a:b] for a, b in entries_in(text)] for text in (old, new))
    gone, come = [h for h in before if h not in after], [h for h in after if h not in before]
    if len(gone) == len(come):
        return list(zip(gone, come, strict=True))
    return [(heading, "") for heading in gone] + [("", heading) for heading in come]
