"""The descriptions behind a number, found by counting their units again."""

import json
from collections import defaultdict
from dataclasses import dataclass

from catalog_review.accounts.models import User
from catalog_review.analysis.flags import visible_flags
from catalog_review.analysis.models import Flag
from catalog_review.catalog.models import Field, Unit
from catalog_review.reports.counts.marks import Place, marks_of
from catalog_review.reports.counts.measures import OPEN_ENDS, falls_under
from catalog_review.reports.excerpts import Excerpt, excerpt
from catalog_review.reports.models import Contribution
from catalog_review.reports.scopes import Scope

UNITS_PER_PAGE = 50
QUOTES_PER_FIELD = 5


@dataclass
class Description:
    field: Field
    # Each with its flag, if it is of a flag.
    quotes: list[tuple[Excerpt, Flag | None]]
    restricted: int = 0
    more: int = 0


@dataclass(frozen=True)
class Listing:
    units: list[tuple[Unit, list[Description]]]
    # The unit after which the next page starts, if there is one.
    after: int | None


def descriptions_behind(scope: Scope, wanted: str, user: User, after: int = 0) -> Listing:
    quoted = json.dumps(wanted)
    stored = Contribution.objects.filter(
        scope.within(),
        unit__gt=after,
        counts__contains=quoted[:-1] if wanted.endswith(OPEN_ENDS) else quoted,
    )
    ids = list(stored.order_by("unit").values_list("unit", flat=True)[: UNITS_PER_PAGE + 1])
    found: dict[int, dict[int, list[int | Place | None]]] = {}
    for unit_id, measure, field_id, detail in marks_of(ids[:UNITS_PER_PAGE]):
        if falls_under(measure, wanted):
            in_unit = found.setdefault(unit_id, defaultdict(list))
            if field_id:
                in_unit[field_id].append(detail)

    details = {field_id: marks for unit in found.values() for field_id, marks in unit.items()}
    fields = Field.objects.select_related("current").in_bulk(details)
    flag_ids = [mark for marks in details.values() for mark in marks if isinstance(mark, int)]
    flags = visible_flags(user).select_related("revision").in_bulk(flag_ids)
    units = Unit.objects.select_related("fonds").filter(pk__in=found).order_by("pk")
    return Listing(
        [
            (unit, [_description(fields[pk], details[pk], flags) for pk in sorted(found[unit.pk])])
            for unit in units
        ],
        ids[UNITS_PER_PAGE - 1] if len(ids) > UNITS_PER_PAGE else None,
    )


def _description(
    described: Field, marks: list[int | Place | None], flags: dict[int, Flag]
) -> Description:
    description = Description(described, [], more=max(len(marks) - QUOTES_PER_FIELD, 0))
    for mark in marks[:QUOTES_PER_FIELD]:
        if mark is None:
            description.quotes.append((excerpt(described.current.text, reach=240), None))
        elif isinstance(mark, tuple):
            description.quotes.append((excerpt(described.current.text, mark, 90), None))
        elif flag := flags.get(mark):
            description.quotes.append((excerpt(flag.revision.text, flag.places[0], 90), flag))
        else:
            description.restricted += 1
    return description
