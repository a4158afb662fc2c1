"""The Audits page, the forms that start an audit, and its result."""

from io import BytesIO

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.formats import spreadsheet

from . import forms
from .export import as_json, as_sheets
from .models import Audit, Scheme
from .presenting import sections_for_page, withhold_restricted
from .starting import delete_audit, run_again, start_audit

AUDITS_PER_PAGE = 20
FORMS: dict[str, type[forms.AuditForm]] = {
    "hierarchy": forms.HierarchyForm,
    "wording": forms.WordingForm,
    "search": forms.SearchAuditForm,
    "outside": forms.ResultListForm,
}


@requires(Role.ARCHIVIST)
def index(request: SignedInRequest) -> HttpResponse:
    audits = Audit.objects.select_related("job", "created_by").defer("result").order_by("-pk")
    page = Paginator(audits, AUDITS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "latest": Audit.latest_of_each_kind(),
        "page": page,
        "running": any(audit.job and audit.job.unfinished for audit in page),
    }
    return render(request, "audits/index.html", context)


@requires(Role.ARCHIVIST)
def start(request: SignedInRequest, name: str) -> HttpResponse:
    form = FORMS[name](initial={"scheme": request.GET.get("scheme")})
    if request.method == "POST":
        form = FORMS[name](request.POST, request.FILES)
        if form.is_valid():
            seed = form.cleaned_data["seed"]
            return redirect(
                start_audit(form.kind, form.options(), form.uploads(), seed, request.user)
            )
    context = {"form": form, "schemes": Scheme.listed()}
    return render(request, f"audits/start_{name}.html", context)


@requires(Role.ARCHIVIST)
def result(request: SignedInRequest, audit_id: int) -> HttpResponse:
    audit = get_object_or_404(Audit, pk=audit_id)
    withhold_restricted(audit, request.user)
    context = {
        "audit": audit,
        "sections": sections_for_page(audit),
        "may_delete": audit.may_be_deleted_by(request.user),
    }
    return render(request, "audits/result.html", context)


@requires(Role.ARCHIVIST)
def download(request: SignedInRequest, audit_id: int, kind: str) -> HttpResponse:
    audit = get_object_or_404(Audit, pk=audit_id)
    if not audit.finished_at:
        raise Http404
    withhold_restricted(audit, request.user)
    if kind == "json":
        response: HttpResponse = JsonResponse(as_json(audit))
    else:
        response = HttpResponse(content_type=spreadsheet.CONTENT_TYPES[kind])
        workbook = BytesIO()
        spreadsheet.write(workbook, kind, as_sheets(audit))
        response.content = workbook.getvalue()
    name = f"{audit.kind}-audit-{audit.finished_at:%Y-%m-%d}.{kind}"
    response["Content-Disposition"] = f'attachment; filename="{name}"'
    return response


@requires(Role.ARCHIVIST)
@require_POST
def again(request: SignedInRequest, audit_id: int) -> HttpResponse:
    return redirect(run_again(get_object_or_404(Audit, pk=audit_id), request.user))


@requires(Role.ARCHIVIST)
@require_POST
def discard(request: SignedInRequest, audit_id: int) -> HttpResponse:
    if audit := Audit.objects.filter(pk=audit_id).first():
        delete_audit(audit, request.user)
        messages.success(request, f"The {str(audit).lower()} of “{audit.subject}” is deleted.")
    else:
        messages.info(request, "That audit had already been deleted.")
    return redirect("audits:index")
