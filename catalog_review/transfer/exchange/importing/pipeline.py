"""The life of one import: read, recognise, plan, store, finish. Every stage is safe to repeat."""

from collections.abc import Collection, Iterable
from dataclasses import asdict
from operator import attrgetter

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from catalog_review.catalog.models import Fonds, Source, Unit
from catalog_review.core.database import batched, lock
from catalog_review.core.files.models import StoredFile
from catalog_review.core.files.storage import release
from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.tables.layout import BOX_LIST
from catalog_review.core.jobs.run import Run, TryLater
from catalog_review.core.text.wording import digest
from catalog_review.transfer.exchange.exporting.changes import revised_fields
from catalog_review.transfer.exchange.exporting.downloads import is_revised_download
from catalog_review.transfer.exchange.importing import fonds, planning
from catalog_review.transfer.exchange.importing.forecast import Forecast
from catalog_review.transfer.exchange.importing.parsing import ParsedFile, read_whole
from catalog_review.transfer.exchange.importing.planning import ImportPlan
from catalog_review.transfer.exchange.importing.storing import UNITS_PER_STEP, store_units
from catalog_review.transfer.exchange.importing.updating import withdraw_units
from catalog_review.transfer.exchange.models import Import, OaiRecord, UnitChange

State = Import.State
Purpose = Import.Purpose
UNDER_WAY = (State.WAITING, State.STORING)
MOST_MESSAGES = 50
OWN_DOWNLOAD = (
    "This file was downloaded from here, so nothing changed. To show that AtoM has your revisions,"
    " upload a new export from AtoM."
)


def run_import(run: Run, item: Import) -> None:
    """Take an import to its end inside any job. A file that cannot be read ends as FAILED."""
    item.refresh_from_db(from_queryset=Import.objects.select_related("file"))
    if item.state not in UNDER_WAY or (item.state == State.WAITING and _is_needless(run, item)):
        return
    try:
        with read_whole(item, lambda: run.progress(0, 0)) as parsed:
            if item.state == State.WAITING and parsed.count:
                _begin(run, item, parsed)
            if item.state == State.ASKING:
                return
            if item.state == State.STORING:
                store_units(run, item, parsed)
            if item.purpose == Purpose.FILE:
                deleted = parsed.read_log.deleted_oai_identifiers
                item.withdrawn += withdraw_oai_records(run, deleted)
            item.messages += parsed.read_log.messages[:MOST_MESSAGES]
    except FormatError as error:
        if item.state == State.STORING:
            raise
        end_import(run, item, State.FAILED, str(error))
        return
    if item.state == State.STORING:
        own = Fonds.objects.filter(source=item.source)
        # With no plan every unit is new, and a whole fonds was counted as it was stored.
        uncounted = own if item.plan_id else own.filter(unit=None)
        _recount(run, uncounted.values_list("pk", flat=True))
    if lost := item.withdrawn and withdrawn_with_revisions(item).count():
        item.messages.append(
            f"Withdrawn units with revisions that were never sent: {lost:,}. The revisions stay in "
            "their history, and “See what changed” marks them."
        )
    end_import(run, item, State.DONE)


def withdrawn_with_revisions(item: Import) -> QuerySet[UnitChange]:
    revised = revised_fields().filter(unit=OuterRef("unit"))
    return item.changes.filter(Exists(revised), kind=UnitChange.Kind.WITHDRAWN)


def end_import(run: Run, item: Import, state: State, *messages: str) -> None:
    file, plan = item.file, item.plan
    with run.step():
        item.state, item.file, item.plan, item.ancestors = state, None, None, []
        item.forecast = None
        item.messages += messages
        item.save()
    release(plan)
    # Usually its source has it now, which is quicker to ask than who else has.
    if file and not Source.objects.filter(file=file).exists():
        release(file)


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


