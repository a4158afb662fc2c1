"""Which units add to a number. No index knows, so their counts are read a stretch at a time."""

import json
import time
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q

from catalog_review.catalog.models import Unit
from catalog_review.catalog.paths import subtree_range
from catalog_review.evidence.reports.counts.measures import OPEN_ENDS
from catalog_review.evidence.reports.models import Contribution
from catalog_review.evidence.reports.scopes import Scope

UNITS_PER_PAGE = 50
UNITS_PER_STRETCH = 25_000
LONGEST_SECONDS = 1.0


class Found(NamedTuple):
    unit_ids: list[int]
    # The unit after which the next page starts, if there is one.
    after: int | None
    # Time ran out before the page was full.
    cut_short: bool = False


def units_counting(scope: Scope, wanted: str, after: int) -> Found:
    quoted = json.dumps(wanted)
    counting = Contribution.objects.filter(
        unit=OuterRef("pk"), counts__contains=quoted[:-1] if wanted.endswith(OPEN_ENDS) else quoted
    )
    column, bounds = _index_range(scope)
    places = Unit.objects.order_by(column, "pk").values_list(column, "pk")
    start = places.filter(pk=after, **bounds).first() if after else None
    deadline = time.monotonic() + LONGEST_SECONDS
    ids: list[int] = []
    while True:
        # A bound is replaced and never added, as SQLite would seek by only one of two.
        rest = bounds | ({f"{column}__gte": start[0]} if start else {})
        ties = ~Q(**{column: start[0]}, pk__lte=start[1]) if start else Q()
        end = next(iter(places.filter(ties, **rest)[UNITS_PER_STRETCH - 1 :][:1]), None)
        if end:
            rest[f"{column}__lte"] = end[0]
            ties &= ~Q(**{column: end[0]}, pk__gt=end[1])
        matching = places.filter(ties, Exists(counting), **rest)
        ids += [pk for _, pk in matching[: UNITS_PER_PAGE + 1 - len(ids)]]
        if len(ids) > UNITS_PER_PAGE:
            return Found(ids[:-1], ids[-2])
        if not end:
            return Found(ids, None)
        if time.monotonic() >= deadline:
            return Found(ids, end[1], cut_short=True)
        start = end


def _index_range(scope: Scope) -> tuple[str, dict[str, Any]]:
    """The column in whose order an index holds the scope's units, and their range in it."""
    if isinstance(scope.subject, Unit):
        first, last = subtree_range(scope.subject.path)
        return "path", {"path__gte": first, "path__lte": last}
    return ("position", {"fonds": scope.subject}) if scope.subject else ("id", {})
