"""Set the API's address, start a preview or a sending, and settle its entries."""

from django.db import transaction
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

from catalog_review.catalog.models import Fonds
from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.errors import Refused
from catalog_review.core.jobs.queue import enqueue
from catalog_review.transfer.remote.archivesspace.holdings import note_done_by_hand
from catalog_review.transfer.remote.archivesspace.pending import is_current, units_to_compare
from catalog_review.transfer.remote.archivesspace.sessions import new_session
from catalog_review.transfer.remote.models import (
    Instance,
    Login,
    Transfer,
    TransferItem,
    TransferOutcome,
)
from catalog_review.transfer.remote.network import check_address

_LEFT_OUT = "This was left out, so the shared record stays as it is. Link another in its place."


@transaction.atomic
def set_address(url: str, manager: User) -> None:
    check_role(manager, Role.MANAGER)
    check_address(url)
    Instance.objects.update_or_create(url=url.rstrip("/"), defaults={"set_at": timezone.now()})


@sensitive_variables()
def start_preview(fonds: Fonds, user: User, username: str, password: str) -> Transfer:
    check_role(user, Role.ARCHIVIST)
    if not (instance := Instance.current()):
        raise Refused("A manager must first set the address of ArchivesSpace.")
    if not units_to_compare(instance, fonds):
        raise Refused("This collection has no changes to send.")
    with new_session(instance.url, username, password) as token, transaction.atomic():
        transfer = Transfer.objects.create(instance=instance, fonds=fonds)
        _queue("remote.preview", transfer, user, token)
    return transfer


@sensitive_variables()
def start_sending(transfer: Transfer, user: User, username: str, password: str) -> Transfer:
    """Send what the preview showed as ready. A second try sends what is left or was refused."""
    check_role(user, Role.ARCHIVIST)
    if transfer.instance != Instance.current():
        raise Refused("The address of ArchivesSpace has changed. Make a new preview.")
    with new_session(transfer.instance.url, username, password) as token, transaction.atomic():
        transfer = Transfer.objects.select_for_update().get(pk=transfer.pk)
        if transfer.is_busy or not transfer.previewed_at:
            raise Refused("Wait until the preview or the sending has finished.")
        refused = transfer.entries.filter(outcome=TransferOutcome.REFUSED)
        refused.update(outcome=TransferOutcome.READY, explanation="")
        transfer.sent_by, transfer.username = user, username
        _queue("remote.send", transfer, user, token)
    return transfer


@transaction.atomic
def mark_done(entry: TransferItem, user: User, is_done: bool) -> None:
    """Take a person's word that they made a change in ArchivesSpace, or that they did not."""
    check_role(user, Role.ARCHIVIST)
    entry = TransferItem.objects.select_for_update().get(pk=entry.pk)
    outcome = TransferOutcome.DONE if is_done else TransferOutcome.BY_HAND
    if entry.outcome == outcome:
        return
    is_waiting = TransferItem.objects.filter(
        is_current(entry.transfer.instance), pk=entry.pk
    ).exists()
    if entry.outcome not in (TransferOutcome.BY_HAND, TransferOutcome.DONE) or (
        is_done and not is_waiting
    ):
        raise Refused("This is no longer waiting to be done by hand.")
    note_done_by_hand(entry, is_done)
    entry.outcome, entry.done_by = outcome, user if is_done else None
    entry.save(update_fields=["outcome", "done_by", "settled_at"])


@transaction.atomic
def leave_out(entry: TransferItem, user: User) -> None:
    """Keep a preview from changing an agent or subject, as when only one link is wrong."""
    check_role(user, Role.ARCHIVIST)
    transfer = Transfer.objects.select_for_update().get(pk=entry.transfer_id)
    if transfer.is_busy or not entry.is_shared:
        raise Refused("This cannot be left out now.")
    waiting = transfer.entries.filter(uri=entry.uri, outcome=TransferOutcome.READY)
    waiting.update(outcome=TransferOutcome.BY_HAND, explanation=_LEFT_OUT, copies=[])


def _queue(kind: str, transfer: Transfer, user: User, token: str) -> None:
    transfer.job = enqueue(kind, user=user)
    transfer.save()
    Login.objects.create(job=transfer.job, instance=transfer.instance, token=token)