def _is_needless(run: Run, item: Import) -> bool:
    if item.source and item.source.is_being_removed:
        end_import(run, item, State.SKIPPED, f"{item.source.name} is being removed.")
        return True
    if item.purpose == Purpose.REREAD and item.source:
        _finish_imports_of(run, [item.source.pk])
        source, queued_with = Source.objects.get(pk=item.source.pk), item.file
        item.file, item.format, item.mapping = source.file, source.format, source.mapping
        item.name, item.source = source.name, source
        with run.step():
            item.save(update_fields=["name", "file", "format", "mapping"])
        release(queued_with)
        if is_withdrawn := not source.fonds.filter(withdrawn=False).exists():
            end_import(run, item, State.SKIPPED)
        return is_withdrawn
    return item.purpose == Purpose.FILE and _is_repeat(run, item)


def _is_repeat(run: Run, item: Import) -> bool:
    """End the import at once if the catalogue already has exactly this file."""
    alike = list(Source.objects.filter(Q(name=item.name) | Q(file=item.file)).order_by("pk"))
    if item.mapping is None:
        lists = (source for source in alike if source.format == BOX_LIST)
        known = item.source or max(lists, key=attrgetter("imported_at"), default=None)
        item.mapping = known.mapping if known else None
    twins = [one for one in alike if one.file_id == item.file_id and not one.is_being_removed]
    # A file that was kept apart by mistake can still be named as a version of another.
    for twin in [one for one in twins if one == item.source] if item.source else twins:
        _finish_imports_of(run, [twin.pk])
        if not Unit.objects.filter(fonds__source=twin).exists():
            continue
        item.source = twin
        live = twin.fonds.aggregate(units=Sum("unit_count"))["units"]
        if not live or (twin.format == BOX_LIST and twin.mapping != item.mapping):
            return False
        last = twin.imports.filter(state=State.DONE).exclude(purpose=Purpose.REREAD).last()
        item.format = twin.format
        item.units = item.unchanged = last.units if last and last.units else live
        end_import(run, item, State.DONE, "The file is the same as last time. Nothing changed.")
        return True
    return False


def _begin(run: Run, item: Import, parsed: ParsedFile) -> None:
    """Choose the source and fix the plan. From this commit on, the import will be completed."""
    source, records = _continued(item, parsed)
    affected = {top.fonds.source_id for top in records} | ({source.pk} if source else set())
    if affected:
        _finish_imports_of(run, affected)
    latest = _latest_imports(affected)
    if source:
        source.refresh_from_db()
    if source and _is_no_news(item, parsed, source):
        item.source, item.units, item.unchanged = source, parsed.count, parsed.count
        item.messages.append(OWN_DOWNLOAD)
        return
    plan, forecast = _plan(item, parsed, source, records)
    if source and _must_ask(item, parsed, source, forecast):
        with run.step():
            item.source, item.state, item.forecast = source, State.ASKING, asdict(forecast)
            item.messages = [forecast.question(source.name)]
            item.save()
        return
    is_version = source and item.purpose != Purpose.REREAD
    earlier_units = planning.units_by_position(source).store() if source and is_version else None
    stored_plan = plan.store()
    with run.step(done=0, total=parsed.count):
        lock("exchange.begin")
        untouched = Import.objects.filter(pk=item.pk, state=State.WAITING).exists()
        storing = Source.objects.filter(imports__state=State.STORING)
        overtaken = storing.filter(pk__in=affected) if affected else storing.filter(file=item.file)
        if not untouched or overtaken or latest != _latest_imports(affected):
            raise TryLater(f"Another version of {item.name} is being imported.", seconds=2)
        spent = _replace_version(source, item, earlier_units) if source and is_version else []
        item.source = source if item.purpose == Purpose.REREAD else _take_over(source, item)
        assert item.source
        if source:
            Source.objects.filter(pk=source.pk).update(markings={})
        planning.remember_profile(item.source, parsed.profile)
        item.state, item.plan, item.units = State.STORING, stored_plan, parsed.count
        item.save()
    for stored in spent:
        release(stored)


