"""Who did what, and who is to do what."""

from typing import TypeVar

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Model, Q, QuerySet
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from catalog_review.catalog.fonds_picker import FondsPicker
from catalog_review.catalog.models import Fonds
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.flagging.review import receipts
from catalog_review.flagging.review.forms import PlaceForm, UndoForm
from catalog_review.flagging.review.models import Action, Assignment
from catalog_review.flagging.review.teamwork import assign_all, reviewers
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


class AssignmentForm(forms.Form):
    fonds = forms.ModelMultipleChoiceField(
        Fonds.objects.all(),
        label="Collections",
        widget=FondsPicker(many=True),
        error_messages={"required": "Type part of a title, and choose it from the list."},
    )
    reviewer = forms.ModelChoiceField(reviewers(), required=False, empty_label="Nobody")


@requires(Role.ARCHIVIST)
def assignments(request: SignedInRequest) -> HttpResponse:
    initial = {"fonds": request.GET.getlist("fonds"), "reviewer": request.user}
    form, status = AssignmentForm(request.POST or None, initial=initial, label_suffix=""), 400
    if form.is_valid():
        chosen, reviewer = list(form.cleaned_data["fonds"]), form.cleaned_data["reviewer"]
        try:
            assign_all(chosen, reviewer, by=request.user)
            what = f"“{chosen[0]}” is" if len(chosen) == 1 else f"{len(chosen):,} collections are"
            messages.success(request, f"{what} now assigned to {reviewer or 'nobody'}.")
            return redirect("review:assignments")
        except PermissionDenied as refusal:
            form.add_error(None, str(refusal))
            status = 403
    held = Assignment.objects.filter(fonds__withdrawn=False).select_related("fonds", "reviewer")
    if name := request.GET.get("name", "").replace("\0", "").strip()[:200]:
        held = held.filter(Q(fonds__title__icontains=name) | Q(reviewer__name__icontains=name))
    held = held.alias(is_mine=Q(reviewer=request.user))
    held = held.order_by("-is_mine", "reviewer__name", Lower("fonds__title"), "pk")
    page = Paginator(held, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"form": form, "page": page, "name": name}
    return render(
        request, "review/assignments.html", context, status=status if form.errors else 200
    )
