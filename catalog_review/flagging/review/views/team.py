"""Who did what, and who is to do what."""

from typing import TypeVar

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Model, QuerySet
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from catalog_review.catalog.models import Fonds
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.flagging.review import receipts
from catalog_review.flagging.review.forms import AssignmentForm, PlaceForm, UndoForm
from catalog_review.flagging.review.models import Action
from catalog_review.flagging.review.teamwork import assign, reviewers
from catalog_review.flagging.review.undoing import undo

Row = TypeVar("Row", bound=Model)
PAGE_SIZE = 40


def newest_first(request: SignedInRequest, rows: QuerySet[Row]) -> tuple[list[Row], int | None]:
    """A page of rows, and the value of `before` that gives the next page."""
    if before := PlaceForm(request.GET).values["before"]:
        rows = rows.filter(pk__lt=before)
    page = list(rows.order_by("-pk")[: PAGE_SIZE + 1])
    return page[:PAGE_SIZE], page[PAGE_SIZE - 1].pk if len(page) > PAGE_SIZE else None


@requires(Role.ARCHIVIST)
def actions(request: SignedInRequest) -> HttpResponse:
    done = Action.objects.filter(undoes=None)
    if "everyone" not in request.GET:
        done = done.filter(author=request.user)
    page, older = newest_first(
        request, done.select_related("author", "field__unit", "undone_by__author")
    )
    return render(request, "review/actions.html", {"actions": page, "older": older})


@requires(Role.ARCHIVIST)
@require_POST
def undo_action(request: SignedInRequest) -> HttpResponse:
    values = UndoForm(request.POST).values
    action = undo(values["batch"], author=request.user)
    receipts.remember(request, action)
    back = values["back"]
    if not (back.startswith("/") and url_has_allowed_host_and_scheme(back, None)):
        back = reverse("review:actions")
    return redirect(back)


@requires(Role.ARCHIVIST)
def assignments(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        values = AssignmentForm(request.POST).values
        fonds = get_object_or_404(Fonds, pk=values["fonds"])
        assign(fonds, values["reviewer"], by=request.user)
        messages.success(request, f"Assigned to {values['reviewer'] or 'nobody'}.")
        return redirect(request.get_full_path())
    every = Fonds.objects.filter(withdrawn=False).select_related("assignment__reviewer")
    if name := request.GET.get("name", "").strip()[:200]:
        every = every.filter(title__icontains=name)
    page = Paginator(every.order_by(Lower("title"), "pk"), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    context = {"page": page, "name": name, "reviewers": list(reviewers())}
    return render(request, "review/assignments.html", context)
