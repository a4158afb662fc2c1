"""The preview and send jobs. Each goes a unit at a time, and is idempotent."""

from copy import deepcopy
from functools import cache, partial

from django.db import transaction
from django.utils import timezone

from catalog_review.catalog.models import Unit
from catalog_review.core.errors import Refused
from catalog_review.core.formats.archivesspace.records import FETCHED, Json, Rejected
from catalog_review.core.jobs.run import Run
from catalog_review.transfer.exchange.exporting.notes import header_entry
from catalog_review.transfer.remote.archivesspace import holdings, linked, renaming
from catalog_review.transfer.remote.archivesspace.client import Client, Duplicate, Stale
from catalog_review.transfer.remote.archivesspace.locating import find_record, find_resource
from catalog_review.transfer.remote.archivesspace.merging import merge
from catalog_review.transfer.remote.archivesspace.pending import (
    entries_for,
    is_current,
    units_to_compare,
)
from catalog_review.transfer.remote.models import (
    Task,
    Transfer,
    TransferItem,
    TransferOutcome,
)

MOST_SAVES = 3
IN_USE = "Someone kept saving this record in ArchivesSpace. Try again later."
_OBSERVED = (
    *("replaces", "outcome", "explanation", "theirs", "processing_note"),
    *("copies", "leftovers", "lock_version", "settled_at"),
)


def preview(run: Run, client: Client) -> None:
    transfer = _transfer_of(run)
    fonds = transfer.fonds
    if not fonds.unit and fonds.source.format != FETCHED:
        raise Refused("The collection is no longer a finding aid of its own.")
    # The agents and subjects belong to no resource.
    resource_uri = find_resource(client, fonds.unit) if fonds.unit else ""
    unit_ids = units_to_compare(transfer.instance, fonds)
    after = run.cursor.get("after", 0)
    count_sharers = cache(partial(renaming.count_sharers, client))
    for done, unit_id in enumerate(unit_ids, 1):
        if unit_id <= after:
            continue
        entries = entries_for(transfer, unit_id)
        try:
            uri = find_record(client, Unit.objects.get(pk=unit_id), resource_uri)
            _compare(entries, client.get(uri, resolve=linked.LINKS))
        except Rejected as obstacle:
            _settle(entries, TransferOutcome.BY_HAND, str(obstacle))
        for entry in entries:
            if entry.is_shared and entry.outcome == TransferOutcome.READY:
                entry.shared_by = count_sharers(entry.uri)
        with run.step({"after": unit_id}, done, len(unit_ids)):
            for entry in entries:
                if entry.is_shared and fonds.unit:
                    renaming.check_agreement(entry)
                entry.save()
            holdings.note_observations(entries)
    with run.step():
        transfer.resource_uri, transfer.previewed_at = resource_uri, timezone.now()
        transfer.save(update_fields=["resource_uri", "previewed_at"])


def _compare(entries: list[TransferItem], record: Json) -> None:
    """A reworded heading goes to the agent or subject, and all else to the unit's own record."""
    own = []
    for entry in entries:
        shared = renaming.renamed_record(entry, record)
        entry.uri = (shared or record)["uri"]
        if shared:
            merge([entry], deepcopy(shared))
        else:
            own.append(entry)
    merge(own, record)


def _transfer_of(run: Run) -> Transfer:
    if not (transfer := Transfer.objects.filter(job=run.job).first()):
        raise Refused("A later sending has taken over from this one.")
    return transfer


def send(run: Run, client: Client) -> None:
    transfer = _transfer_of(run)
    ready = transfer.entries.filter(outcome=TransferOutcome.READY).select_related("revision__field")
    uris = list(dict.fromkeys(ready.order_by("pk").values_list("uri", flat=True)))
    for done, uri in enumerate(uris):
        was_interrupted = run.cursor.get("saving") == uri
        # A cancelled job stops here, before it sends anything more.
        with run.step(run.cursor | {"saving": uri}, done, len(uris)):
            pass
        entries = list(ready.filter(uri=uri).order_by("pk"))
        current = ready.filter(is_current(transfer.instance), uri=uri)
        still_wanted = set(current.values_list("pk", flat=True))
        previewed = {entry.pk: (entry.copies, entry.processing_note) for entry in entries}
        _settle(entries, TransferOutcome.OUTDATED)
        if wanted := [entry for entry in entries if entry.pk in still_wanted]:
            _send_record(client, uri, wanted)
        for entry in wanted:
            # The last try saved the record, but its reply was lost.
            if was_interrupted and entry.outcome == TransferOutcome.PRESENT:
                entry.outcome = TransferOutcome.SENT
                entry.copies, entry.processing_note = previewed[entry.pk]
        # Outside the job's step, so that what has been sent is logged even after a cancellation.
        with transaction.atomic():
            TransferItem.objects.bulk_update(entries, _OBSERVED)
            holdings.note_observations(entries)
        with run.step(cursor={}):
            pass
    _add_revision_statement(client, transfer)
    with run.step():
        Transfer.objects.filter(pk=transfer.pk).update(sent_at=timezone.now())


def _send_record(client: Client, uri: str, entries: list[TransferItem]) -> None:
    for _ in range(MOST_SAVES):
        try:
            record = client.get(uri, resolve=linked.LINKS)
            if applied := merge(entries, record):
                linked.settle_links(client, record)
                with holdings.saving(applied):
                    lock_version = client.save(uri, record)
                for entry in applied:
                    entry.outcome, entry.lock_version = TransferOutcome.SENT, lock_version
            return
        except Stale:
            continue
        except Duplicate as twin:
            _settle(entries, TransferOutcome.BY_HAND, str(twin))
            return
        except Rejected as refusal:
            _settle(entries, TransferOutcome.REFUSED, str(refusal))
            return
    _settle(entries, TransferOutcome.REFUSED, IN_USE)


def _add_revision_statement(client: Client, transfer: Transfer) -> None:
    """ArchivesSpace exports this as the revision entry in the finding aid's header."""
    revised = transfer.entries.filter(
        outcome=TransferOutcome.SENT, task=Task.REVISE, uri__startswith="/repositories/"
    )
    if transfer.sent_at:
        # An earlier try has its own statement.
        revised = revised.filter(settled_at__gt=transfer.sent_at)
    if not (units := revised.values("uri").distinct().count()):
        return
    day = timezone.localdate(transfer.created_at).isoformat()
    statement = {"date": day, "description": header_entry(units)}
    for _ in range(MOST_SAVES):
        resource = client.get(transfer.resource_uri)
        statements = resource.setdefault("revision_statements", [])
        if any(statement.items() <= known.items() for known in statements):
            return
        statements.append({"jsonmodel_type": "revision_statement", "publish": True, **statement})
        try:
            client.save(transfer.resource_uri, resource)
        except Stale:
            continue
        except Rejected as refusal:
            raise Refused(
                f"The revisions were sent, but not the revision entry. {refusal}"
            ) from None
        return
    raise Refused("The revisions were sent, but the resource was in use. Send again for its entry.")


def _settle(entries: list[TransferItem], outcome: TransferOutcome, explanation: str = "") -> None:
    for entry in entries:
        entry.settle(outcome, explanation)
