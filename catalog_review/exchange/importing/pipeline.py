"""The life of one import: read, recognise, plan, store, finish. Every stage is safe to repeat."""

from collections.abc import Iterable
from contextlib import suppress

from django.db import transaction
from django.db.models import ProtectedError, Q, Sum
from django.utils import timezone

from catalog_review.catalog.models import Fonds, Source, Unit
from catalog_review.database import batched, lock
from catalog_review.exchange.importing import fonds, planning
from catalog_review.exchange.importing.planning import Plan
from catalog_review.exchange.importing.reading import Reading, read_whole
from catalog_review.exchange.importing.storing import UNITS_PER_STEP, store_units
from catalog_review.exchange.importing.updating import withdraw_units
from catalog_review.exchange.merging.wording import digest
from catalog_review.exchange.models import Import, OaiRecord
from catalog_review.files.models import StoredFile
from catalog_review.formats.records import FormatError
from catalog_review.formats.tables.layout import BOX_LIST
from catalog_review.jobs.run import Run, TryLater

State = Import.State
UNDER_WAY = (State.WAITING, State.STORING)
MOST_MESSAGES = 50


def run_import(run: Run, item: Import) -> None:
    """Take an import to its end inside any job. A file that cannot be read ends as FAILED."""
    item.refresh_from_db()
    if item.state not in UNDER_WAY or (item.state == State.WAITING and _is_repeat(run, item)):
        return
    try:
        with read_whole(item, lambda: run.progress(0, 0)) as reading:
            if item.state == State.WAITING and reading.count:
                _begin(run, item, reading)
            if item.state == State.STORING:
                store_units(run, item, reading)
            deleted = reading.findings.deleted_oai_identifiers
            item.withdrawn += withdraw_oai_records(run, deleted)
            item.messages += reading.findings.messages[:MOST_MESSAGES]
    except FormatError as error:
        if item.state == State.STORING:
            raise
        end_import(run, item, State.FAILED, str(error))
        return
    if item.state == State.STORING:
        _recount(run, Fonds.objects.filter(source=item.source).values_list("pk", flat=True))
    end_import(run, item, State.DONE)


def end_import(run: Run, item: Import, state: State, *messages: str) -> None:
    spent = [item.file, item.plan]
    with run.step():
        item.state, item.file, item.plan, item.ancestors = state, None, None, []
        item.messages += messages
        item.save()
    for stored in spent:
        release(stored)


def release(stored: StoredFile | None) -> None:
    """Delete stored bytes unless something else still refers to them."""
    if stored:
        with suppress(ProtectedError), transaction.atomic():
            StoredFile.objects.filter(pk=stored.pk).delete()


def withdraw_oai_records(run: Run, identifiers: Iterable[str]) -> int:
    """Withdraw the units of deleted OAI-PMH records. Returns how many there were."""
    count = 0
    for keys in batched(map(digest, identifiers), 500):
        tops = [known.unit for known in OaiRecord.objects.filter(key__in=keys).select_related()]
        for top in tops:
            count += _withdraw(run, planning.scope_of_record(top))
        _recount(run, {top.fonds_id for top in tops})
    return count


def withdraw_source(run: Run, source: Source) -> None:
    """Take a file out of the catalogue. Importing it again brings it back with its history."""
    _finish_imports_of(run, [source.pk])
    _withdraw(run, Q(fonds__source=source))
    _recount(run, source.fonds.values_list("pk", flat=True))


def _withdraw(run: Run, scope: Q) -> int:
    live = list(Unit.objects.filter(scope, withdrawn=False).values_list("pk", flat=True))
    for unit_ids in batched(live, UNITS_PER_STEP):
        with run.step():
            withdraw_units(unit_ids, run.job)
    return len(live)


