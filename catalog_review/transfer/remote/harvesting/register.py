"""Which records a repository has listed, and which of them have been fetched."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from catalog_review.core.database import batched
from catalog_review.core.text.wording import digest
from catalog_review.transfer.exchange.models import OaiRecord
from catalog_review.transfer.remote.harvesting.protocol import RecordHeader
from catalog_review.transfer.remote.models import ListedRecord, Repository

State = ListedRecord.State


class Register:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._records = ListedRecord.objects.filter(repository=repository)

    def in_state(self, *states: State) -> QuerySet[ListedRecord]:
        return self._records.filter(state__in=states).order_by("key")

    def reopen(self) -> None:
        """Ask again for whatever the last harvest did not import."""
        self.in_state(State.ARRIVED).update(checksum="")
        self._records.exclude(state=State.IMPORTED).update(state=State.WANTED)

    def has(self, identifiers: list[str]) -> bool:
        return self._records.filter(key__in=map(digest, identifiers)).exists()

    def has_unchanged(self, headers: list[RecordHeader]) -> bool:
        return all(
            record.checksum == header.checksum or self._stays_withdrawn(header, record)
            for header, record in self._paired(headers)
        )

    def note_fetched(self, headers: list[RecordHeader], is_unchanged: bool) -> None:
        records = []
        for header, record in self._paired(headers):
            is_imported = is_unchanged and record.state != State.ARRIVED
            record.state = State.IMPORTED if is_imported else State.ARRIVED
            record.datestamp, record.checksum = header.datestamp, header.checksum
            records.append(record)
        self._save(records)

    def note_listed(self, headers: list[RecordHeader], all_due_since: datetime | None) -> None:
        """Want those that are new, newer than the version here, or missed when all were due."""
        records = []
        for header, record in self._paired(headers):
            # Earlier releases kept no datestamp.
            record.datestamp = record.datestamp or header.datestamp
            is_newer = record.datestamp != header.datestamp
            is_due = not record.pk or (all_due_since and record.listed_at < all_due_since)
            is_missed = is_due and not header.is_deleted
            if record.state == State.IMPORTED and (is_newer or is_missed):
                record.state = State.WANTED
            records.append(record)
        self._save(records)

    def want_unlisted(self, since: datetime) -> None:
        self._records.filter(listed_at__lt=since).update(state=State.WANTED)

    def note_missing(self, record: ListedRecord, state: State) -> None:
        self._records.filter(pk=record.pk).update(state=state, listed_at=timezone.now())

    def gone(self) -> list[str]:
        """Not those that another address still lists."""
        others = ListedRecord.objects.exclude(repository=self._repository)
        gone = self.in_state(State.GONE).exclude(Exists(others.filter(key=OuterRef("key"))))
        return list(gone.values_list("identifier", flat=True))

    def _stays_withdrawn(self, header: RecordHeader, record: ListedRecord) -> bool:
        """Earlier releases kept no checksum. That must not bring back what a manager withdrew."""
        harvested_to = self._repository.harvested_to
        return bool(
            record.pk
            and record.state == State.IMPORTED
            and not record.checksum
            and harvested_to
            and header.datestamp < f"{harvested_to:%Y-%m-%dT%H:%M:%SZ}"
            and not OaiRecord.objects.filter(key=record.key, unit__withdrawn=False).exists()
        )

    def _paired(self, headers: list[RecordHeader]) -> Iterator[tuple[RecordHeader, ListedRecord]]:
        by_key = {digest(header.identifier): header for header in headers}
        for keys in batched(by_key, 500):
            known = {record.key: record for record in self._records.filter(key__in=keys)}
            for key in keys:
                new = ListedRecord(
                    repository=self._repository, key=key, identifier=by_key[key].identifier
                )
                yield by_key[key], known.get(key, new)

    def _save(self, records: list[ListedRecord]) -> None:
        for record in records:
            record.pk, record.listed_at = None, timezone.now()
        ListedRecord.objects.bulk_create(
            records,
            batch_size=500,
            update_conflicts=True,
            update_fields=["listed_at", "state", "datestamp", "checksum"],
            unique_fields=["repository", "key"],
        )
