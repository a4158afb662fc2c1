"""The dashboard pages."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog_review.catalog.models import Fonds, Unit
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.charts.chart import Chart
from catalog_review.core.errors import Refused
from catalog_review.core.formats import spreadsheet
from catalog_review.evidence.reports import labels, model_record
from catalog_review.evidence.reports.counts.measures import Measure
from catalog_review.evidence.reports.dashboard.page import (
    TABS,
    counting_warning,
    dashboard_of,
    tabs_of,
)
from catalog_review.evidence.reports.dashboard.places import ORDERS, every_part
from catalog_review.evidence.reports.dashboard.progress import estimate_charts
from catalog_review.evidence.reports.dashboard.sign_offs import row_of, sign_offs
from catalog_review.evidence.reports.dashboard.spot_check import latest_spot_check
from catalog_review.evidence.reports.drill_down import descriptions_behind
from catalog_review.evidence.reports.fonds_table import covers
from catalog_review.evidence.reports.forms import NarrowingForm
from catalog_review.evidence.reports.jobs import ask_for_recount, catch_up
from catalog_review.evidence.reports.pace import team_pace
from catalog_review.evidence.reports.responses import download
from catalog_review.evidence.reports.scopes import Scope, scope_of
from catalog_review.flagging.analysis.models import ModelVersion
from catalog_review.flagging.projects.scope import in_project_fonds

PARTS_PER_PAGE = 50


@requires(Role.ARCHIVIST)
def dashboard(request: SignedInRequest, **subject: int) -> HttpResponse:
    scope = _scope(request, **subject)
    if isinstance(scope.subject, Unit) and scope.subject.fonds.unit_id == scope.subject.pk:
        return redirect(replace(scope, subject=scope.subject.fonds).url)
    tabs, slug = tabs_of(scope), request.GET.get("tab", "overview")
    if slug not in TABS:
        raise Http404
    if slug not in tabs:
        return redirect(scope.url)
    page = dashboard_of(scope, team_pace())
    timed = estimate_charts(scope, page.pace) if slug == "progress" else {}
    if "csv" in request.GET:
        return _csv(page.charts | timed, request.GET["csv"])
    context = _header(scope, slug) | {
        "dashboard": page,
        "section": tabs[slug].section(scope),
        "estimate_charts": timed,
    }
    if slug == "overview":
        context |= {
            "sign_offs": sign_offs(scope, request.user),
            "row": row_of(scope, request.user),
            "spot_check": latest_spot_check(scope),
            "progress_url": scope.address(tab="progress"),
        }
    return render(request, "reports/dashboard.html", context)


@requires(Role.ARCHIVIST)
def parts(request: SignedInRequest, **subject: int) -> HttpResponse:
    scope = _scope(request, **subject)
    orders = ORDERS if scope.covers_gender else {"to_review": ORDERS["to_review"]}
    order = request.GET.get("order", "to_review")
    if order not in orders:
        raise Http404
    rollups = scope.ranked(order)
    if "csv" in request.GET:
        chart = every_part(scope, scope.parts(list(rollups)), team_pace())
        return _csv({"counts": chart}, request.GET["csv"])
    page = Paginator(rollups, PARTS_PER_PAGE).get_page(request.GET.get("page"))
    chart = every_part(scope, scope.parts(list(page)), team_pace(), order)
    context = {"page": page, "chart": chart, "orders": orders, "order": order}
    return render(request, "reports/parts.html", _header(scope, "parts") | context)


@requires(Role.ARCHIVIST)
def descriptions(request: SignedInRequest, **subject: int) -> HttpResponse:
    scope = _scope(request, **subject)
    try:
        measure = Measure.parse(request.GET.get("measure", ""))
        title, after = labels.describe(measure), int(request.GET.get("after", 0))
    except (KeyError, ValueError):
        raise Http404 from None
    listing = descriptions_behind(scope, measure, request.user, after)
    context = {"scope": scope, "title": title, "listing": listing}
    return render(request, "reports/descriptions.html", context)


@requires(Role.ARCHIVIST)
def model(request: SignedInRequest) -> HttpResponse:
    catch_up()
    scope = scope_of()
    local, tested = model_record.local_charts(scope), model_record.tested_charts()
    if "csv" in request.GET:
        return _csv(local | tested, request.GET["csv"])
    context = {
        "scope": scope,
        "local": local,
        "tested": tested,
        "record": model_record.local_record(scope),
        "expectations": model_record.expectations(),
        "model": ModelVersion.objects.defer("adapter").get(active=True),
    }
    return render(request, "reports/model.html", context)


@requires(Role.MANAGER)
@require_POST
def recount(request: SignedInRequest) -> HttpResponse:
    ask_for_recount(request.user)
    messages.success(request, "The whole catalogue will be counted again.")
    return redirect("reports:index")


def _scope(
    request: SignedInRequest, fonds_id: int | None = None, unit_id: int | None = None
) -> Scope:
    catch_up()
    subject: Fonds | Unit | None = None
    if unit_id is not None:
        subject = get_object_or_404(Unit.objects.select_related("fonds"), pk=unit_id)
    elif fonds_id is not None:
        subject = get_object_or_404(Fonds, pk=fonds_id)
    scope = scope_of(subject, **NarrowingForm(request.GET).asked())
    if scope.project and scope.topic and not covers(scope.project, scope.topic):
        raise Refused(f"“{scope.topic}” is not a topic of the project “{scope.project}”.")
    if subject and scope.project:
        fonds = Fonds.objects.filter(in_project_fonds(scope.project, "pk"), pk=-scope.keys[1])
        if not fonds.exists():
            raise Refused(f"This collection is not in the project “{scope.project}”.")
    return scope


def _header(scope: Scope, open_tab: str) -> dict[str, Any]:
    tabs = {slug: (tab.label, scope.address(tab=slug)) for slug, tab in tabs_of(scope).items()}
    tabs["overview"] = TABS["overview"].label, scope.url
    if scope.ranked("to_review").exists():
        tabs["parts"] = f"Every {scope.part}", scope.address("parts/")
    else:
        tabs.pop("places", None)
    return {
        "scope": scope,
        "tabs": [(label, address, slug == open_tab) for slug, (label, address) in tabs.items()],
        "warning": counting_warning(),
    }


def _csv(charts: Mapping[str, Chart], name: str) -> HttpResponse:
    if name not in charts:
        raise Http404
    content = b"".join(spreadsheet.csv_chunks(charts[name].sheet()))
    return download(content, spreadsheet.CONTENT_TYPES["csv"], name, "csv")
