from typing import NamedTuple

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode

from catalog_review.catalog.visibility import visible_fonds
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.evidence.reports.dashboard.page import counting_warning
from catalog_review.evidence.reports.figures import figures_of
from catalog_review.evidence.reports.fonds_table import COLUMNS, Collections
from catalog_review.evidence.reports.home.forms import CollectionsForm
from catalog_review.evidence.reports.home.steps import last_place, next_step
from catalog_review.flagging.projects.scope import visible_projects

FONDS_PER_PAGE = 50
DEFAULT_SORT = "-high"


class Heading(NamedTuple):
    text: str
    # The value of `sort` that a click gives, and that of aria-sort now.
    sort: str
    direction: str


@requires(Role.VOLUNTEER)
def home(request: SignedInRequest) -> HttpResponse:
    user = request.user
    if not visible_fonds(user).exists():
        return render(request, "home/empty.html")
    form = CollectionsForm(user, request.GET)
    asked = form.asked()
    figures = figures_of(asked["project"], user)
    form.offer(sorted({*figures.topics, asked["topic"]} - {""}))

    collections, sort = Collections(user, asked["project"], asked["topic"]), asked["sort"]
    matching = collections.matching(asked["name"], asked["owner"], asked["state"])
    sort = sort or DEFAULT_SORT
    ids = collections.sorted_ids(matching, sort.removeprefix("-"), sort.startswith("-"))
    page = Paginator(ids, FONDS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "form": form,
        "has_projects": visible_projects(user).exists(),
        "is_filtered": any(value for name, value in asked.items() if name != "sort"),
        "collections": collections,
        "narrowing": urlencode(collections.narrowing),
        "headings": {column: _heading(column, sort) for column in COLUMNS},
        "page": page,
        "rows": collections.rows(list(page)),
        "place": (place := last_place(collections)),
        "step": next_step(collections, place),
        "warning": counting_warning(),
    }
    return render(request, "home/index.html", context)


def _heading(column: str, sort: str) -> Heading:
    text, descending = COLUMNS[column]
    if sort.removeprefix("-") != column:
        return Heading(text, "-" * descending + column, "")
    if sort.startswith("-"):
        return Heading(text, column, "descending")
    return Heading(text, f"-{column}", "ascending")
