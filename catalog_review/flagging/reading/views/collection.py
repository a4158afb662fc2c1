"""Renaming a collection, signing it off and reopening it."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog_review.catalog.models import Fonds
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.core.formats.records import FormatError
from catalog_review.flagging.reading import signing
from catalog_review.flagging.reading.forms import RenameForm, SignOffForm
from catalog_review.flagging.reading.outstanding import changes_since, loose_ends_in, undecided_in
from catalog_review.flagging.reading.renaming import LONGEST_NAME, catalogue_title, rename
from catalog_review.flagging.review.house_templates import templates_for
from catalog_review.flagging.review.models import Purpose

STILL_OPEN = "Some wording is still under review."
SIGN_OFFS_SHOWN = 20


def _fonds(fonds_id: int) -> Fonds:
    return get_object_or_404(Fonds.objects.select_related("unit", "source"), pk=fonds_id)


@requires(Role.ARCHIVIST)
def rename_fonds(request: SignedInRequest, fonds_id: int) -> HttpResponse:
    fonds = _fonds(fonds_id)
    context: dict[str, Any] = {"fonds": fonds, "name": fonds.title, "longest": LONGEST_NAME}
    if request.method == "POST":
        try:
            values = RenameForm(request.POST).values
            name = None if values["reset"] else values["name"]
            renamed = rename(fonds, name, author=request.user, based_on=values["based_on"])
            if renamed.title != fonds.title:
                messages.success(request, f"Renamed. It was “{fonds.title}”.")
            return redirect(fonds)
        except (Refused, FormatError) as refusal:
            context |= {"refusal": refusal, "name": request.POST.get("name", "")}
    context["catalogue_title"] = catalogue_title(fonds)
    if fonds.unit:
        titles = fonds.unit.fields.filter(element="title", withdrawn=False, internal=False)
        context["title_field"] = titles.order_by("occurrence", "pk").first()
    status = 400 if "refusal" in context else 200
    return render(request, "reading/rename.html", context, status=status)


@requires(Role.ARCHIVIST)
def sign_off_page(request: SignedInRequest, fonds_id: int) -> HttpResponse:
    fonds = _fonds(fonds_id)
    typed: dict[str, Any] = {}
    if request.method == "POST":
        try:
            values = SignOffForm(request.POST).values
            values["undecided"] = values["undecided"] or 0
            signing.sign_off(fonds, author=request.user, **values)
            return redirect(fonds)
        except (Refused, FormatError) as refusal:
            sent = request.POST
            typed = {"refusal": refusal, "note": sent.get("note", "")}
            typed["describe_whole"] = "describe_whole" in sent
    context = _sign_off_context(request, fonds) | typed
    return render(request, "reading/sign_off.html", context, status=400 if typed else 200)


def _sign_off_context(request: SignedInRequest, fonds: Fonds) -> dict[str, Any]:
    history = list(signing.sign_offs().filter(fonds=fonds).order_by("-pk")[:SIGN_OFFS_SHOWN])
    signed = next((each for each in history if not each.reopened_at), None)
    undecided = undecided_in(fonds)
    offered = templates_for(Purpose.PROCESSING, name=str(request.user))
    if undecided:
        offered = [f"{text} {STILL_OPEN}" for text in offered] or [STILL_OPEN]
    standing = signing.wording_of(signed) if signed else ""
    note = standing
    if history and not signed and history[0].is_readable:  # type: ignore[attr-defined]
        # Reopening takes the note out of the description, but nobody should have to retype it.
        last = history[0]
        note = last.field.current.text if last.field else last.note
    if not undecided:
        note = note.removesuffix(STILL_OPEN).strip()
    return {
        "fonds": fonds,
        "signed": signed,
        "standing": standing,
        "since": changes_since(signed, fonds) if signed else [],
        "based_on": signing.version_of(signed),
        "history": history,
        "undecided": undecided,
        "undecided_count": sum(item.count for item in undecided),
        "loose_ends": loose_ends_in(fonds),
        "offered": offered,
        "note": note or next(iter(offered), ""),
        "longest": signing.LONGEST_NOTE,
        "describe_whole": not signed or bool(signed.field),
    }


@requires(Role.ARCHIVIST)
@require_POST
def reopen_fonds(request: SignedInRequest, fonds_id: int) -> HttpResponse:
    fonds = _fonds(fonds_id)
    based_on = SignOffForm(request.POST).values["based_on"]
    if signing.reopen(fonds, author=request.user, based_on=based_on):
        messages.success(
            request,
            "Reopened. Your catalogue has the processing note already, so it stays in the "
            "description of the whole. Edit it there if it no longer holds.",
        )
    else:
        messages.success(request, "Reopened. Exports no longer carry your processing note.")
    return redirect(fonds)
