"""The page of a fonds and of a unit."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from catalog_review.catalog.models import Fonds, Unit
from catalog_review.catalog.visibility import visible_fields, visible_fonds, visible_units
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.flagging.reading.contents import Contents
from catalog_review.flagging.reading.document import Document
from catalog_review.flagging.reading.forms import PageForm
from catalog_review.flagging.reading.outstanding import changes_since
from catalog_review.flagging.reading.signing import in_force
from catalog_review.flagging.review.history import unit_on


def unit_for(request: SignedInRequest, unit_id: int) -> Unit:
    units = visible_units(request.user).select_related("fonds__source")
    return get_object_or_404(units, pk=unit_id)


@requires(Role.VOLUNTEER)
def fonds_page(request: SignedInRequest, fonds_id: int) -> HttpResponse:
    fonds = get_object_or_404(visible_fonds(request.user).select_related("source"), pk=fonds_id)
    if fonds.unit_id:
        return redirect("catalog:unit", fonds.unit_id)
    return _read(request, fonds, [])


@requires(Role.VOLUNTEER)
def unit_page(request: SignedInRequest, unit_id: int) -> HttpResponse:
    unit = unit_for(request, unit_id)
    return _read(request, unit.fonds, [*unit.ancestors(), unit])


@requires(Role.VOLUNTEER)
def branch(request: SignedInRequest, unit_id: int) -> HttpResponse:
    """The children of a unit, for a table of contents that opens in place."""
    unit = unit_for(request, unit_id)
    context = {"branch": Contents(request.user, unit.fonds).branch(unit)}
    return render(request, "reading/_branch.html", context)


def _read(request: SignedInRequest, fonds: Fonds, line: list[Unit]) -> HttpResponse:
    user, asked = request.user, PageForm(request.GET).values
    unit = line[-1] if line else None
    page = Document(user, fonds, line).page(asked["start"], asked["before"])
    contents = Contents(user, fonds)
    is_whole = not unit or unit.pk == fonds.unit_id
    context: dict[str, Any] = {
        "fonds": fonds,
        "unit": unit,
        "ancestors": line[:-1],
        "subject": fonds if is_whole else unit,
        "is_whole": is_whole,
        "page": page,
        "branch": contents.opened_at([*line, *page.resumed]),
        "here": page.resumed[-1] if page.resumed else unit,
        "flags": contents.flags,
        "flag_count": contents.flags.total if is_whole else contents.flags.by_unit[line[-1].pk],
    }
    if unit:
        removed = visible_fields(user).filter(unit=unit, withdrawn=True)
        context["removed"] = removed.select_related("current").order_by("pk")
    if unit and asked["on"]:
        context |= {"day": asked["on"], "versions": unit_on(asked["on"], user, unit)}
    if user.is_archivist and (signed := in_force(fonds)):
        context |= {"signed": signed, "since": changes_since(signed, fonds) if is_whole else []}
    return render(request, "reading/document.html", context)
