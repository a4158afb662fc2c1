"""The pages that make a report or a statement for visitors."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render

from catalog_review.catalog.models import Fonds
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.evidence.reports.dashboard.page import counting_warning
from catalog_review.evidence.reports.document.forms import ReportForm
from catalog_review.evidence.reports.document.naming import has_nothing_public
from catalog_review.evidence.reports.document.report import privacy_note, report_on, sections_for
from catalog_review.evidence.reports.document.statement import statements
from catalog_review.evidence.reports.document.writers import CONTENT_TYPES, write_report
from catalog_review.evidence.reports.jobs import catch_up
from catalog_review.evidence.reports.pace import team_pace
from catalog_review.evidence.reports.responses import download
from catalog_review.evidence.reports.scopes import scope_of


@requires(Role.ARCHIVIST)
def statement(request: SignedInRequest, fonds_id: int) -> HttpResponse:
    catch_up()
    scope = scope_of(get_object_or_404(Fonds, pk=fonds_id))
    context = {"scope": scope, "statement": statements([scope])[0], "warning": counting_warning()}
    return render(request, "reports/statement.html", context)


@requires(Role.MANAGER)
def report(request: SignedInRequest) -> HttpResponse:
    form = ReportForm(request.GET, label_suffix="")
    valid, kind = form.is_valid(), request.GET.get("format")
    if form.errors.keys() & {"fonds", "project"}:
        raise Http404
    fonds, project = form.cleaned_data["fonds"], form.cleaned_data["project"]
    catch_up()
    if valid and kind in CONTENT_TYPES:
        made = report_on(fonds, form.costing, project, form.cleaned_data["without"])
        return download(
            write_report(made, kind), CONTENT_TYPES[kind], "catalog-review-report", kind
        )
    scope = scope_of(fonds, project=project)
    form.offer(sections_for(scope))
    pace = team_pace()
    context = {
        "form": form,
        "scope": scope,
        "pace": pace,
        "estimate": pace.estimate(scope.counts),
        "privacy_note": privacy_note(scope),
        "nothing_public": has_nothing_public(scope),
        "warning": counting_warning(),
    }
    return render(request, "reports/report.html", context, status=200 if valid else 400)
