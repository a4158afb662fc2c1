"""All that a search finds, not one window of it: as a filter for other tables, and as a sheet."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, Q, Subquery, TextField, Value
from django.db.models.functions import Concat
from django.db.models.lookups import IsNull

from catalog_review.catalog.models import SearchEntry, Unit
from catalog_review.catalog.ranking import Query
from catalog_review.catalog.search_index import first_matches
from catalog_review.catalog.snippets import snippet
from catalog_review.catalog.visibility import public_fields, visible_fields
from catalog_review.core.accounts.models import User
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.core.formats.spreadsheet import Sheet

Scope = SearchEntry.Scope

# Up to here the index lists the units. More are so common that testing rows finds them soon.
MOST_LISTED = 5000
ENTRIES_PER_READ = 1000
COLUMNS = (
    *("fonds", "reference", "title", "dates", "level", "container"),
    *("field", "excerpt", "public", "unit", "address"),
)
_ORDER = list(ELEMENTS)


class Found(NamedTuple):
    """A unit, and the first of its descriptions that has any of the words. Notes come first."""

    unit: Unit
    field_id: int | None = None
    element: str = ""
    pieces: Sequence[tuple[str, bool]] = ()
    is_public: bool = True
    own_label: str = ""

    @property
    def label(self) -> str:
        return self.own_label or ELEMENTS.get(self.element, "")


def unit_matches(user: User, query: Query, column: str = "unit") -> Q:
    """`column` holds a unit's id. It agrees with the index, but tests one row at a time."""
    if not query.terms:
        return Q(**{column: 0})
    padded = Concat(Value(" "), "words", Value(" "), output_field=TextField())
    terms = [reduce(or_, (Q(padded__contains=form) for form in forms)) for forms in query.spaced]
    entries = SearchEntry.objects.filter(unit=OuterRef(column), scope__lte=_scope(user))
    # PostgreSQL would turn EXISTS into a join that reads every entry.
    first = Subquery(entries.alias(padded=padded).filter(*terms).values("pk")[:1])
    return Q(IsNull(first, False))


def listed_units(user: User, query: Query, fonds_id: int | None) -> list[int] | None:
    """The ids of the matching units, or None if there are very many."""
    found = first_matches(query, _scope(user), fonds_id, 0, MOST_LISTED + 1) if query.terms else []
    return None if len(found) > MOST_LISTED else list({match.unit_id for match in found})


def next_result(user: User, query: Query, fonds_id: int | None, after: int) -> int | None:
    """A description of the first matching unit whose id is above `after`, if there is one."""
    listed = listed_units(user, query, fonds_id)
    units = Unit.objects.filter(Q(fonds=fonds_id) if fonds_id else Q(), pk__gt=after)
    units = units.filter(unit_matches(user, query, "pk") if listed is None else Q(pk__in=listed))
    readable = visible_fields(user).filter(withdrawn=False)
    units = units.filter(Exists(readable.filter(unit=OuterRef("pk"))))
    for found in described(
        user, list(units.order_by("pk").values_list("pk", flat=True)[:1]), query
    ):
        # It may have been found by its code, its dates or its earlier wording.
        return found.field_id or readable.filter(unit=found.unit).earliest("pk").pk
    return None


def described(user: User, unit_ids: Sequence[int], query: Query) -> list[Found]:
    units = Unit.objects.annotate(fonds_title=F("fonds__title")).in_bulk(unit_ids)
    found = {pk: Found(units[pk]) for pk in unit_ids if pk in units}
    fields = visible_fields(user).filter(unit__in=list(found), withdrawn=False)
    columns = "id", "unit", "element", "occurrence", "current__text", "is_public", "own_label"
    rows = fields.annotate(is_public=public_fields()).values_list(*columns, named=True)
    for row in sorted(rows, key=_notes_first):
        if not found[row.unit].field_id and (pieces := snippet(row.current__text, query)):
            found[row.unit] = Found(
                units[row.unit], row.id, row.element, pieces, row.is_public, row.own_label
            )
    return list(found.values())


def results_sheet(user: User, query: Query, fonds_id: int | None, site: str) -> Sheet:
    """`site` is the address that a unit's own is added to."""
    rows = (
        _row(found, site)
        for unit_ids in _every_unit(user, query, fonds_id)
        for found in described(user, unit_ids, query)
    )
    return Sheet("Search results", COLUMNS, rows)


def _every_unit(user: User, query: Query, fonds_id: int | None) -> Iterator[list[int]]:
    after, seen = 0, set[int]()
    while query.terms and (
        matches := first_matches(query, _scope(user), fonds_id, after, ENTRIES_PER_READ)
    ):
        new = [pk for pk in dict.fromkeys(match.unit_id for match in matches) if pk not in seen]
        seen.update(new)
        after = matches[-1].id
        yield new


def _row(found: Found, site: str) -> list[Any]:
    unit: Any = found.unit
    return [
        *(unit.fonds_title, unit.reference_code, unit.title, unit.dates, unit.level),
        *(unit.container, found.label, "".join(text for text, _ in found.pieces)),
        "no" if unit.internal or unit.draft or not found.is_public else "yes",
        *(unit.pk, site + unit.get_absolute_url()),
    ]


def _scope(user: User) -> int:
    return (Scope.EARLIER_WORDING if user.is_archivist else Scope.PUBLIC).value


def _notes_first(field: Any) -> tuple[bool, int, bool, int]:
    place = _ORDER.index(field.element), field.occurrence is None, field.occurrence or 0
    return field.element == "title", *place
