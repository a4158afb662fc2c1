from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from catalog_review.flagging.guidelines.contents import Page, all_pages, find_page, sections
from catalog_review.flagging.guidelines.examples import Shown, examples_on
from catalog_review.flagging.guidelines.models import Readership
from catalog_review.flagging.guidelines.readership import current_readership, for_readers, may_read
from catalog_review.flagging.guidelines.search import search
from catalog_review.flagging.guidelines.shipped import rule_examples

LONGEST_QUERY = 200


def page_or_404(slug: str) -> Page:
    if not (page := find_page(slug)):
        raise Http404
    return page


@for_readers
def index(request: HttpRequest) -> HttpResponse:
    pages = all_pages()
    query = request.GET.get("q", "").strip()[:LONGEST_QUERY]
    present = [page for page in pages if not page.removed]
    context = {
        "query": query,
        "matches": search(present, _examples(request, present), query) if query else [],
        "sections": sections(pages),
        "removed": [page for page in pages if page.removed],
        "upgraded": [page for page in pages if page.upgrade_waiting],
        "is_open": current_readership() != Readership.TEAM,
    }
    return render(request, "guidelines/index.html", context)


@for_readers
def page(request: HttpRequest, slug: str) -> HttpResponse:
    shown = page_or_404(slug)
    if shown.removed:
        if getattr(request.user, "is_archivist", False):
            return redirect("guidelines:history", slug)
        raise Http404
    heading, neighbours = next(
        (heading, pages)
        for heading, pages in sections(all_pages()).items()
        if any(one.slug == slug for one in pages)
    )
    context = {
        "page": shown,
        "examples": _examples(request, [shown]).get(slug),
        "rule_examples": rule_examples(slug),
        "section": heading,
        "neighbours": neighbours,
    }
    return render(request, "guidelines/page.html", context)


@for_readers
def whole(request: HttpRequest) -> HttpResponse:
    contents = sections(all_pages())
    pages = [page for section in contents.values() for page in section]
    examples = _examples(request, pages)
    chapters = [(page, examples.get(page.slug)) for page in pages]
    return render(request, "guidelines/whole.html", {"sections": contents, "chapters": chapters})


def _examples(request: HttpRequest, pages: list[Page]) -> dict[str, list[Shown]]:
    allowed = may_read(request, Readership.PAGES_AND_EXAMPLES)
    return examples_on([page.slug for page in pages]) if allowed else {}
