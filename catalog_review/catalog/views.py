from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from catalog_review.catalog import tree
from catalog_review.catalog.forms import WindowForm
from catalog_review.catalog.models import Unit
from catalog_review.catalog.visibility import visible_fields, visible_fonds, visible_units
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.formats.elements import ELEMENTS


@requires(Role.VOLUNTEER)
def fonds_page(request: SignedInRequest, fonds_id: int) -> HttpResponse:
    fonds = get_object_or_404(visible_fonds(request.user), pk=fonds_id)
    if fonds.unit_id:
        return redirect("catalog:unit", fonds.unit_id)
    top_units = visible_units(request.user).filter(fonds=fonds, parent=None)
    context = {"fonds": fonds, "window": _window(request, top_units)}
    return render(request, "catalog/fonds.html", context)


@requires(Role.VOLUNTEER)
def unit_page(request: SignedInRequest, unit_id: int) -> HttpResponse:
    units = visible_units(request.user)
    unit = get_object_or_404(units.select_related("fonds__source"), pk=unit_id)
    readable = visible_fields(request.user).filter(unit=unit).select_related("current__author")
    fields = sorted(readable, key=_place_in_unit)
    context = {
        "unit": unit,
        "ancestors": unit.ancestors(),
        "fields": [field for field in fields if not field.withdrawn],
        "removed": [field for field in fields if field.withdrawn],
        "window": _window(request, units.filter(parent=unit)),
    }
    return render(request, "catalog/unit.html", context)


@requires(Role.VOLUNTEER)
def branch(request: SignedInRequest, unit_id: int) -> HttpResponse:
    """The children of a unit, for a tree that opens in place."""
    units = visible_units(request.user)
    unit = get_object_or_404(units, pk=unit_id)
    context = {"window": _window(request, units.filter(parent=unit)), "above": unit}
    return render(request, "catalog/_tree.html", context)


def _place_in_unit(field: Any) -> tuple[int, bool, int]:
    return list(ELEMENTS).index(field.element), field.occurrence is None, field.occurrence or 0


def _window(request: SignedInRequest, siblings: QuerySet[Unit]) -> tree.Window:
    form = WindowForm(request.GET)
    asked = form.cleaned_data if form.is_valid() else {}
    after, before = (
        siblings.filter(pk=asked[edge]).first() if asked.get(edge) else None
        for edge in ("after", "before")
    )
    return tree.window(siblings, after, before)
