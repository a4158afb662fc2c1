"""The pages that make a report or a statement for visitors."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render

from catalog_review.catalog.models import Fonds
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.evidence.reports.dashboard.page import counting_warning
from catalog_review.evidence.reports.document.forms import ReportForm
from catalog_review.evidence.reports.document.report import report_on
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
    if "fonds" in form.errors:
        raise Http404
    fonds = form.cleaned_data["fonds"]
    catch_up()
    if valid and kind in CONTENT_TYPES:
        content = write_report(report_on(fonds, form.costing), kind)
        return download(content, CONTENT_TYPES[kind], "catalog-review-report", kind)
    context = {"form": form, "scope": scope_of(fonds), "pace": team_pace()}
    return render(request, "reports/report.html", context, status=200 if valid else 400)
