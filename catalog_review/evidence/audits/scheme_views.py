"""Uploading schemes and tagging their branches.

The trees need SciPy, which is imported inside the views so that other pages start without it.
"""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.formats.records import FormatError

from .forms import GroupsForm, TagForm, UploadForm
from .models import Scheme, Tag
from .results import AuditError

BRANCHES_PER_PAGE = 50


@requires(Role.ARCHIVIST)
def upload(request: SignedInRequest) -> HttpResponse:
    from .schemes import store_upload

    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        data = form.cleaned_data
        groups = [name for name in (data["first_group"], data["second_group"]) if name]
        try:
            return redirect(store_upload(data["file"], data["name"], groups))
        except (AuditError, FormatError) as error:
            form.add_error("file", str(error))
    return render(request, "audits/upload.html", {"form": form})


@requires(Role.ARCHIVIST)
def scheme_page(request: SignedInRequest, scheme_id: int) -> HttpResponse:
    from .arrangement_browser import ArrangementBrowser
    from .branches import SchemeBrowser

    scheme, asked = get_object_or_404(Scheme, pk=scheme_id), request.GET
    is_own = scheme.kind == Scheme.Kind.ARRANGEMENT
    browser = ArrangementBrowser(scheme) if is_own else SchemeBrowser(scheme)
    if not (lineage := browser.lineage(key := asked.get("branch", browser.root))):
        raise Http404
    if words := asked.get("q", "").strip()[:200]:
        keys = browser.matching(words)
    else:
        keys = browser.tagged() if "tagged" in asked else browser.below(key)
    page = Paginator(keys, BRANCHES_PER_PAGE).get_page(asked.get("page"))
    context: dict[str, Any] = {
        "scheme": scheme,
        "words": words,
        "listing": bool(words) or "tagged" in asked,
        "here": lineage[-1],
        "trail": lineage[:-1],
        "page": page,
        "branches": browser.describe(list(page)),
        "totals": browser.totals(),
        "choices": [*enumerate(scheme.groups), (Tag.Side.NEITHER.value, "neither")],
        "groups_form": GroupsForm(instance=scheme),
    }
    if "records" in asked:
        context["record_count"], context["records"] = browser.records(key)
    return render(request, "audits/scheme.html", context)


@requires(Role.ARCHIVIST)
@require_POST
def tag(request: SignedInRequest, scheme_id: int) -> HttpResponse:
    from .schemes import set_tag

    scheme, form = get_object_or_404(Scheme.listed(), pk=scheme_id), TagForm(request.POST)
    if not form.is_valid():
        raise AuditError("That is not a tag that a branch can have.")
    set_tag(scheme, form.cleaned_data["key"], form.cleaned_data["side"])
    row = request.POST.get("row")
    return redirect(reverse("audits:scheme", args=[scheme.pk], query=request.GET, fragment=row))


@requires(Role.ARCHIVIST)
@require_POST
def name_groups(request: SignedInRequest, scheme_id: int) -> HttpResponse:
    scheme = get_object_or_404(Scheme.listed(), pk=scheme_id)
    form = GroupsForm(request.POST, instance=scheme)
    if form.is_valid():
        form.save()
        messages.success(request, "The groups have their new names. Their tags are unchanged.")
    else:
        messages.error(request, " ".join(str(e) for own in form.errors.values() for e in own))
    return redirect(scheme)


@requires(Role.MANAGER)
@require_POST
def delete(request: SignedInRequest, scheme_id: int) -> HttpResponse:
    get_object_or_404(Scheme.listed(), pk=scheme_id, kind=Scheme.Kind.UPLOADED).delete()
    messages.success(request, "The scheme and its tags have been deleted. Its audits are kept.")
    return redirect("audits:hierarchy")
