"""One fetch: update the mirror, then import each resource that has changed."""

import hashlib
import json
import tempfile
from functools import cached_property
from typing import Any

from django.db.models import Exists, F, OuterRef, Q

from catalog_review.catalog.models import Fonds, Source
from catalog_review.core.errors import Refused
from catalog_review.core.formats.archivesspace.reader import SHARED_RECORDS
from catalog_review.core.formats.archivesspace.records import (
    FETCHED,
    RESOURCES,
    Json,
    Rejected,
    is_published,
    reference_code,
)
from catalog_review.core.jobs.run import Run
from catalog_review.transfer.exchange.importing.intake import prepare
from catalog_review.transfer.exchange.importing.outcome import totals_of
from catalog_review.transfer.exchange.importing.pipeline import (
    UNDER_WAY,
    run_import,
    withdraw_source,
)
from catalog_review.transfer.exchange.models import Import
from catalog_review.transfer.remote.archivesspace.client import Client, Forbidden
from catalog_review.transfer.remote.fetching import assembling
from catalog_review.transfer.remote.fetching.adopting import FindingAids, source_of_its_own
from catalog_review.transfer.remote.fetching.download import Download
from catalog_review.transfer.remote.fetching.mirror import (
    SHARED_NUMBER,
    Mirror,
    forget_unlinked,
    links_in_use,
)
from catalog_review.transfer.remote.models import Connection, FetchedResource, Instance
from catalog_review.transfer.remote.network import MOST_EXAMPLES

CONTINUED = "It continues {}, and keeps its decisions, revisions and history."


def fetch(run: Run, client: Client) -> dict[str, Any]:
    connection = Connection.objects.filter(job=run.job).first()
    if not connection or not connection.upload:
        raise Refused("A newer fetch has replaced this one.")
    work = _Fetch(run, connection)
    try:
        if "began" not in run.cursor:
            work.begin(client, 0 if run.payload["everything"] else connection.fetched_to or 0)
        Download(run, client, work.mirror).complete()
        if run.cursor.get("is_resumed"):
            work.catch_up(client)
    except Forbidden:
        raise Refused(f"That account may not read {connection.name} in ArchivesSpace.") from None
    except Rejected as fault:
        raise Refused(f"{connection.name} could not be fetched. {fault}") from None
    work.import_resources()
    work.import_shared()
    with run.step():
        Connection.objects.filter(pk=connection.pk).update(fetched_to=run.cursor["began"])
        for instance_id in Instance.objects.values_list("pk", flat=True):
            forget_unlinked(instance_id)
    totals, unreadable = totals_of(connection.upload), run.cursor.get("unreadable", [])
    return totals | {
        "withdrawn": totals["withdrawn"] + run.cursor.get("withdrawn", 0),
        "continued": run.cursor.get("continued", 0),
        "refused": connection.upload.imports.filter(state=Import.State.FAILED).count(),
        "unreadable": len(unreadable),
        "unreadable_examples": unreadable[:MOST_EXAMPLES],
    }


