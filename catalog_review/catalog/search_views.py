"""The search page."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from catalog_review.catalog.forms import SearchForm
from catalog_review.catalog.models import Fonds, Unit
from catalog_review.catalog.ranking import Query
from catalog_review.catalog.search import WINDOW, search
from catalog_review.catalog.snippets import snippet
from catalog_review.catalog.visibility import visible_fields, visible_fonds
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.formats.elements import ELEMENTS

HITS_PER_PAGE = 20


@requires(Role.VOLUNTEER)
def search_page(request: SignedInRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    context: dict[str, Any] = {"form": form, "window_size": WINDOW}
    if form.is_valid() and form.cleaned_data["q"]:
        asked = form.cleaned_data
        fonds: Fonds | None = None
        if asked["fonds"]:
            fonds = get_object_or_404(visible_fonds(request.user), pk=asked["fonds"])
        query = Query.parse(asked["q"])
        results = search(
            request.user,
            query,
            ordering=asked["order"] or "relevance",
            grouping=asked["groups"] or "fonds",
            fonds_id=asked["fonds"],
            after=asked["after"] or 0,
        )
        page = Paginator(results.hits, HITS_PER_PAGE).get_page(request.GET.get("page"))
        shown = _described(request.user, [hit.id for hit in page], query)
        context |= {"results": results, "page": page, "shown": shown, "fonds": fonds}
    return render(request, "catalog/search.html", context)


def _described(user: User, unit_ids: list[int], query: Query) -> list[dict[str, Any]]:
    units = Unit.objects.annotate(fonds_title=F("fonds__title")).in_bulk(unit_ids)
    notes = visible_fields(user).filter(unit__in=unit_ids, withdrawn=False).exclude(element="title")
    rows = notes.values_list("unit", "element", "occurrence", "current__text", named=True)
    described: dict[int, dict[str, Any]] = {
        unit_id: {"unit": units[unit_id]} for unit_id in unit_ids
    }
    for note in sorted(rows, key=_place_in_unit):
        if "pieces" not in described[note.unit] and (pieces := snippet(note.current__text, query)):
            described[note.unit] |= {"label": ELEMENTS[note.element], "pieces": pieces}
    return list(described.values())


def _place_in_unit(field: Any) -> tuple[int, bool, int]:
    return list(ELEMENTS).index(field.element), field.occurrence is None, field.occurrence or 0
