"""Full-text search. Matches are ordered a window at a time, so size does not slow it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from catalog_review.catalog.models import SearchEntry, Unit
from catalog_review.catalog.ranking import Hit, Query, ordered
from catalog_review.catalog.search_index import IndexMatch, first_matches
from catalog_review.core.accounts.models import User

Scope = SearchEntry.Scope

WINDOW = 1000
GROUPINGS = {
    "fonds": "Collection",
    "language": "Language of material",
    "century": "Century",
    "level": "Level of description",
}
_GROUP_OF: dict[str, Callable[[Any], object]] = {
    "fonds": lambda unit: unit.fonds_id,
    "language": lambda unit: unit.material_languages[:1],
    "century": lambda unit: unit.year_from and unit.year_from // 100,
    "level": lambda unit: unit.level,
}


@dataclass(frozen=True)
class Results:
    """A hit's id is its unit's. It has a year and a group only if the ordering needs either."""

    hits: list[Hit]
    only_in_earlier_wording: set[int]
    # Pass it as `after` to search the matches beyond this window.
    next_window: int | None


def search(
    user: User | None,
    query: Query,
    ordering: str = "relevance",
    grouping: str = "fonds",
    fonds_id: int | None = None,
    after: int = 0,
) -> Results:
    """With no user, search what is public."""
    if not query.terms:
        return Results([], set(), None)
    scope = Scope.EARLIER_WORDING if user and user.is_archivist else Scope.PUBLIC
    matches = first_matches(query, scope.value, fonds_id, after, WINDOW + 1)
    widest_first = sorted(matches[:WINDOW], key=attrgetter("scope"))[::-1]
    narrowest = {match.unit_id: match for match in widest_first}.values()
    if ordering in ("date", "balanced"):
        hits = _with_year_and_group(narrowest, grouping)
    else:
        hits = [Hit(match.unit_id, match.title, match.words) for match in narrowest]
    earlier = Scope.EARLIER_WORDING.value
    return Results(
        ordered(hits, query, ordering),
        {match.unit_id for match in narrowest if match.scope == earlier},
        matches[WINDOW - 1].id if len(matches) > WINDOW else None,
    )


def _with_year_and_group(matches: Iterable[IndexMatch], grouping: str) -> list[Hit]:
    by_unit, group_of = {match.unit_id: match for match in matches}, _GROUP_OF[grouping]
    units = Unit.objects.filter(pk__in=by_unit).values_list(
        "id", "title", "fonds_id", "year_from", "level", "material_languages", named=True
    )
    return [
        Hit(unit.id, unit.title, by_unit[unit.id].words, unit.year_from, str(group_of(unit)))
        for unit in units
    ]
