"""One harvest: list the records, check that list against the identifiers, and ask for the rest.

Each page is fetched and kept before the next is asked for.
"""

from dataclasses import asdict, replace
from datetime import datetime
from typing import Any

from django.utils import timezone

from catalog_review.core.errors import Refused
from catalog_review.core.files.storage import store_file
from catalog_review.core.formats.markup.oai import OaiError
from catalog_review.core.formats.records import FormatError
from catalog_review.core.jobs.run import Run
from catalog_review.transfer.exchange.importing.intake import prepare
from catalog_review.transfer.exchange.importing.outcome import totals_of
from catalog_review.transfer.exchange.importing.pipeline import (
    UNDER_WAY,
    run_import,
    withdraw_oai_records,
)
from catalog_review.transfer.exchange.models import Import
from catalog_review.transfer.remote.harvesting import gathering, protocol
from catalog_review.transfer.remote.harvesting.paging import ListCursor, next_page
from catalog_review.transfer.remote.harvesting.protocol import Reply
from catalog_review.transfer.remote.harvesting.register import Register, State
from catalog_review.transfer.remote.models import ListedRecord, Repository, WaitingPage
from catalog_review.transfer.remote.network import MOST_EXAMPLES, Unavailable, answered, retrying

_ATOM_CACHE = (
    "AtoM supplies EAD only from its cache. Its administrator can turn on the caching of XML "
    "exports and run “php symfony cache:xml-representations”."
)


def harvest(run: Run) -> dict[str, Any]:
    repository = Repository.objects.filter(job=run.job).first()
    if not repository or not repository.upload:
        raise Refused("A newer harvest has replaced this one, or its address has been removed.")
    work = _Harvest(run, repository)
    with retrying(run):
        if "place" not in run.cursor:
            work.begin()
    work.import_files()
    try:
        with retrying(run):
            work.list_records()
            work.list_identifiers()
            work.get_wanted_records()
    except (Refused, FormatError):
        # Some repositories always break at the same page. What came before it is worth having.
        work.import_gathered()
        raise
    # First, or a new record with a similar title might continue one that has gone.
    work.withdraw_gone()
    work.import_gathered()
    totals = totals_of(repository.upload)
    totals["withdrawn"] += run.cursor.get("withdrawn", 0)
    return totals | work.finish()


