"""API endpoints that write, through the same functions as the pages."""

from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from ninja import File, Router, Status, UploadedFile

from catalog_review.catalog.revisions import checked_text
from catalog_review.catalog.visibility import visible_fields
from catalog_review.core.accounts.access import SignedInRequest, check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.errors import Refused
from catalog_review.core.jobs.models import State
from catalog_review.flagging.review import decisions, rewording, undoing
from catalog_review.flagging.review.ledger import Act, checked_note
from catalog_review.flagging.review.models import Decision
from catalog_review.operations.api import schemas
from catalog_review.transfer.exchange.importing import intake, outcome
from catalog_review.transfer.exchange.models import Import, Upload

router = Router(tags=["Writing"])


class BatchReused(Refused):
    """A known batch writes nothing, so anything but a true repeat must not pass for saved."""

    def __init__(self) -> None:
        super().__init__("This batch names a different action. Nothing was saved: send a new UUID.")


@router.post("/imports", response={202: schemas.ImportOut})
def start_import(
    request: SignedInRequest, files: File[list[UploadedFile]], ask: bool = True
) -> Any:
    """Import catalogue files or zips in the background, sent as multipart `files`.

    A new version that would withdraw or change much waits for an answer in the browser, unless
    `ask` is false.
    """
    check_role(request.user, Role.ARCHIVIST)
    named = [(file.name or "", file) for file in files]
    upload = intake.import_files(named, request.user, ask=ask)
    return Status(202, _described(upload))


@router.get("/imports/{int:import_id}", response=schemas.ImportOut)
def read_import(request: SignedInRequest, import_id: int) -> Any:
    """How an import is getting on, and what it changed."""
    check_role(request.user, Role.ARCHIVIST)
    return _described(get_object_or_404(Upload, pk=import_id))


@router.post("/decisions", response={201: schemas.ActionOut})
def decide(request: SignedInRequest, body: schemas.DecisionIn) -> Any:
    """Give one verdict to one or more flags, as one action."""
    act, verdict = _act(request.user, body, body.note), body.verdict.value
    if verdict in decisions.NOTE_ELEMENTS:
        action = decisions.add_note(body.flags, verdict, body.text, act, expected=body.expected)
    else:
        colleague = User.objects.filter(username=body.colleague.casefold()).first()
        action = decisions.decide(
            body.flags, verdict, act, colleague=colleague, expected=body.expected
        )
    asked = set(body.flags)
    made = Decision.objects.filter(batch=action.batch, verdict=verdict, note=checked_note(act.note))
    decided = set(made.filter(author=request.user).values_list("flag", flat=True))
    if not decided or not decided <= asked or len(asked - decided) != action.skipped:
        raise BatchReused
    return Status(201, action)


@router.post("/fields/{int:field_id}/revisions", response={201: schemas.ActionOut})
def revise(request: SignedInRequest, field_id: int, body: schemas.RevisionIn) -> Any:
    """Add a revision. Flags whose words go are marked as revised."""
    field = get_object_or_404(visible_fields(request.user), pk=field_id)
    change = rewording.Change(field.pk, body.based_on, body.text)
    action = rewording.revise_fields([change], _act(request.user, body, body.reason))
    made = field.revisions.filter(batch=action.batch, author=request.user)
    if not made.filter(text=checked_text(body.text), reason=checked_note(body.reason)).exists():
        raise BatchReused
    return Status(201, action)


@router.post("/actions/{uuid:batch}/undo", response={201: schemas.ActionOut})
def undo(request: SignedInRequest, batch: UUID) -> Any:
    """Take back an action by adding superseding decisions and revisions."""
    return Status(201, undoing.undo(batch, author=request.user))


def _act(user: User, body: schemas.ActIn, note: str) -> Act:
    return Act(user, note, voice=body.voice or "", batch=body.batch)


def _described(upload: Upload) -> dict[str, Any]:
    stage = outcome.progress_of(upload).stage or "finished"
    stopped = outcome.jobs_of(upload).filter(state__in=(State.FAILED, State.CANCELLED))
    errors = stopped.values_list("error", flat=True).distinct()
    problems = sorted(error or "The import was cancelled." for error in errors)
    asking = upload.imports.filter(state=Import.State.ASKING)
    problems += [f"{item.name}: {item.messages[0]}" for item in asking]
    return {"id": upload.pk, "stage": stage, "problems": problems, **outcome.report_of(upload)}
