"""The preview and send jobs. Each goes a unit at a time, and is idempotent."""

from collections.abc import Callable

from django.db import transaction
from django.utils import timezone

from catalog_review.catalog.models import Unit
from catalog_review.core.errors import Refused
from catalog_review.core.jobs.run import Run
from catalog_review.transfer.exchange.exporting.notes import header_entry
from catalog_review.transfer.remote.archivesspace import holdings, linked
from catalog_review.transfer.remote.archivesspace.client import Client, Rejected, Stale
from catalog_review.transfer.remote.archivesspace.locating import find_record, find_resource
from catalog_review.transfer.remote.archivesspace.merging import merge
from catalog_review.transfer.remote.archivesspace.pending import (
    entries_for,
    is_current,
    units_to_compare,
)
from catalog_review.transfer.remote.archivesspace.transfers import end_login
from catalog_review.transfer.remote.models import (
    Login,
    Task,
    Transfer,
    TransferItem,
    TransferOutcome,
)
from catalog_review.transfer.remote.network import retrying

MOST_SAVES = 3
IN_USE = "Someone kept saving this record in ArchivesSpace. Try again later."
_OBSERVED = (
    *("replaces", "outcome", "explanation", "theirs", "processing_note"),
    *("copies", "leftovers", "lock_version", "settled_at"),
)


def signed_in(run: Run, work: Callable[[Run, Transfer, Client], None]) -> None:
    """Do the work in the job's ArchivesSpace session, and end the session with the job."""
    transfer = Transfer.objects.filter(job=run.job).first()
    login = Login.objects.filter(job=run.job).first()
    if not transfer or not login:
        raise Refused("Sign in to ArchivesSpace again, under Connected systems, to go on.")
    try:
        with retrying(run):
            work(run, transfer, Client(login.instance.url, login.token))
    except (Refused, Rejected) as error:
        end_login(run.job)
        raise Refused(str(error)) from None
    end_login(run.job)


def preview(run: Run, transfer: Transfer, client: Client) -> None:
    if not transfer.fonds.unit:
        raise Refused("The fonds is no longer a finding aid of its own.")
    resource_uri = find_resource(client, transfer.fonds.unit)
    unit_ids = units_to_compare(transfer.instance, transfer.fonds)
    after = run.cursor.get("after", 0)
    for done, unit_id in enumerate(unit_ids, 1):
        if unit_id <= after:
            continue
        entries = entries_for(transfer, unit_id)
        try:
            uri = find_record(client, Unit.objects.get(pk=unit_id), resource_uri)
            merge(entries, client.get(uri, resolve=linked.LINKS))
        except Rejected as obstacle:
            uri = ""
            _settle(entries, TransferOutcome.BY_HAND, str(obstacle))
        with run.step({"after": unit_id}, done, len(unit_ids)):
            for entry in entries:
                entry.uri = uri
                entry.save()
            holdings.note_observations(entries)
    with run.step():
        transfer.resource_uri, transfer.previewed_at = resource_uri, timezone.now()
        transfer.save(update_fields=["resource_uri", "previewed_at"])


def send(run: Run, transfer: Transfer, client: Client) -> None:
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
            record = client.get(uri)
            if applied := merge(entries, record):
                with holdings.saving(applied):
                    lock_version = client.save(uri, record)
                for entry in applied:
                    entry.outcome, entry.lock_version = TransferOutcome.SENT, lock_version
            return
        except Stale:
            continue
        except Rejected as refusal:
            _settle(entries, TransferOutcome.REFUSED, str(refusal))
            return
    _settle(entries, TransferOutcome.REFUSED, IN_USE)


def _add_revision_statement(client: Client, transfer: Transfer) -> None:
    """ArchivesSpace exports this as the revision entry in the finding aid's header."""
    revised = transfer.entries.filter(outcome=TransferOutcome.SENT, task=Task.REVISE)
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
