"""The descriptions behind a number, found by counting their units again."""

from collections import defaultdict
from dataclasses import dataclass

from catalog_review.catalog.models import Field, Unit
from catalog_review.core.accounts.models import User
from catalog_review.core.text.excerpts import Excerpt, excerpt
from catalog_review.evidence.reports.counts.marks import Place, marks_of
from catalog_review.evidence.reports.counts.measures import falls_under
from catalog_review.evidence.reports.drill_down import units_counting
from catalog_review.evidence.reports.scopes import Scope
from catalog_review.flagging.analysis.flags import visible_flags
from catalog_review.flagging.analysis.models import Flag

QUOTES_PER_FIELD = 5


@dataclass
class CountedField:
    field: Field
    # Each with its flag, if it is of a flag.
    quotes: list[tuple[Excerpt, Flag | None]]
    restricted: int = 0
    more: int = 0


@dataclass(frozen=True)
class Listing:
    units: list[tuple[Unit, list[CountedField]]]
    after: int | None
    cut_short: bool


def descriptions_behind(scope: Scope, wanted: str, user: User, after: int = 0) -> Listing:
    ids, next_after, cut_short = units_counting(scope, wanted, after)
    found: dict[int, dict[int, list[int | Place | None]]] = {}
    for unit_id, measure, field_id, detail in marks_of(ids):
        if falls_under(measure, wanted):
            in_unit = found.setdefault(unit_id, defaultdict(list))
            if field_id:
                in_unit[field_id].append(detail)

    details = {field_id: marks for unit in found.values() for field_id, marks in unit.items()}
    fields = Field.objects.select_related("current").in_bulk(details)
    flag_ids = [mark for marks in details.values() for mark in marks if isinstance(mark, int)]
    flags = visible_flags(user).select_related("revision").in_bulk(flag_ids)
    units = Unit.objects.select_related("fonds").in_bulk(found)
    return Listing(
        [
            (units[at], [_description(fields[pk], details[pk], flags) for pk in sorted(found[at])])
            for at in ids
            if at in found
        ],
        next_after,
        cut_short,
    )


def _description(
    described: Field, marks: list[int | Place | None], flags: dict[int, Flag]
) -> CountedField:
    description = CountedField(described, [], more=max(len(marks) - QUOTES_PER_FIELD, 0))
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
