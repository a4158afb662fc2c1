"""Update the sums and the index by the difference between a unit's last and new counts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from django.db import transaction
from pydantic_core import from_json, to_json

from catalog_review.catalog.models import Unit
from catalog_review.catalog.paths import ids_in
from catalog_review.core.database import batched, id_list, insert_rows, lock, plain_rows
from catalog_review.evidence.reports.counts.index import IndexChanges
from catalog_review.evidence.reports.counts.measures import (
    ANY,
    ASSESSED,
    CHARTED,
    TO_DECIDE,
    Counts,
    Family,
    Measure,
)
from catalog_review.evidence.reports.counts.occurrences import occurrences_in
from catalog_review.evidence.reports.counts.tallies import TALLIED, Tally, tallies_of
from catalog_review.evidence.reports.models import (
    LONGEST_GROUP,
    RANKINGS,
    Contribution,
    MeasureIndex,
    PhraseCount,
    Rollup,
    TopicCount,
)
from classifiers.codes import OMISSION, STEREOTYPE

CATALOGUE = 0
# One flag in a fonds of two descriptions would otherwise top every table of rates.
FEWEST_FOR_A_RATE = 20
# Summed in PhraseCount and not in Rollup.
PHRASE_FAMILIES = (Family.WORD, Family.PHRASE)

Scopes = tuple[int, ...]
Measures = dict[int, list[Measure]]
Changes = dict[int, Counter[Measure]]


def measures_in(unit_ids: Iterable[int]) -> Measures:
    found: Measures = {unit_id: [] for unit_id in unit_ids}
    for batch in batched(found, 5000):
        for unit_id, measure, _, _ in occurrences_in(batch):
            found[unit_id].append(measure)
    return found


@transaction.atomic
def count_units(unit_ids: Sequence[int], read: Callable[[], Measures] = dict) -> None:
    """Safe to repeat and to run in any order. `read` may have some units' measures ready."""
    lock("rollups")
    scopes, before = _scopes_and_last_counts(unit_ids)
    occurring = read()
    occurring |= measures_in(scopes.keys() - occurring.keys())
    # Most units count the same as many of their siblings, and are handled together.
    alike = defaultdict(list)
    for unit_id, place in scopes.items():
        alike[place, tuple(occurring[unit_id]), before.get(unit_id)].append(unit_id)

    # Siblings are summed first, so a deep tree costs little more than a flat one.
    by_place: dict[Scopes, Counter[Measure]] = defaultdict(Counter)
    sightings: dict[Scopes, dict[Measure, int]] = defaultdict(dict)
    above: dict[int, int] = {}
    index, rows = IndexChanges(), []

    def add(units: list[int], place: Scopes, counts: Counts, sign: int) -> None:
        index.add(units, place, counts, sign)
        sums, times = by_place[place], sign * len(units)
        for measure, count in counts.items():
            sums[measure] = sums.get(measure, 0) + count * times

    for (place, measures, last), units in alike.items():
        counts, stored = _counted(measures)
        if (now := (to_json(place).decode(), stored)) == last:
            continue
        if last:
            add(units, tuple(from_json(last[0])), Counts.parse(from_json(last[1])), -1)
        add(units, place, counts, 1)
        sightings[place].update(dict.fromkeys(counts, units[-1]))
        above.update(zip(place[1:], place, strict=False))
        rows += [(unit_id, *now) for unit_id in units]
    _replace(Contribution, "unit", ("scopes", "counts"), sorted(rows))
    index.save()

    changes: Changes = defaultdict(Counter)
    seen_in: dict[int, dict[Measure, int]] = defaultdict(dict)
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
    for model in (Contribution, MeasureIndex, Rollup, TopicCount, PhraseCount):
        model.objects.all().delete()


def phrase_group(measure: Measure) -> str:
    """PhraseCount.group: the key of a word or phrase without its last part."""
    return str(measure.ending(ANY)).removesuffix("|")[:LONGEST_GROUP]


