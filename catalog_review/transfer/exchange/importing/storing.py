"""Writes a file's units in short transactions. Any worker can go on from the last one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple

from catalog_review.catalog.ingest import StoredUnit, add_units
from catalog_review.catalog.models import Audience, Fonds, Source, Unit
from catalog_review.catalog.paths import child_path, ids_in
from catalog_review.core.database import batched
from catalog_review.core.formats.records import UnitRecord
from catalog_review.core.jobs.run import Run, TryLater
from catalog_review.core.sqlite import give_way
from catalog_review.core.text.wording import digest
from catalog_review.transfer.exchange.importing import fonds
from catalog_review.transfer.exchange.importing.markings import apply_markings, keep_for_staff
from catalog_review.transfer.exchange.importing.parsing import ParsedFile
from catalog_review.transfer.exchange.importing.planning import NEW, PASSED_OVER, ImportPlan
from catalog_review.transfer.exchange.importing.updating import (
    MatchedUnit,
    list_changes,
    update_units,
    withdraw_units,
)
from catalog_review.transfer.exchange.models import COUNTS, Import, OaiRecord, UnitChange

UNITS_PER_STEP = 1000


def store_units(run: Run, item: Import, parsed: ParsedFile) -> None:
    """Write the records that are not yet written, then withdraw the units that have gone."""
    ids = ImportPlan.load(item.plan).ids
    for records in batched(parsed.units(skip=item.written), UNITS_PER_STEP):
        planned = ids[item.written : item.written + len(records)] or [NEW] * len(records)
        pairs = [pair for pair in zip(records, planned, strict=True) if pair[1] != PASSED_OVER]
        with _step(run, item, len(records)):
            if pairs:
                _Batch(run, item, parsed).write(pairs)
    for gone in batched(ids[item.written :], UNITS_PER_STEP):
        with _step(run, item, len(gone)):
            withdraw_units(gone, run.job)
            list_changes(item, UnitChange.Kind.WITHDRAWN, gone)
            item.withdrawn += len(gone)


@contextmanager
def _step(run: Run, item: Import, size: int) -> Iterator[None]:
    with run.step(done=min(item.written + size, item.units), total=item.units):
        unmoved = Import.objects.filter(pk=item.pk, state=item.state, written=item.written)
        if not unmoved.update(written=item.written + size):
            raise TryLater(f"Another worker is importing {item.name}.", seconds=2)
        yield
        item.written += size
        item.save(update_fields=["ancestors", "messages", *COUNTS])
    if size == UNITS_PER_STEP:
        give_way()


def _for_staff(unit_ids: list[int]) -> set[int]:
    if not unit_ids:
        return set()
    hidden = Unit.objects.filter(pk__in=unit_ids, fonds__audience=Audience.STAFF)
    return set(hidden.values_list("pk", flat=True))


class _Batch:
    def __init__(self, run: Run, item: Import, parsed: ParsedFile) -> None:
        self.run, self.item, self.parsed = run, item, parsed
        # Read afresh, since a person may have said meanwhile what is public.
        self.source = Source.objects.select_for_update(no_key=True).get(imports=item)
        self.fonds: dict[int, Fonds] = {}
        self.places = {position: StoredUnit(*place) for position, *place in item.ancestors}
        self.new: dict[int, UnitRecord] = {}
        self.lists: dict[str, int] = {}
        self.wholes: list[int] = []

    def write(self, planned: list[tuple[UnitRecord, int]]) -> None:
        matches = []
        for_staff = _for_staff([unit_id for _, unit_id in planned if unit_id != NEW])
        fonds_id = next((place.fonds_id for place in self.places.values()), 0)
        for record, unit_id in planned:
            if record.parent is None:
                fonds_id = self.fonds_for(record, unit_id)
                self.places[record.position] = StoredUnit(fonds_id)
            if fonds_id not in self.fonds:
                self.fonds[fonds_id] = Fonds.objects.get(pk=fonds_id)
            if unit_id in for_staff and self.fonds[fonds_id].audience != Audience.STAFF:
                self.carry_audience(self.fonds[fonds_id])
            apply_markings(record, self.fonds[fonds_id], self.source)
            if unit_id == NEW:
                self.new[record.position] = record
                continue
            if record.parent in self.new:
                self.add_new()
            above = self.places[record.position if record.parent is None else record.parent]
            place = StoredUnit(above.fonds_id, unit_id, child_path(above.path, unit_id))
            self.places[record.position] = place
            matches.append(MatchedUnit(record, unit_id, place, above.unit_id))
        self.add_new()
        self.link_tops([record for record, _ in planned if record.parent is None])
        if matches:
            update_units(matches, self.item, self.run.job)
        if self.source.markings:
            self.source.save(update_fields=["markings"])
        last = set(ids_in(self.places[planned[-1][0].position].path))
        self.item.ancestors = [
            [position, *astuple(place)]
            for position, place in self.places.items()
            if place.unit_id in last
        ]

    def carry_audience(self, target: Fonds) -> None:
        """A new top row or collection name moves units to another fonds. They stay hidden."""
        self.add_new()
        keep_for_staff(Fonds.objects.filter(pk=target.pk))
        target.audience = Audience.STAFF
        self.item.messages.append(
            f"“{target.title}” is not public, as it has units from a collection that was marked so."
        )

    def add_new(self) -> None:
        if self.new:
            added = add_units([*self.new.values()], self.places, self.item.reason, self.run.job)
            list_changes(self.item, UnitChange.Kind.ADDED, added)
            self.item.created += len(self.new)
            self.new.clear()

    def fonds_for(self, top: UnitRecord, unit_id: int) -> int:
        has_children = top.position in self.parsed.tops_with_children
        if fonds.is_whole_fonds(top, self.source.format, has_children, self.parsed.tops):
            self.wholes.append(top.position)
            if self.item.purpose == Import.Purpose.REREAD and self.parsed.tops == 1:
                fonds.link_only_list(self.source, unit_id)
            whole = fonds.fonds_of_whole(self.source, top, unit_id)
            self.fonds[whole.pk] = whole
            return whole.pk
        named = top.extra.get("collection") or top.extra.get("finding_aid_id")
        title = named or self.parsed.read_log.title or fonds.list_title(self.source.name)
        if title not in self.lists:
            if not named:
                fonds.retitle_list(self.source, title)
            self.lists[title] = fonds.fonds_of_list(self.source, title).pk
        return self.lists[title]

    def link_tops(self, tops: list[UnitRecord]) -> None:
        for place in map(self.places.__getitem__, self.wholes):
            Fonds.objects.filter(pk=place.fonds_id).update(unit=Unit(pk=place.unit_id))
        OaiRecord.objects.bulk_create(
            (
                OaiRecord(unit=Unit(pk=self.places[top.position].unit_id), key=digest(identifier))
                for top in tops
                if (identifier := top.extra.get("oai_identifier"))
            ),
            update_conflicts=True,
            update_fields=["key"],
            unique_fields=["unit"],
        )
