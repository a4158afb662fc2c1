"""Keeps the sums right by applying the difference between a unit's last count and its new one."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence

from django.db import transaction

from catalog_review.catalog.models import Unit
from catalog_review.catalog.paths import ids_in
from catalog_review.core.database import batched, insert_rows, lock
from catalog_review.evidence.reports.counts.marks import marks_of
from catalog_review.evidence.reports.counts.measures import FINDINGS, PHRASE_FAMILIES, Counts
from catalog_review.evidence.reports.models import RANKINGS, Contribution, PhraseCount, Rollup
from classifiers.codes import OMISSION, STEREOTYPE

CATALOGUE = 0
# One flag in a fonds of two descriptions would otherwise top every table of rates.
FEWEST_FOR_A_RATE = 20

Scopes = tuple[int, ...]
Changes = dict[int, Counter[str]]

_encode = json.JSONEncoder(separators=(",", ":"), sort_keys=True).encode


@transaction.atomic
def count_units(unit_ids: Sequence[int]) -> None:
    """Safe to repeat and to run in any order, because it reads and writes under one lock."""
    lock("rollups")
    scopes, before = _scopes_and_last_counts(unit_ids)
    counted: dict[int, Counter[str]] = defaultdict(Counter)
    for batch in batched(scopes, 5000):
        for unit_id, measure, _, _ in marks_of(batch):
            counted[unit_id][measure] += 1

    # Siblings are summed first, so a deep tree costs little more than a flat one.
    by_place: dict[Scopes, Counter[str]] = defaultdict(Counter)
    sightings: dict[Scopes, dict[str, int]] = defaultdict(dict)
    above: dict[int, int] = {}
    rows = []
    for unit_id, place in scopes.items():
        now = (_encode(place), _encode(counted[unit_id]))
        if now == (last := before.get(unit_id)):
            continue
        if last:
            by_place[tuple(json.loads(last[0]))].subtract(json.loads(last[1]))
        by_place[place].update(counted[unit_id])
        sightings[place].update(dict.fromkeys(counted[unit_id], unit_id))
        above.update(zip(place[1:], place, strict=False))
        rows.append((unit_id, *now))
    _replace(Contribution, "unit", ("scopes", "counts"), rows)

    changes: Changes = defaultdict(Counter)
    seen_in: dict[int, dict[str, int]] = defaultdict(dict)
    for place, change in by_place.items():
        real = {measure: count for measure, count in change.items() if count}
        for scope in place:
            changes[scope].update(real)
            seen_in[scope] |= sightings[place]
    _change_rollups(changes, above)
    _change_phrases(changes, seen_in)


@transaction.atomic
def forget_counts() -> None:
    lock("rollups")
    for model in (Contribution, Rollup, PhraseCount):
        model.objects.all().delete()


def _scopes_and_last_counts(
    unit_ids: Sequence[int],
) -> tuple[dict[int, Scopes], dict[int, tuple[str, str]]]:
    """Also takes in each ancestor that was counted as a leaf, or not at all."""
    lines = _lines(unit_ids)
    parents = {parent for line in lines.values() for parent in line[2:-1]}
    before: dict[int, tuple[str, str]] = {}
    for batch in batched(lines.keys() | parents, 5000):
        stored = Contribution.objects.filter(unit__in=batch).values_list("unit", "scopes", "counts")
        before |= {unit_id: (scopes, counts) for unit_id, scopes, counts in stored}
    known_parents = {unit for unit, (scopes, _) in before.items() if scopes.endswith(f",{unit}]")}
    lines |= _lines(list(parents - known_parents - lines.keys()))
    parents |= known_parents
    return {unit: line if unit in parents else line[:-1] for unit, line in lines.items()}, before


def _lines(unit_ids: Sequence[int]) -> dict[int, Scopes]:
    """The scopes from the catalogue down to each unit."""
    return {
        unit_id: (CATALOGUE, -fonds_id, *ids_in(path))
        for batch in batched(unit_ids, 5000)
        for unit_id, fonds_id, path in Unit.objects.filter(pk__in=batch).values_list(
            "pk", "fonds", "path"
        )
    }


def _change_rollups(changes: Changes, above: dict[int, int]) -> None:
    for scopes in batched(changes, 5000):
        stored = Rollup.objects.filter(scope__in=scopes).values_list("scope", "above", "counts")
        before = {scope: (parent, counts) for scope, parent, counts in stored}
        rows, emptied = [], []
        for scope in scopes:
            parent, last = before.get(scope, (None, {}))
            sums = Counts(last)
            for measure, change in changes[scope].items():
                if not measure.startswith(PHRASE_FAMILIES):
                    sums[measure] += change
            if counts := Counts({measure: count for measure, count in sums.items() if count}):
                rows.append((scope, above.get(scope, parent), counts, *_ranks(counts)))
            else:
                emptied.append(scope)
        _replace(Rollup, "scope", ("above", "counts", *RANKINGS), rows)
        Rollup.objects.filter(scope__in=emptied).delete()


def _ranks(counts: Counts) -> list[float]:
    """In the order of RANKINGS. Confirming a flag must not move its fonds down the table."""
    found = [
        sum(counts[f"flag|{standing}|{code}"] for standing in FINDINGS)
        for code in (STEREOTYPE, OMISSION)
    ]
    enough = counts.assessed >= FEWEST_FOR_A_RATE
    return [*found, *(count / counts.assessed if enough else 0 for count in found), counts["todo"]]


def _change_phrases(changes: Changes, seen_in: dict[int, dict[str, int]]) -> None:
    rows = []
    for scope, change in changes.items():
        phrases = {key.removeprefix("hidden|") for key in change if key.startswith(PHRASE_FAMILIES)}
        for measure in phrases:
            group, _, phrase = measure.rpartition("|")
            sums = change[measure], change[f"hidden|{measure}"]
            rows.append((scope, group, phrase, *sums, seen_in[scope].get(measure)))
    table = PhraseCount._meta.db_table
    insert_rows(
        PhraseCount,
        ("scope", "group", "phrase", "count", "hidden", "seen_in"),
        rows,
        f'(scope, "group", phrase) DO UPDATE SET count = {table}.count + excluded.count,'
        f" hidden = {table}.hidden + excluded.hidden,"
        f" seen_in = coalesce(excluded.seen_in, {table}.seen_in)",
    )
    PhraseCount.objects.filter(count=0).delete()


def _replace(
    model: type[Contribution | Rollup], key: str, columns: Sequence[str], rows: Sequence[Sequence]
) -> None:
    updates = ", ".join(f"{column} = excluded.{column}" for column in columns)
    insert_rows(model, (key, *columns), rows, f"({model._meta.pk.column}) DO UPDATE SET {updates}")