@lru_cache(maxsize=2048)
def _counted(measures: tuple[Measure, ...]) -> tuple[Counts, str]:
    counts = Counts(Counter(measures))
    return counts, to_json(dict(sorted(counts.stored().items()))).decode()


def _scopes_and_last_counts(
    unit_ids: Sequence[int],
) -> tuple[dict[int, Scopes], dict[int, tuple[str, str]]]:
    """Also takes in each ancestor that was counted as a leaf, or not at all."""
    chains = _scope_chains(unit_ids)
    parents = {parent for chain in chains.values() for parent in chain[2:-1]}
    before: dict[int, tuple[str, str]] = {}
    for batch in batched(chains.keys() | parents, 5000):
        stored = Contribution.objects.filter(unit__in=id_list(batch)).values_list(
            "unit", "scopes", "counts"
        )
        before |= {unit_id: (scopes, counts) for unit_id, scopes, counts in stored}
    known_parents = {unit for unit, (scopes, _) in before.items() if scopes.endswith(f",{unit}]")}
    chains |= _scope_chains(list(parents - known_parents - chains.keys()))
    parents |= known_parents
    return {unit: own if unit in parents else own[:-1] for unit, own in chains.items()}, before


def _scope_chains(unit_ids: Sequence[int]) -> dict[int, Scopes]:
    """The scopes from the catalogue down to each unit."""
    return {
        unit_id: (CATALOGUE, -fonds_id, *ids_in(path))
        for batch in batched(unit_ids, 5000)
        for unit_id, fonds_id, path in plain_rows(
            Unit.objects.filter(pk__in=id_list(batch)).values_list("pk", "fonds", "path")
        )
    }


def _change_rollups(changes: Changes, above: dict[int, int]) -> None:
    for scopes in batched(changes, 5000):
        stored = Rollup.objects.filter(scope__in=id_list(scopes)).values_list(
            "scope", "above", "counts"
        )
        before = {scope: (parent, counts) for scope, parent, counts in stored}
        rows, emptied, retallied = [], [], {}
        for scope in scopes:
            parent, last = before.get(scope, (None, {}))
            sums = Counts.parse(last)
            for measure, change in changes[scope].items():
                if measure.family not in PHRASE_FAMILIES:
                    sums[measure] += change
            if any(measure.family in TALLIED for measure in changes[scope]):
                retallied[scope] = sums
            if counts := sums.stored():
                rows.append((scope, above.get(scope, parent), counts, *ranks_of(sums).values()))
            else:
                emptied.append(scope)
        _replace(Rollup, "scope", ("above", "counts", *RANKINGS), rows)
        Rollup.objects.filter(scope__in=emptied).delete()
        _replace_tallies(retallied)


def _replace_tallies(sums: dict[int, Counts]) -> None:
    TopicCount.objects.filter(scope__in=sums).delete()
    rows = [
        (scope, public, topic, *tally)
        for scope, counts in sums.items()
        for public in (False, True)
        for topic, tally in tallies_of(counts, public=public).items()
    ]
    insert_rows(TopicCount, ("scope", "is_public", "topic", *Tally._fields), rows)


def ranks_of(counts: Counts) -> dict[str, float]:
    """Confirming a flag must not move its fonds down the table."""
    found = [
        sum(counts[Family.FLAG.of(standing, code)] for standing in CHARTED)
        for code in (STEREOTYPE, OMISSION)
    ]
    enough = counts[ASSESSED] >= FEWEST_FOR_A_RATE
    rates = [count / counts[ASSESSED] if enough else 0 for count in found]
    return dict(zip(RANKINGS, [*found, *rates, counts[TO_DECIDE]], strict=True))


def _change_phrases(changes: Changes, seen_in: dict[int, dict[Measure, int]]) -> None:
    rows = []
    for scope, change in changes.items():
        for measure in {m._replace(hidden=False) for m in change if m.family in PHRASE_FAMILIES}:
            group, phrase = phrase_group(measure), measure.parts[-1]
            sums = change[measure], change[measure._replace(hidden=True)]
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