class _Harvest:
    """The cursor holds a place in each list, so every stage goes on from where it stopped."""

    def __init__(self, run: Run, repository: Repository) -> None:
        self.run = run
        self.repository = repository
        self.register = Register(repository)
        self.imports = Import.objects.filter(upload=repository.upload).order_by("pk")

    def begin(self) -> None:
        repository = self.repository
        prefix = repository.metadata_prefix or protocol.richest_format(repository.url)
        repository.metadata_prefix = prefix
        records = {"metadataPrefix": prefix}
        if repository.set_spec:
            records["set"] = repository.set_spec
        identifiers = records
        if repository.harvested_to and not self.run.payload["everything"]:
            offered = protocol.capabilities_of(repository.url)
            pattern = "%Y-%m-%dT%H:%M:%SZ" if offered.has_times else "%Y-%m-%d"
            changes = records | {"from": repository.harvested_to.strftime(pattern)}
            # AtoM dates a finding aid by its top record alone, and a deletion not at all.
            if offered.reports_deletions or not self._is_ead:
                records = changes
            # ArchivesSpace does not report that a finding aid was unpublished.
            if offered.reports_deletions and not self._is_ead:
                identifiers = changes
        with answered(
            self.run, place=asdict(ListCursor(records)), check=asdict(ListCursor(identifiers))
        ):
            Repository.objects.filter(job=self.run.job).update(metadata_prefix=prefix)
            self.register.reopen()

    def list_records(self) -> None:
        while not (place := self._place("place")).finished:
            with next_page(self.repository.url, "ListRecords", place) as (reply, after):
                self._keep(reply, after)
            self.import_files()

    def list_identifiers(self) -> None:
        """A list that is paged by offset skips a record whenever an earlier one is edited."""
        started = self.run.job.created_at
        all_due_since = started if self._place("place").lists_everything else None
        while not (place := self._place("check")).finished:
            try:
                with next_page(self.repository.url, "ListIdentifiers", place) as (reply, after):
                    headers = reply.headers if reply else []
            except OaiError as error:
                if error.code != "badVerb":
                    raise
                headers, after = [], self._place("place")
            with answered(self.run, check=asdict(after)):
                self.register.note_listed(
                    [header for header in headers if header.identifier], all_due_since
                )
                if after.finished and after.lists_everything and not self._is_empty(after):
                    self.register.want_unlisted(started)

    def get_wanted_records(self) -> None:
        waiting = self.register.in_state(State.WANTED)
        while record := waiting.filter(key__gt=self.run.cursor.get("asked", -(2**63))).first():
            missing = self._get(record)
            with answered(self.run, asked=record.key):
                if missing:
                    self.register.note_missing(record, missing)
            self.import_files()

    def withdraw_gone(self) -> None:
        count = withdraw_oai_records(self.run, self.register.gone())
        with answered(self.run, withdrawn=self.run.cursor.get("withdrawn", 0) + count):
            self.register.in_state(State.GONE).delete()

    def import_files(self) -> None:
        for file in self.imports.filter(state__in=UNDER_WAY):
            run_import(self.run, file)

    def import_gathered(self) -> None:
        gathering.gather(self.run, self.repository)
        self.import_files()
        gathering.remember_source(self.run, self.repository)

    def finish(self) -> dict[str, Any]:
        """Returns what people should know besides the counts."""
        if refused := self.imports.filter(state=Import.State.FAILED).first():
            raise Refused(
                f"{refused.name} was refused. {' '.join(refused.messages)} "
                "The next harvest will ask for the same records again."
            )
        unavailable = self.register.in_state(State.UNAVAILABLE).values_list("identifier", flat=True)
        advice = _ATOM_CACHE if self.repository.metadata_prefix == "oai_ead" else ""
        if unavailable.exists() and not self.register.in_state(State.ARRIVED, State.IMPORTED)[:1]:
            # So that trying again starts from the beginning.
            with self.run.step(cursor={}):
                pass
            raise Refused(
                f"The repository supplied none of its records in the format "
                f"{self.repository.metadata_prefix}. A manager can set another, such as oai_dc. "
                f"{advice}".strip()
            )
        with self.run.step():
            if not self.imports.exclude(state=Import.State.DONE).exists():
                self.register.in_state(State.ARRIVED).update(state=State.IMPORTED)
            if began := self._place("place").began:
                harvested = Repository.objects.filter(job=self.run.job)
                harvested.update(harvested_to=datetime.fromisoformat(began))
        return {
            "is_empty": self._is_empty(self._place("check")),
            "unavailable": unavailable.count(),
            "unavailable_examples": list(unavailable[:MOST_EXAMPLES]),
            "advice": advice,
        }

    def _get(self, record: ListedRecord) -> State | None:
        """Fetch one record. Returns its state if it did not come."""
        prefix = self.repository.metadata_prefix
        arguments = {"identifier": record.identifier, "metadataPrefix": prefix}
        try:
            with protocol.ask(self.repository.url, "GetRecord", arguments) as reply:
                if record.identifier not in reply.identifiers:
                    # AtoM still answers to the identifiers that it had under an earlier name.
                    is_renamed = self.register.has(reply.identifiers)
                    return State.GONE if is_renamed else State.UNAVAILABLE
                place = self._place("place")
                self._keep(reply, replace(place, pages=place.pages + 1))
        except OaiError as error:
            return State.GONE if error.code == "idDoesNotExist" else State.UNAVAILABLE
        except Unavailable:
            raise
        except Refused:
            return State.UNAVAILABLE
        return None

    def _keep(self, reply: Reply | None, place: ListCursor) -> None:
        """Store a page for import, unless all its records are here as they are."""
        headers = reply.headers if reply else []
        is_unchanged = not self.run.payload["everything"] and self.register.has_unchanged(headers)
        page = self._page(reply, place.pages) if reply and headers and not is_unchanged else None
        with answered(self.run, place=asdict(place)):
            if page:
                page.save()
            self.register.note_fetched(headers, is_unchanged)
            self.run.progress(place.records, place.total)

    def _page(self, reply: Reply, number: int) -> Import | WaitingPage:
        """Unsaved. A page of finding aids is a source of its own, and is imported at once."""
        repository = self.repository
        with reply.path.open("rb") as stream:
            if gathering.is_gathered(repository, reply):
                return WaitingPage(repository=repository, file=store_file(stream))
            name = f"{repository.file_stem}, {timezone.localdate()}, page {number}.xml"
            page = prepare(name, stream)
        page.upload, page.job = repository.upload, self.run.job
        return page

    @property
    def _is_ead(self) -> bool:
        return "ead" in self.repository.metadata_prefix.lower()

    def _is_empty(self, check: ListCursor) -> bool:
        """That is more likely a fault there than an archive with nothing left in it."""
        return check.lists_everything and not check.records and not self._place("place").records

    def _place(self, name: str) -> ListCursor:
        cursor = self.run.cursor
        # A harvest that an earlier release began has only the one list.
        return ListCursor(**cursor.get(name, {"arguments": cursor["place"]["arguments"]}))
