"""Refresh a unit's denormalised title, fonds title and search entries."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Protocol

from django.db.models import Case, F, Q, TextField, Value, When

from catalog_review.catalog.models import Field, Fonds, Revision, SearchEntry, Unit
from catalog_review.catalog.visibility import not_withheld
from catalog_review.catalog.words import words_of
from catalog_review.core.database import batched, insert_rows
from catalog_review.core.formats.records import FieldRecord
from catalog_review.core.jobs.models import Job
from catalog_review.core.jobs.queue import announce
from catalog_review.core.jobs.registry import Event

Scope = SearchEntry.Scope
IndexRow = tuple[int, int, str, str]
_SCOPES = Scope.PUBLIC.value, Scope.STAFF.value, Scope.EARLIER_WORDING.value

# PostgreSQL refuses a vector past 1 MB, so the entry of a huge unit is split.
LONGEST_ENTRY = 200_000
# Stands between fields, so that a phrase cannot match across two.
FIELD_BREAK = " | "


class IndexedUnit(Protocol):
    reference_code: str
    dates: str
    internal: bool
    draft: bool


def units_changed(unit_ids: Iterable[int], parent: Job | None = None) -> None:
    """Call in the transaction that changed these units or their fields."""
    ids = sorted(set(unit_ids))
    for batch in batched(ids, 500):
        _refresh(batch)
    announce(Event.TEXT_CHANGED, ids, parent)


def public_title(fields: Iterable[FieldRecord]) -> str:
    titles = (field.text for field in fields if field.element == "title" and not field.internal)
    return next(titles, "")


def search_entries(
    unit_id: int, unit: IndexedUnit, fields: Sequence[FieldRecord], earlier: Sequence[str] = ()
) -> list[IndexRow]:
    public: list[str] = []
    for_staff: list[str] = []
    own = for_staff if unit.internal or unit.draft else public
    own += unit.reference_code, unit.dates
    for field in fields:
        (for_staff if field.internal else own).append(field.text)

    entries: list[IndexRow] = []
    parts: list[str] = []
    title = public_title(fields)
    for scope, added in zip(_SCOPES, (public, for_staff, earlier), strict=True):
        before = len(parts)
        parts += filter(None, map(" ".join, map(words_of, filter(None, added))))
        if len(parts) > before:
            pieces = _pieces(FIELD_BREAK.join(parts))
            entries += [(unit_id, scope, title, piece) for piece in pieces]
    return entries


def store_entries(entries: Sequence[IndexRow]) -> None:
    insert_rows(SearchEntry, ("unit", "scope", "title", "words"), entries)


def mirror_top_units(unit_ids: Iterable[int]) -> None:
    for fonds in Fonds.objects.filter(unit__in=unit_ids).select_related("unit"):
        if unit := fonds.unit:
            Fonds.objects.filter(pk=fonds.pk).update(
                title=Case(
                    When(is_renamed=False, then=Value(str(unit))),
                    default="title",
                    output_field=TextField(),
                ),
                reference_code=unit.reference_code,
                hidden=unit.internal or unit.draft,
                withdrawn=unit.withdrawn,
            )


def _refresh(unit_ids: list[int]) -> None:
    # The lock makes two people who revise different fields of one unit index it in turn.
    units = list(Unit.objects.select_for_update(no_key=True).filter(pk__in=unit_ids).order_by("pk"))
    fields: dict[int, list[FieldRecord]] = defaultdict(list)
    current = Field.objects.filter(unit__in=unit_ids, withdrawn=False).annotate(
        for_staff=Q(internal=True) | ~not_withheld("current")
    )
    for unit_id, element, text, internal in current.order_by(
        F("occurrence").asc(nulls_last=True), "pk"
    ).values_list("unit", "element", "current__text", "for_staff"):
        fields[unit_id].append(FieldRecord(element, text, internal=internal))
    earlier: dict[int, list[str]] = defaultdict(list)
    past = Revision.objects.filter(field__unit__in=unit_ids, restriction=None)
    for unit_id, text in past.exclude(field__current=F("pk")).values_list("field__unit", "text"):
        earlier[unit_id].append(text)

    entries: list[IndexRow] = []
    for unit in units:
        if (title := public_title(fields[unit.pk])) != unit.title:
            Unit.objects.filter(pk=unit.pk).update(title=title)
        if not unit.withdrawn:
            entries += search_entries(unit.pk, unit, fields[unit.pk], earlier[unit.pk])
    SearchEntry.objects.filter(unit__in=unit_ids).delete()
    store_entries(entries)
    mirror_top_units(unit_ids)


def _pieces(words: str) -> list[str]:
    pieces, start = [], 0
    while len(words) - start > LONGEST_ENTRY:
        end = words.rindex(" ", start, start + LONGEST_ENTRY)
        pieces.append(words[start:end])
        start = end + 1
    return [*pieces, words[start:]]
