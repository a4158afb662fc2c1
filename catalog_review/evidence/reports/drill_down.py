"""Drill down from a dashboard figure to its units and their descriptions."""

from collections import defaultdict
from dataclasses import dataclass

from catalog_review.catalog.models import Field, Unit
from catalog_review.core.accounts.models import User
from catalog_review.core.text.excerpts import Excerpt, excerpt
from catalog_review.evidence.reports.counts.index import units_with
from catalog_review.evidence.reports.counts.measures import BY_TOPIC, Measure
from catalog_review.evidence.reports.counts.occurrences import Detail, occurrences_in
from catalog_review.evidence.reports.scopes import Scope
from catalog_review.flagging.analysis.flags import visible_flags
from catalog_review.flagging.analysis.models import Flag

UNITS_PER_PAGE = 50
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
    # The unit after which the next page starts, if there is one.
    after: int | None


def descriptions_behind(scope: Scope, wanted: Measure, user: User, after: int = 0) -> Listing:
    """The index gives one page of units, and counting those again gives their descriptions."""
    measures = [wanted]
    if scope.topics and wanted.family in BY_TOPIC and not wanted.topics:
        measures = [each for each in scope.counts if each.topics and wanted.includes(each.about())]
        measures = list({wanted.about(*each.topics) for each in measures})
    ids = [scope.key]
    if not scope.leaf:
        ids = units_with(measures, scope.keys, after, UNITS_PER_PAGE + 1, scope.fonds_ids)
    ids, more = ids[:UNITS_PER_PAGE], len(ids) > UNITS_PER_PAGE
    found: dict[int, dict[int, list[Detail]]] = {}
    for unit_id, measure, field_id, detail in occurrences_in(ids):
        if any(each.includes(measure) for each in measures):
            in_unit = found.setdefault(unit_id, defaultdict(list))
            if field_id:
                in_unit[field_id].append(detail)

    details = {field_id: own for unit in found.values() for field_id, own in unit.items()}
    fields = Field.objects.select_related("current").in_bulk(details)
    flag_ids = [detail for own in details.values() for detail in own if isinstance(detail, int)]
    flags = visible_flags(user).select_related("revision").in_bulk(flag_ids)
    units = Unit.objects.select_related("fonds").in_bulk(found)
    return Listing(
        [
            (units[at], [_description(fields[pk], details[pk], flags) for pk in sorted(found[at])])
            for at in ids
            if at in found
        ],
        ids[-1] if more else None,
    )


def _description(described: Field, details: list[Detail], flags: dict[int, Flag]) -> CountedField:
    description = CountedField(described, [], more=max(len(details) - QUOTES_PER_FIELD, 0))
    for detail in details[:QUOTES_PER_FIELD]:
        if detail is None:
            description.quotes.append((excerpt(described.current.text, reach=240), None))
        elif isinstance(detail, tuple):
            description.quotes.append((excerpt(described.current.text, detail, 90), None))
        elif flag := flags.get(detail):
            description.quotes.append((excerpt(flag.revision.text, flag.places[0], 90), flag))
        else:
            description.restricted += 1
    return description
