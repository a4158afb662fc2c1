"""The search page, and the download of its results."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from catalog_review.catalog.forms import SearchForm
from catalog_review.catalog.models import Fonds
from catalog_review.catalog.ranking import Query
from catalog_review.catalog.search import WINDOW, search
from catalog_review.catalog.search_results import described, results_sheet
from catalog_review.catalog.visibility import visible_fonds
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.core.files.downloads import sheet_download

HITS_PER_PAGE = 20


@requires(Role.VOLUNTEER)
def search_page(request: SignedInRequest) -> HttpResponse:
    form = SearchForm(request.GET, label_suffix="")
    context: dict[str, Any] = {"form": form, "window_size": WINDOW}
    if form.is_valid() and form.cleaned_data["q"]:
        asked = form.cleaned_data
        fonds, query = _fonds(request, asked["fonds"]), Query.parse(asked["q"])
        results = search(
            request.user,
            query,
            ordering=asked["order"] or "relevance",
            grouping=asked["groups"] or "fonds",
            fonds_id=asked["fonds"],
            after=asked["after"] or 0,
        )
        page = Paginator(results.hits, HITS_PER_PAGE).get_page(request.GET.get("page"))
        shown = described(request.user, [hit.id for hit in page], query)
        context |= {"results": results, "page": page, "shown": shown, "fonds": fonds}
    return render(request, "catalog/search.html", context)


@requires(Role.VOLUNTEER)
def download(request: SignedInRequest) -> HttpResponseBase:
    form = SearchForm(request.GET)
    if not form.is_valid() or not form.cleaned_data["q"]:
        raise Refused("Search for something first, then download the results.")
    fonds, query = _fonds(request, form.cleaned_data["fonds"]), Query.parse(form.cleaned_data["q"])
    site = request.build_absolute_uri("/").removesuffix("/")
    sheet = results_sheet(request.user, query, fonds.pk if fonds else None, site)
    return sheet_download(request, "search-results", sheet)


def _fonds(request: SignedInRequest, fonds_id: int | None) -> Fonds | None:
    return get_object_or_404(visible_fonds(request.user), pk=fonds_id) if fonds_id else None