def _is_repeat(run: Run, item: Import) -> bool:
    """End the import at once if the catalogue already has exactly this file."""
    if item.mapping is None:
        namesakes = Source.objects.filter(Q(name=item.name) | Q(file=item.file), format=BOX_LIST)
        known = item.source or namesakes.order_by("-imported_at").first()
        item.mapping = known.mapping if known else None
    twins = Source.objects.filter(file=item.file).order_by("pk")
    # A file that was kept apart by mistake can still be named as a version of another.
    for twin in twins.filter(pk=item.source.pk) if item.source else twins:
        _finish_imports_of(run, [twin.pk])
        if not Unit.objects.filter(fonds__source=twin).exists():
            continue
        item.source = twin
        live = twin.fonds.aggregate(units=Sum("unit_count"))["units"]
        if not live or (twin.format == BOX_LIST and twin.mapping != item.mapping):
            return False
        last = twin.imports.filter(state=State.DONE).last()
        item.format = twin.format
        item.units = item.unchanged = last.units if last and last.units else live
        end_import(run, item, State.DONE, "The file is the same as last time. Nothing changed.")
        return True
    return False


def _begin(run: Run, item: Import, reading: Reading) -> None:
    """Choose the source and fix the plan. From this commit on, the import will be completed."""
    source, records = _continued(item, reading)
    affected = {top.fonds.source_id for top in records} | ({source.pk} if source else set())
    _finish_imports_of(run, affected)
    latest = _latest_imports(affected)
    scopes = list(map(planning.scope_of_record, records))
    if source and (item.source or not records):
        scopes.insert(0, Q(fonds__source=source))
    plan = (planning.plan_against(reading, scopes) if scopes else Plan()).store()
    with run.step(done=0, total=reading.count):
        lock("exchange.begin")
        untouched = Import.objects.filter(pk=item.pk, state=State.WAITING).exists()
        overtaken = (
            not source
            and not records
            and Source.objects.filter(file=item.file, imports__state=State.STORING)
        )
        if not untouched or overtaken or latest != _latest_imports(affected):
            raise TryLater(f"Another version of {item.name} is being imported.", seconds=2)
        superseded = source.file if source else None
        item.source = _take_over(source, item)
        planning.remember_profile(item.source, reading.profile)
        item.state, item.plan, item.units = State.STORING, plan, reading.count
        item.save()
    release(superseded)


def _continued(item: Import, reading: Reading) -> tuple[Source | None, list[Unit]]:
    """The source that the file replaces, if any, and the OAI-PMH records that it renews."""
    records = planning.known_oai_records(reading, item.source) if reading.has_oai_records else []
    if item.source or item.is_separate:
        return item.source, records
    # A reply lists only some records, so one that it lacks has not gone.
    if records or (reading.has_oai_records and reading.tops > 1):
        return _wholly_renewed(records), records
    like = planning.resemblance_of(reading.profile)
    if like and like.doubtful:
        item.messages.append(like.caution)
    return like.source if like and like.is_version else None, []


def _wholly_renewed(records: list[Unit]) -> Source | None:
    """The source that has these records and no others. Its fonds then keep their identity."""
    source_ids = {top.fonds.source_id for top in records}
    if len(source_ids) != 1 or Import.objects.filter(state=State.STORING, source__in=source_ids):
        return None
    tops = Unit.objects.filter(fonds__source__in=source_ids, parent=None, withdrawn=False)
    renewed = sum(not top.withdrawn for top in records)
    return records[0].fonds.source if renewed == tops.count() else None


def _take_over(source: Source | None, item: Import) -> Source:
    assert item.file
    if source:
        lists = Fonds.objects.filter(source=source, unit=None, title=fonds.list_title(source.name))
        lists.update(title=fonds.list_title(item.name))
    source = source or Source()
    source.name, source.format, source.file = item.name, item.format, item.file
    source.mapping = item.mapping if item.format == BOX_LIST else None
    source.imported_at = timezone.now()
    source.save()
    return source


def _latest_imports(source_ids: Iterable[int]) -> set[object]:
    return set(Source.objects.filter(pk__in=source_ids).values_list("imported_at", flat=True))


def _finish_imports_of(run: Run, source_ids: Iterable[int]) -> None:
    for unfinished in Import.objects.filter(state=State.STORING, source__in=source_ids):
        run_import(run, unfinished)


def _recount(run: Run, fonds_ids: Iterable[int]) -> None:
    for batch in batched(list(fonds_ids), 200):
        with run.step():
            fonds.recount(batch)
