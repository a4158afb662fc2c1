"""Update the mentions in a batch of units from their latest analyses."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from catalog_review.catalog.models import Field, Unit
from catalog_review.core.database import batched, id_list, insert_rows, lock, plain_rows, text_list
from catalog_review.core.jobs.run import Run
from catalog_review.flagging.analysis.models import spans_in
from catalog_review.flagging.people.carrying import carry
from catalog_review.flagging.people.models import NAMELESS, Mention, Person, ResearchOutcome
from catalog_review.flagging.people.names import read_name
from catalog_review.flagging.people.sightings import Sighting, sightings_in
from catalog_review.flagging.people.summaries import search_words, summarise

# How far before "his wife" a name is taken to be the one that "his" stands for.
_OWNER_REACH = 40


class FieldSightings(NamedTuple):
    field_id: int
    fonds_id: int
    revision_id: int
    text: str
    seen: list[Sighting]


@dataclass
class Changes:
    # By group key, the mentions that go wherever that key leads.
    grouped: dict[str, list[tuple[FieldSightings, Sighting]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    rows: list[tuple[Any, ...]] = field(default_factory=list)
    removed: list[int] = field(default_factory=list)
    to_summarise: set[int] = field(default_factory=set)

    def add(
        self, sighted: FieldSightings, sighting: Sighting, person: int, filed_under: int
    ) -> None:
        self.rows.append((person, filed_under, *sighted[:3], True, *sighting))


_COLUMNS = ("person", "filed_under", "field", "fonds", "revision", "current", *Sighting._fields)


def update_mentions(run: Run) -> list[FieldSightings]:
    unit_ids = run.payload["units"]
    read = partial(_sighted_fields, unit_ids)
    read_already = run.read_ahead(read)
    with run.step():
        lock("people")
        none_removed = Unit.objects.filter(pk__in=id_list(unit_ids)).count() == len(unit_ids)
        sighted_fields, waiting = read_already() if none_removed else read()
        mentions = Mention.objects.filter(field__unit__in=id_list(unit_ids))
        automatic, worked_on = defaultdict(list), defaultdict(list)
        stored = mentions.values_list("field", "pk", "person", "person__worked_on", *_COLUMNS[3:])
        worked_ids = []
        for field_id, pk, person_id, is_worked_on, *state in stored:
            if is_worked_on:
                worked_ids.append(pk)
            else:
                automatic[field_id].append((tuple(state), pk, person_id))
        for batch in batched(worked_ids, 5000):
            kept = Mention.objects.filter(pk__in=batch).order_by("pk")
            for mention in kept.select_related("person__research").prefetch_related("revision"):
                worked_on[mention.field_id].append(mention)

        changes = Changes()
        naming = (field_id for field_id, sighted in sighted_fields.items() if sighted.seen)
        for field_id in sorted({*naming, *automatic, *worked_on} - waiting):
            sighted = sighted_fields.get(field_id) or FieldSightings(field_id, 0, 0, "", [])
            rest = sighted.seen
            if field_id in worked_on:
                rest = _carry_over(sighted, worked_on[field_id], changes)
            _replace(sighted, rest, automatic.get(field_id, ()), changes)
        _store(changes)
    return list(sighted_fields.values())


def _sighted_fields(unit_ids: list[int]) -> tuple[dict[int, FieldSightings], set[int]]:
    """What each field's analysis saw, and the fields whose new wording is not yet classified."""
    fields = Field.objects.filter(
        unit__in=id_list(unit_ids), withdrawn=False, unit__withdrawn=False
    )
    sighted_fields, waiting = {}, set()
    values = fields.values_list(
        "pk",
        "unit__fonds",
        "assessment__revision",
        "current",
        "current__text",
        "assessment__analysis__packed_spans",
    )
    for field_id, fonds_id, revision_id, current_id, text, stored in plain_rows(values):
        # A field that was never classified can still hold a mention that a reviewer added.
        if revision_id in (current_id, None):
            seen = sightings_in(text, spans) if (spans := spans_in(stored)) else []
            sighted_fields[field_id] = FieldSightings(field_id, fonds_id, current_id, text, seen)
        else:
            waiting.add(field_id)
    return sighted_fields, waiting