class _Fetch:
    def __init__(self, run: Run, connection: Connection) -> None:
        self.run, self.connection, self.mirror = run, connection, Mirror(connection)
        self.own = self.mirror.resources.filter(connection=connection)

    @cached_property
    def finding_aids(self) -> FindingAids:
        return FindingAids(self.connection.instance_id)

    def begin(self, client: Client, since: int) -> None:
        connection, began = self.connection, client.clock()
        repository = client.get(connection.uri)
        facts = repository["name"], is_published(repository)
        counts = {key: self.run.cursor.get(key, 0) for key in ("withdrawn", "continued")}
        with self.run.step({"began": began, "since": since, **counts}):
            if (
                facts != (connection.name, connection.is_published)
                or self.run.payload["everything"]
            ):
                self.own.update(is_due=True)
            # Since the last fetch, someone may have uploaded, harvested or undone a version.
            fonds = Fonds.objects.filter(source=OuterRef("source"))
            is_replaced = ~Q(source__file__sha256=F("sha256")) | ~Exists(fonds)
            self.own.filter(is_replaced, is_gone=False).update(is_due=True)
            connection.name, connection.is_published = facts
            connection.save(update_fields=["name", "is_published"])

    def catch_up(self, client: Client) -> None:
        """What came before a fetch stopped may have been unpublished since."""
        self.begin(client, since=self.run.cursor["began"])
        Download(self.run, client, self.mirror).complete()

    def import_resources(self) -> None:
        # Those that have gone first, since another may continue one.
        has_record = Exists(self.mirror.of_kind(RESOURCES).filter(resource=OuterRef("pk")))
        due = self.own.filter(is_due=True).order_by(has_record, "number")
        ids = list(due.values_list("pk", flat=True))
        with self.run.step(self.run.cursor | {"doing": "Importing resources"}, 0, len(ids)):
            pass
        for done, pk in enumerate(ids):
            with self.run.part(done, 1, len(ids)):
                resource = self._resumed(FetchedResource.objects.get(pk=pk))
                records, resource.links = assembling.tree_of(resource, self.mirror)
                if records and not (resource.source and resource.source.fonds.exists()):
                    self._adopt(resource, records)
                name = (reference_code(records[0]) or resource.number) if records else ""
                self._import(resource, records, f"{name} in ArchivesSpace".replace("/", "-"))

    def import_shared(self) -> None:
        instance_id = self.connection.instance_id
        shared = FetchedResource.objects.filter(number=SHARED_NUMBER)
        if not (resource := shared.filter(instance=instance_id).first()):
            # The same ArchivesSpace may have had another address.
            resource = shared.last() or FetchedResource(number=SHARED_NUMBER)
            resource.instance_id = instance_id
        resource = self._resumed(resource)
        records = assembling.shared_records(links_in_use(instance_id), self.mirror)
        self._import(resource, records, SHARED_RECORDS)

    def _resumed(self, resource: FetchedResource) -> FetchedResource:
        """Complete an import that was interrupted, and note the source that it made."""
        if item := resource.last_import:
            if item.state in UNDER_WAY:
                run_import(self.run, item)
            resource.source, resource.last_import = item.source or resource.source, None
            if resource.source:
                resource.source.refresh_from_db()
        return resource

    def _adopt(self, resource: FetchedResource, records: list[Json]) -> None:
        resource.source, resource.sha256 = None, ""
        if fonds := self.finding_aids.fonds_of(records):
            with self.run.step(self._counted("continued", int(fonds.source.format != FETCHED))):
                resource.source = source_of_its_own(fonds)
                earlier = FetchedResource.objects.filter(source=resource.source)
                # Copies from an earlier address must not outlive the source's removal.
                earlier.exclude(instance=resource.instance_id).delete()
                earlier.update(source=None)
                resource.save()

    def _import(self, resource: FetchedResource, records: list[Json], name: str) -> None:
        source = resource.source
        live = sum(source.fonds.values_list("unit_count", flat=True)) if source else 0
        # A manager has withdrawn it, and it stays out.
        is_kept_out = source and resource.sha256 and not (live or resource.is_gone)
        if source and not records:
            withdraw_source(self.run, source)
        elif records and (self.run.payload["everything"] or not is_kept_out):
            self._import_file(resource, records, name, bool(live))
        with self.run.step(self._counted("withdrawn", 0 if records else live)):
            resource.is_gone = not records
            resource.is_due = resource.last_import is not None
            resource.last_import = None
            resource.save()

    def _import_file(
        self, resource: FetchedResource, records: list[Json], name: str, is_live: bool
    ) -> None:
        """Leaves `last_import` set if the file was refused, so that the next fetch tries again."""
        source: Source | None = resource.source
        if source:
            assembling.keep_spellings(records, source)
        with tempfile.TemporaryFile() as file:
            file.writelines(f"{json.dumps(one, ensure_ascii=False)}\n".encode() for one in records)
            file.seek(0)
            resource.sha256 = hashlib.file_digest(file, "sha256").hexdigest()
            if source and is_live and source.file.sha256 == resource.sha256:
                return
            item = prepare(name, file, source)
        item.format, item.is_separate = FETCHED, not source
        item.upload, item.job = self.connection.upload, self.run.job
        if source and source.format != FETCHED:
            item.messages.append(CONTINUED.format(source.name))
        with self.run.step():
            item.save()
            resource.last_import = item
            resource.save()
        run_import(self.run, item)
        if item.state == Import.State.DONE:
            resource.source, resource.last_import = item.source, None

    def _counted(self, name: str, count: int) -> dict[str, Any]:
        return self.run.cursor | {name: self.run.cursor.get(name, 0) + count}
