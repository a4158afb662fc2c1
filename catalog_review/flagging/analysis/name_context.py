"""Judge flags by the names that their fonds gives, and again when those change."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from catalog_review.catalog.models import Unit
from catalog_review.catalog.paths import ids_in
from catalog_review.core.database import batched, id_list, insert_rows
from catalog_review.core.jobs.models import Job
from catalog_review.core.jobs.queue import enqueue_for_units
from catalog_review.core.text.markup import places_in
from catalog_review.flagging.analysis.models import NameKey
from catalog_review.flagging.analysis.texts import FieldText
from classifiers import context
from classifiers.contract import Span

# SQLite finds no index for a bare boolean.
_GIVEN, _WANTED = {"is_given__in": [True]}, {"is_given__in": [False]}


class KeyRow(NamedTuple):
    fonds: int
    key: str
    is_given: bool
    unit: int


def keys_in(texts: Iterable[FieldText], spans: Mapping[int, Sequence[Span]]) -> set[KeyRow]:
    """What some units give and want. `texts` are all of theirs, and `spans` are by field id."""
    return {row for text in texts for row in _rows_of(text, spans.get(text.field_id, ()))}


def judged_in_context(
    unit_ids: Set[int],
    texts: Sequence[FieldText],
    spans: Mapping[int, Sequence[Span]],
    keys: Iterable[KeyRow],
    job: Job,
) -> dict[int, list[Span]]:
    """Takes and gives spans by field id. `keys` are from `keys_in`. Hold the lock on flags."""
    rows = {row for row in keys if row.unit in unit_ids}
    before, elsewhere = _replace(unit_ids, rows)
    given_before, given = ({row[:2] for row in own if row.is_given} for own in (before, rows))
    affected = {unit_id for _, _, unit_id, _ in _wanting((given ^ given_before) - elsewhere)}
    affected.update(_wanting_below(before ^ rows))
    enqueue_for_units("analysis.classify", affected.difference(unit_ids), job)

    in_fonds = defaultdict(set)
    for fonds_id, key in given | elsewhere:
        in_fonds[fonds_id].add(key)
    above = _given_above({row.unit for row in rows if not row.is_given})
    return {
        text.field_id: context.in_context(
            text.text,
            spans[text.field_id],
            above.get(text.unit_id, set()),
            in_fonds[text.fonds_id],
        )
        for text in texts
        if spans.get(text.field_id)
    }


def _rows_of(text: FieldText, spans: Sequence[Span]) -> Iterator[KeyRow]:
    is_access_point = text.element == "subject"
    if text.withdrawn or not (spans or text.markup or is_access_point):
        return
    given = context.keys_given(text.text, spans, places_in(text.markup), is_access_point)
    for is_given, keys in ((True, given), (False, context.keys_wanted(text.text, spans))):
        yield from (KeyRow(text.fonds_id, key, is_given, text.unit_id) for key in keys)


def _replace(
    unit_ids: Collection[int], rows: set[KeyRow]
) -> tuple[set[KeyRow], set[tuple[int, str]]]:
    """Returns the units' earlier rows, and those of their keys that other units give."""
    own = NameKey.objects.filter(unit__in=id_list(unit_ids))
    stored = {KeyRow(*row): pk for pk, *row in own.values_list("pk", *KeyRow._fields)}
    insert_rows(NameKey, KeyRow._fields, sorted(rows - stored.keys()))
    others = NameKey.objects.filter(fonds=OuterRef("fonds"), key=OuterRef("key"), **_GIVEN)
    elsewhere = set(
        own.filter(Exists(others.exclude(unit__in=id_list(unit_ids)))).values_list("fonds", "key")
    )
    for gone in batched((pk for row, pk in stored.items() if row not in rows), 5000):
        NameKey.objects.filter(pk__in=gone).delete()
    return set(stored), elsewhere


def _wanting(keys: set[tuple[int, str]]) -> Iterator[tuple[int, str, int, str]]:
    """The fonds, key, unit and path of each unit that wants one of these keys of a fonds."""
    waiting = NameKey.objects.filter(fonds__in={fonds_id for fonds_id, _ in keys}, **_WANTED)
    for some in batched({key for _, key in keys}, 5000):
        rows = waiting.filter(key__in=some).values_list("fonds", "key", "unit", "unit__path")
        yield from (row for row in rows if row[:2] in keys)


def _wanting_below(changed: set[KeyRow]) -> Iterator[int]:
    """The units that want a key which one of their ancestors has begun or ceased to give."""
    givers = {row.unit for row in changed if row.is_given}
    has_children = Exists(Unit.objects.filter(parent=OuterRef("pk")))
    parents = set(
        Unit.objects.filter(has_children, pk__in=id_list(givers)).values_list("pk", flat=True)
    )
    given = {row for row in changed if row.is_given and row.unit in parents}
    for fonds_id, key, unit_id, path in _wanting({row[:2] for row in given}):
        if any((fonds_id, key, True, above) in given for above in ids_in(path)):
            yield unit_id


def _given_above(unit_ids: set[int]) -> dict[int, set[str]]:
    """The keys that each unit or one of its ancestors gives."""
    paths = Unit.objects.filter(pk__in=id_list(unit_ids)).values_list("pk", "path")
    lineages = {pk: ids_in(path) for pk, path in paths}
    given = defaultdict(set)
    for some in batched(set().union(*lineages.values()), 5000):
        rows = NameKey.objects.filter(unit__in=id_list(some)).values_list("unit", "key", "is_given")
        for unit_id, key, is_given in rows:
            if is_given:
                given[unit_id].add(key)
    return {pk: set().union(*map(given.__getitem__, ids)) for pk, ids in lineages.items()}
