"""The progress report, and the pages on which a manager edits its text and examples."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.evidence.reports.dashboard.page import counting_warning
from catalog_review.evidence.reports.document.naming import has_nothing_public
from catalog_review.evidence.reports.document.progress import drafting
from catalog_review.evidence.reports.document.progress.changes import candidates, examples_of
from catalog_review.evidence.reports.document.progress.content import progress_on, written_text
from catalog_review.evidence.reports.document.progress.coverage import Coverage, recent_periods
from catalog_review.evidence.reports.document.progress.forms import (
    CoverageForm,
    ExampleForm,
    TextForm,
)
from catalog_review.evidence.reports.jobs import catch_up

CANDIDATES_PER_PAGE = 15


@requires(Role.ARCHIVIST)
def report(request: SignedInRequest) -> HttpResponse:
    form = _coverage_form(request)
    context = _shared(form.coverage) | {"form": form, "periods": _periods(form.coverage)}
    if form.errors:
        return render(request, "reports/progress/report.html", context, status=400)
    catch_up()
    progress = progress_on(form.coverage)
    context |= {
        "progress": progress,
        "warning": counting_warning(),
        "nothing_public": has_nothing_public(progress.scope),
    }
    return render(request, "reports/progress/report.html", context)


@requires(Role.MANAGER)
def text(request: SignedInRequest) -> HttpResponse:
    coverage, theirs = _coverage_form(request).coverage, None
    form = TextForm(
        initial=vars(written_text(drafting.draft_of(coverage.project))), label_suffix=""
    )
    if request.method == "POST":
        form = TextForm(request.POST, label_suffix="")
        if form.is_valid():
            try:
                drafting.save_text(coverage.project, **form.cleaned_data)
            except drafting.TextConflict as conflict:
                theirs = conflict.saved
                form = TextForm(request.POST.dict() | {"version": theirs.version}, label_suffix="")
                form.add_error(None, str(conflict))
            else:
                messages.success(request, "The text is saved.")
                return redirect(_address("progress", coverage))
    context = _shared(coverage) | {"form": form, "theirs": theirs}
    return render(
        request, "reports/progress/text.html", context, status=400 if form.errors else 200
    )


@requires(Role.MANAGER)
def examples(request: SignedInRequest) -> HttpResponse:
    coverage = _coverage_form(request).coverage
    if request.method == "POST":
        _change_examples(request, coverage)
        return redirect(request.get_full_path())
    picked = drafting.picked_examples(coverage)
    words = request.GET.get("q", "").strip()[:100]
    taken = {example.field.pk for example in picked}
    others = [pk for pk in candidates(coverage, words) if pk not in taken]
    page = Paginator(others, CANDIDATES_PER_PAGE).get_page(request.GET.get("page"))
    context = _shared(coverage) | {
        "picked": picked,
        "words": words,
        "page": page,
        "others": examples_of(coverage, list(page)),
    }
    return render(request, "reports/progress/examples.html", context)


def _change_examples(request: SignedInRequest, coverage: Coverage) -> None:
    form = ExampleForm(request.POST)
    if not form.is_valid():
        raise Refused("That is not a change that the report can quote.")
    if field_id := form.cleaned_data["remove"]:
        drafting.drop_example(coverage.project, field_id)
    elif field_id := form.cleaned_data["add"]:
        try:
            drafting.pick_example(coverage, field_id)
        except Refused as refusal:
            messages.error(request, str(refusal))


def _coverage_form(request: SignedInRequest) -> CoverageForm:
    form = CoverageForm(request.GET, label_suffix="")
    if "project" in form.errors:
        raise Http404
    return form


def _address(name: str, coverage: Coverage) -> str:
    return reverse(f"reports:{name}", query=coverage.parameters)


def _shared(coverage: Coverage) -> dict[str, Any]:
    pages = {"Report": "progress", "Text": "progress_text", "Examples": "progress_examples"}
    return {
        "coverage": coverage,
        "most_examples": drafting.MOST_EXAMPLES,
        "tabs": {label: _address(name, coverage) for label, name in pages.items()},
    }


def _periods(coverage: Coverage) -> dict[str, str]:
    """Each usual period's address, which is empty for the one that is shown."""
    periods = recent_periods(timezone.localdate()).items()
    others = {label: Coverage(coverage.project, *days) for label, days in periods}
    return {
        label: "" if other == coverage else _address("progress", other)
        for label, other in others.items()
    }
