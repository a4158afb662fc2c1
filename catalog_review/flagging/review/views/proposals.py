from uuid import uuid4

from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.core.formats.records import FormatError
from catalog_review.flagging.review import receipts
from catalog_review.flagging.review.diffs import word_diff
from catalog_review.flagging.review.forms import ActForm
from catalog_review.flagging.review.models import Proposal
from catalog_review.flagging.review.proposals import approve, decline
from catalog_review.flagging.review.views.team import newest_first
from catalog_review.flagging.review.visibility import visible_proposals


@requires(Role.VOLUNTEER)
def index(request: SignedInRequest) -> HttpResponse:
    readable = visible_proposals(request.user)
    # Volunteers can always see what became of their own, if not always the wording.
    proposals = (
        readable if request.user.is_archivist else Proposal.objects.filter(author=request.user)
    )
    proposals = proposals.annotate(is_readable=Exists(readable.filter(pk=OuterRef("pk"))))
    if request.user.is_archivist and "answered" not in request.GET:
        proposals = proposals.filter(state=Proposal.State.WAITING)
    page, older = newest_first(
        request, proposals.select_related("author", "reviewer", "based_on__field__unit")
    )
    rows = [(proposal, word_diff(proposal.based_on.text, proposal.text, 90)) for proposal in page]
    return render(request, "review/proposals.html", {"rows": rows, "older": older})


@requires(Role.ARCHIVIST)
def answer(request: SignedInRequest, proposal_id: int) -> HttpResponse:
    proposals = visible_proposals(request.user).select_related("author", "reviewer", "flag")
    proposal = get_object_or_404(proposals, pk=proposal_id)
    refusal = None
    if request.method == "POST":
        try:
            _answer(request, proposal)
            return redirect("review:proposals")
        except (Refused, FormatError) as error:
            refusal = error
            proposal = get_object_or_404(proposals, pk=proposal_id)
    field = proposal.based_on.field
    outdated = field.current.text != proposal.based_on.text
    typed = request.POST.get("text")
    # What was typed over older wording would take out a colleague's edit.
    overtaken = typed is not None and request.POST.get("based_on") != str(field.current_id)
    fresh = field.current.text if outdated else proposal.text
    context = {
        "proposal": proposal,
        "field": field,
        "unit": field.unit,
        "ancestors": field.unit.ancestors(),
        "changes": word_diff(proposal.based_on.text, proposal.text),
        "since": outdated and word_diff(proposal.based_on.text, field.current.text),
        "token": uuid4(),
        "wording": fresh if typed is None or overtaken else typed,
        "is_typed": typed is not None and not overtaken,
        "unsaved": overtaken and typed,
        "sent": request.POST,
        "refusal": refusal,
    }
    return render(request, "review/proposal.html", context, status=400 if refusal else 200)


def _answer(request: SignedInRequest, proposal: Proposal) -> None:
    form = ActForm(request.POST)
    values = form.values
    if "decline" in request.POST:
        decline(proposal, reviewer=request.user, reply=values["note"])
        messages.success(request, f"Declined. {proposal.author} will see your reply.")
    else:
        action = approve(proposal, values["text"], values["based_on"], form.act(request.user))
        receipts.remember(request, action)