def _carry_over(
    sighted: FieldSightings, mentions: list[Mention], changes: Changes
) -> list[Sighting]:
    """Update the worked-on mentions, and return the sightings that have nothing to do with them."""
    carried = carry(mentions, sighted.text, sighted.seen)
    for mention in mentions:
        state: dict[str, Any] = {"current": False}
        if now := carried.moved.get(mention.pk):
            home = {"fonds_id": sighted.fonds_id, "revision_id": sighted.revision_id}
            state = {"current": True, **home, **now._asdict()}
        if any(getattr(mention, name) != value for name, value in state.items()):
            Mention.objects.filter(pk=mention.pk).update(**state)
            changes.to_summarise.add(mention.person_id)
    for sighting, beside in carried.added:
        if beside:
            changes.add(sighted, sighting, beside.person_id, beside.filed_under)
            changes.to_summarise.add(beside.person_id)
    return [sighting for sighting, beside in carried.added if not beside]


def _replace(
    sighted: FieldSightings, seen: list[Sighting], stored: Sequence[tuple], changes: Changes
) -> None:
    wanted = {(*sighted[1:3], True, *sighting): sighting for sighting in seen}
    for state, mention_id, person_id in stored:
        if not wanted.pop(state, None):
            changes.removed.append(mention_id)
            changes.to_summarise.add(person_id)
    for sighting in wanted.values():
        changes.grouped[_group_key(sighted, sighting)].append((sighted, sighting))


def _group_key(sighted: FieldSightings, sighting: Sighting) -> str:
    if sighting.naming in NAMELESS:
        return f"at {sighted.revision_id} {sighting.start}"
    name = read_name(sighting.wording)
    return f"all {name.key}" if name.distinctive else f"in {sighted.fonds_id} {name.key}"


def _store(changes: Changes) -> None:
    for batch in batched(changes.removed, 5000):
        Mention.objects.filter(pk__in=batch).delete()
    insert_rows(
        Person,
        ("group_key", "name", "naming", "surname", "search_words", "mention_count")
        + ("worked_on", "outcome"),
        [
            (key, *_described(found), False, ResearchOutcome.OPEN.value)
            for key, found in changes.grouped.items()
        ],
        "(group_key) DO UPDATE SET mention_count = people_person.mention_count"
        " + excluded.mention_count",
    )
    for keys in batched(changes.grouped, 5000):
        people = Person.objects.filter(group_key__in=text_list(keys))
        columns = ("group_key", "pk", "merged_into", "naming", "worked_on")
        for key, pk, merged_into, naming, worked_on in plain_rows(people.values_list(*columns)):
            for sighted, sighting in changes.grouped[key]:
                changes.add(sighted, sighting, merged_into or pk, pk)
                if worked_on or sighting.naming < naming:
                    changes.to_summarise |= {pk, merged_into or pk}
    # In the order of the catalogue, which is how a person's page lists them.
    changes.rows.sort(key=lambda row: row[2])
    insert_rows(Mention, _COLUMNS, changes.rows)
    summarise(changes.to_summarise)


def _described(found: list[tuple[FieldSightings, Sighting]]) -> tuple[str, int, str, str, int]:
    sighted, sighting = min(found, key=lambda pair: pair[1].naming)
    surname = _surname(sighted, sighting)
    return sighting.wording, sighting.naming, surname, search_words(sighting.wording), len(found)


def _surname(sighted: FieldSightings, sighting: Sighting) -> str:
    """Only for suggesting who may be the same person. A relative gets the nearest name's."""
    if sighting.naming not in NAMELESS:
        return read_name(sighting.wording).surname
    near = [
        other
        for other in sighted.seen
        if 0 <= sighting.end - other.end <= _OWNER_REACH and other.naming not in NAMELESS
    ]
    return read_name(near[-1].wording).surname if near else ""
