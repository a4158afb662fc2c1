"""What a person can do about an import: answer its question, set it aside, or undo it."""

from django.db import transaction

from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.database import lock
from catalog_review.core.errors import Refused
from catalog_review.core.files.storage import release
from catalog_review.transfer.exchange.importing.intake import queue_imports, start_upload
from catalog_review.transfer.exchange.importing.pipeline import UNDER_WAY
from catalog_review.transfer.exchange.models import AWAITING_A_PERSON, Import, Upload

State = Import.State


def take_up(item: Import, state: State) -> None:
    """Move an import on from the question that it waits at, unless a colleague has."""
    waiting = Import.objects.filter(pk=item.pk, state__in=AWAITING_A_PERSON)
    if not waiting.filter(state=item.state).update(state=state):
        raise Refused(f"{item.name} has already been dealt with.")


@transaction.atomic
def go_ahead(item: Import, user: User | None, as_version: bool = True) -> None:
    """Import a file whose forecast a person has seen: as the new version, or beside the old."""
    take_up(item, State.WAITING)
    if not as_version:
        item.source, item.is_separate, item.forecast = None, True, None
    item.messages = []
    item.save(update_fields=["source", "is_separate", "forecast", "messages"])
    queue_imports([item], user)


@transaction.atomic
def discard(item: Import) -> None:
    take_up(item, State.SKIPPED)
    set_aside = {"file": None, "forecast": None, "messages": ["It was set aside unimported."]}
    Import.objects.filter(pk=item.pk).update(**set_aside)
    release(item.file)


@transaction.atomic
def undo_import(item: Import, user: User) -> Upload:
    """Import the version that it replaced, with each record going back to its own unit."""
    check_role(user, Role.ARCHIVIST)
    lock("exchange.begin")
    item.refresh_from_db()
    if not (item.can_be_undone and item.source):
        raise Refused("Only the latest import of a file can be undone, and this is no longer that.")
    if item.source.imports.filter(state__in=UNDER_WAY).exists():
        raise Refused(f"{item.source.name} is being imported. Try again when that has finished.")
    earlier = Import(source=item.source, file=item.earlier_file, undoes=item, **item.earlier)
    earlier.purpose = Import.Purpose.UNDO
    return start_upload([earlier], user)