def _is_no_news(item: Import, parsed: ParsedFile, source: Source) -> bool:
    """AtoM cannot be asked what it has, so only its own files may say that a change has arrived."""
    if item.purpose != Purpose.FILE or not (item.file and parsed.read_log.is_from_atom):
        return False
    is_live = source.fonds.filter(withdrawn=False).exists()
    return is_live and is_revised_download(item.file.sha256)


def _plan(
    item: Import, parsed: ParsedFile, source: Source | None, records: list[Unit]
) -> tuple[ImportPlan, Forecast]:
    if source and item.undoes:
        if not item.undoes.can_be_undone:
            raise FormatError("A later version has been imported, so this was not undone.")
        then = ImportPlan.load(item.undoes.earlier_units)
        return planning.plan_by_position(parsed, source, then), Forecast()
    is_same_file = source and source.file_id == item.file_id
    if source and is_same_file and source.fonds.filter(withdrawn=False).exists():
        return planning.plan_by_position(parsed, source), Forecast()
    if source and item.purpose == Purpose.REREAD:
        raise TryLater(f"Another version of {item.name} is being imported.", seconds=0)
    scopes = list(map(planning.scope_of_record, records))
    if source and (item.source or not records):
        scopes.insert(0, Q(fonds__source=source))
    return planning.plan_against(parsed, scopes) if scopes else (ImportPlan(), Forecast())


def _must_ask(item: Import, parsed: ParsedFile, source: Source, forecast: Forecast) -> bool:
    """An answer holds only for the version that the person saw it compared with."""
    forecast.compared_with = source.imported_at.isoformat()
    answered = item.forecast and item.forecast["compared_with"] == forecast.compared_with
    if answered or not (item.asks_first and forecast.units):
        return False
    forecast.is_unrelated = bool(item.source) and planning.is_unrelated(parsed.profile, source)
    return forecast.needs_asking


def _replace_version(
    source: Source, item: Import, earlier_units: StoredFile | None
) -> list[StoredFile | None]:
    """Keep what undoing this import needs. Returns the files that undoing an earlier one did."""
    undoable = source.imports.exclude(earlier_file=None)
    spent = [file for past in undoable for file in (past.earlier_file, past.earlier_units)]
    undoable.update(earlier_file=None, earlier_units=None)
    item.earlier = {"name": source.name, "format": source.format, "mapping": source.mapping}
    # A withdrawn file that is brought back replaces nothing.
    if earlier_units:
        item.earlier_file, item.earlier_units = source.file, earlier_units
    return [*spent, source.file]


def _continued(item: Import, parsed: ParsedFile) -> tuple[Source | None, list[Unit]]:
    """The source that the file replaces, if any, and the OAI-PMH records that it renews."""
    renews = parsed.has_oai_records and item.purpose == Purpose.FILE
    records = planning.known_oai_records(parsed, item.source) if renews else []
    if item.source or item.is_separate:
        return item.source, records
    # A reply lists only some records, so one that it lacks has not gone.
    if records or (parsed.has_oai_records and parsed.tops > 1):
        return _wholly_renewed(records), records
    like = planning.resemblance_of(parsed.profile)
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
    source = source or Source()
    source.name, source.format, source.file = item.name, item.format, item.file
    source.mapping = item.mapping if item.format == BOX_LIST else None
    source.imported_at = timezone.now()
    version = ["name", "format", "file", "mapping", "imported_at"]
    source.save(update_fields=version if source.pk else None)
    return source


def _latest_imports(source_ids: Collection[int]) -> set[object]:
    if not source_ids:
        return set()
    return set(Source.objects.filter(pk__in=source_ids).values_list("imported_at", flat=True))


def _finish_imports_of(run: Run, source_ids: Iterable[int]) -> None:
    for unfinished in Import.objects.filter(state=State.STORING, source__in=source_ids):
        run_import(run, unfinished)


def _recount(run: Run, fonds_ids: Iterable[int]) -> None:
    for batch in batched(list(fonds_ids), 200):
        with run.step():
            fonds.recount(batch)
