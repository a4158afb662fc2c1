"""Judge flags by the names that their fonds gives, and again when those change."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from catalog_review.catalog.models import Unit
from catalog_review.catalog.paths import ids_in
from catalog_review.core.database import batched, id_list, insert_rows, plain_rows, text_list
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
    own = NameKey.objects.filter(unit__in=id_list(unit_ids))
    stored = {KeyRow(*row): pk for pk, *row in own.values_list("pk", *KeyRow._fields)}
    insert_rows(NameKey, KeyRow._fields, sorted(rows - stored.keys()))
    changed = {row for row in rows ^ stored.keys() if row.is_given}
    wanting = _wanting({row[:2] for row in changed}, unit_ids)
    wanted = {key for _, key, _, _ in wanting} | {row.key for row in rows if not row.is_given}
    elsewhere = _given_elsewhere(unit_ids, wanted)
    for gone in batched((pk for row, pk in stored.items() if row not in rows), 5000):
        NameKey.objects.filter(pk__in=gone).delete()

    given_before, given = ({row[:2] for row in some if row.is_given} for some in (stored, rows))
    new_to_fonds = (given ^ given_before) - elsewhere
    affected = {
        unit_id
        for fonds_id, key, unit_id, path in wanting
        if (fonds_id, key) in new_to_fonds
        or any((fonds_id, key, True, above) in changed for above in ids_in(path))
    }
    enqueue_for_units("analysis.classify", affected, job)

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


def _given_elsewhere(unit_ids: Collection[int], keys: set[str]) -> set[tuple[int, str]]:
    """Of these keys, which the units have or had, those that other units of the fonds give."""
    others = NameKey.objects.filter(fonds=OuterRef("fonds"), key=OuterRef("key"), **_GIVEN)
    given = Exists(others.exclude(unit__in=id_list(unit_ids)))
    rows = NameKey.objects.filter(unit__in=id_list(unit_ids)).values_list("fonds", "key")
    return {
        row
        for some in batched(keys, 5000)
        for row in plain_rows(rows.filter(key__in=text_list(some)).filter(given))
    }


def _wanting(keys: set[tuple[int, str]], but: Collection[int]) -> list[tuple[int, str, int, str]]:
    """The fonds, key, unit and path of each other unit that wants one of these keys of a fonds."""
    waiting = NameKey.objects.filter(fonds__in={fonds_id for fonds_id, _ in keys}, **_WANTED)
    rows = waiting.exclude(unit__in=id_list(but)).values_list("fonds", "key", "unit", "unit__path")
    return [
        row
        for some in batched({key for _, key in keys}, 5000)
        for row in plain_rows(rows.filter(key__in=text_list(some)))
        if row[:2] in keys
    ]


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
