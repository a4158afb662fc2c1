"""Queries for the list of headings and for one heading's page."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, F, OuterRef, QuerySet, Subquery

from catalog_review.catalog.models import Unit
from catalog_review.catalog.words import words_of
from catalog_review.core.formats.headings import TYPES, Authority, key_of
from catalog_review.flagging.analysis.flags import places_of
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.headings.known import known_changes
from catalog_review.flagging.headings.models import Heading, Use
from catalog_review.flagging.headings.planning import headings_with
from catalog_review.flagging.headings.replacing import Replaced

MOST_WORDS = 10


@dataclass(frozen=True)
class Listed:
    heading: Heading
    # Those in the queue on one of its uses.
    flags: list[Flag]
    # What a known change makes of it.
    now: Replaced | None


def find_headings(words: str, unit: Unit | None) -> QuerySet[Heading]:
    found = Heading.objects.order_by("-flags", "words", "pk")
    for word in words_of(words)[:MOST_WORDS]:
        found = found.filter(words__contains=word)
    return used_in(found, unit)


def used_in(headings: QuerySet[Heading], unit: Unit | None) -> QuerySet[Heading]:
    if unit:
        return headings.filter(pk__in=Use.objects.filter(field__unit=unit).values("heading"))
    return headings


def headings_for_page(
    words: str, unit: Unit | None, most: int
) -> tuple[list[Heading], list[Heading], int]:
    """Those with exactly these words, the first of the longer ones, and how many those are."""
    whole = list(used_in(headings_with(words, longer=False), unit).order_by("-flags", "-uses"))
    found = used_in(headings_with(words), unit).exclude(pk__in=[one.pk for one in whole])
    # With a sum, SQLite cannot read the whole table in the order of an index, which is slow.
    return whole, list(found.order_by(0 - F("flags"), "words", "pk")[:most]), found.count()


def counts_by_type(headings: QuerySet[Heading]) -> dict[str, int]:
    counts = dict(headings.order_by().values_list("type").annotate(count=Count("*")))
    return {kind: counts[kind] for kind in TYPES if kind in counts}


def listed(headings: Iterable[Heading]) -> list[Listed]:
    headings, changes = list(headings), known_changes()
    first_use = Use.objects.filter(heading=OuterRef("pk")).order_by("-flags", "field")
    flagged = Heading.objects.filter(pk__in=[one.pk for one in headings if one.flags])
    fields = dict(flagged.values_list("pk", Subquery(first_use.values("field")[:1])))
    flags = defaultdict(list)
    for flag in Flag.objects.filter(field__in=fields.values()).order_by("pk"):
        if flag.current and flag.queued:
            flags[flag.field_id].append(flag)
    return [
        Listed(
            heading,
            [
                f
                for f in flags.get(fields.get(heading.pk, 0), ())
                if places_of(f.matched, str(heading))
            ],
            changes.apply(str(heading), Authority(heading.type)),
        )
        for heading in headings
    ]


def known_authority(words: str) -> tuple[str, str]:
    """The source and URI of a heading, if a known change gives them or the catalogue agrees."""
    key = key_of(words)
    changes = [one for one in known_changes().by_key.values() if key_of(one.new) == key]
    if best := max(reversed(changes), key=lambda one: bool(one.uri), default=None):
        return best.source, best.uri
    forms = [form for heading in headings_with(words, longer=False) for form in heading.forms]
    sources = {source for _, source, _, _ in forms if source}
    uris = {uri for _, _, uri, _ in forms if uri}
    if len(sources) > 1 or len(uris) > 1:
        return "", ""
    return next(iter(sources), ""), next(iter(uris), "")
