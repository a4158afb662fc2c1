"""What the review page's forms post to."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from catalog_review.catalog.models import Field
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.errors import Refused
from catalog_review.core.formats.records import FormatError
from catalog_review.flagging.analysis.models import Status
from catalog_review.flagging.review import receipts
from catalog_review.flagging.review.decisions import NOTE_ELEMENTS, add_flag, add_note, decide
from catalog_review.flagging.review.forms import (
    ActForm,
    FlagForm,
    PlaceForm,
    ProposalForm,
    VerdictForm,
)
from catalog_review.flagging.review.models import Action
from catalog_review.flagging.review.proposals import propose
from catalog_review.flagging.review.ranking import Position
from catalog_review.flagging.review.rewording import Change, revise_fields
from catalog_review.flagging.review.teamwork import add_comment
from catalog_review.flagging.review.views.queue import queue_of
from catalog_review.flagging.review.views.workbench import field_for, review_page


def _in_background(request: SignedInRequest) -> bool:
    """The page has moved on already, and wants only the receipt or the refusal."""
    return request.headers.get("X-Requested-With") == "fetch"


def _losing_nothing(
    view: Callable[[SignedInRequest, Field], HttpResponse],
) -> Callable[[SignedInRequest, int], HttpResponse]:
    @require_POST
    @wraps(view)
    def posted(request: SignedInRequest, field_id: int) -> HttpResponse:
        try:
            return view(request, field_for(request.user, field_id))
        except (Refused, FormatError) as refusal:
            if _in_background(request):
                return HttpResponse(str(refusal), "text/plain; charset=utf-8", status=400)
            return review_page(request, field_id, refusal)

    return posted


@requires(Role.ARCHIVIST)
@_losing_nothing
def give_verdict(request: SignedInRequest, field: Field) -> HttpResponse:
    form = VerdictForm(request.POST)
    action = _carry_out(form, field, request.user)
    back = _same_place(request, field)
    if _in_background(request):
        receipt = receipts.Receipt(action, back)
        return render(request, "review/_receipt_line.html", {"receipt": receipt})
    receipts.remember(request, action, back)
    values = form.values
    if not values["flag"] or values["verdict"] == Status.OPEN:
        return redirect(back)
    at = Position.parse(request.GET.get("at", ""))
    field.refresh_from_db()
    return redirect(queue_of(request).following(field, values["flag"], values["also"], at))


@requires(Role.ARCHIVIST)
@_losing_nothing
def flag_words(request: SignedInRequest, field: Field) -> HttpResponse:
    values = FlagForm(request.POST).values
    code, _, kind = values["concern"].partition("|")
    flag, was = add_flag(
        field,
        values["words"].replace("\r\n", "\n"),
        code,
        author=request.user,
        start=values["start"],
        kind=kind,
        reason=values["note"],
    )
    if not was:
        messages.success(request, "The words are flagged. Decide now, or leave them in the queue.")
    elif was != flag.status:
        messages.success(request, f"Their flag was “{Status(was).label}”. It is back in the queue.")
    else:
        messages.info(request, f"Those words already have that flag: “{Status(was).label}”.")
    return redirect(_same_place(request, field, flag.pk))


@requires(Role.ARCHIVIST)
@_losing_nothing
def comment(request: SignedInRequest, field: Field) -> HttpResponse:
    values = ActForm(request.POST).values
    add_comment(field, values["note"], author=request.user, based_on=values["based_on"])
    receipts.remember(request, None)
    return redirect(_same_place(request, field))


@requires(Role.VOLUNTEER)
@_losing_nothing
def propose_wording(request: SignedInRequest, field: Field) -> HttpResponse:
    values = ProposalForm(request.POST).values
    propose(
        field,
        values["text"],
        author=request.user,
        reason=values["note"],
        based_on=values["based_on"],
        flag_id=values["flag"],
    )
    receipts.remember(request, None)
    messages.success(request, "Thank you. An archivist will look at your proposal.")
    return redirect(_same_place(request, field))


def _carry_out(form: VerdictForm, field: Field, author: User) -> Action:
    values, act = form.values, form.act(author)
    verdict, expected = values["verdict"], {values["seen"], Status.OPEN}
    on_field = set(field.flags.values_list("pk", flat=True))
    flag_ids = [pk for pk in form.flag_ids if pk in on_field]
    if verdict == Status.REVISED:
        change = Change(field.pk, values["based_on"], values["text"], flag_ids, expected=expected)
        return revise_fields([change], act)
    if verdict in NOTE_ELEMENTS:
        return add_note(flag_ids, verdict, values["text"], act, expected=expected)
    return decide(flag_ids, verdict, act, colleague=values["colleague"], expected=expected)


def _same_place(request: SignedInRequest, field: Field, flag_id: int | None = None) -> str:
    flag_id = flag_id or PlaceForm(request.GET).values["flag"]
    at = Position.parse(request.GET.get("at", ""))
    return queue_of(request).url("review:field", field.pk, flag=flag_id, at=at)
