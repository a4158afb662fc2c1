from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.flagging.guidelines import editing
from catalog_review.flagging.guidelines.contents import Page
from catalog_review.flagging.guidelines.forms import PageForm, ReadershipForm
from catalog_review.flagging.guidelines.history import changes, changes_in, versions_of
from catalog_review.flagging.guidelines.markdown import render_markdown
from catalog_review.flagging.guidelines.models import Opening
from catalog_review.flagging.guidelines.readership import choose_readership, current_readership
from catalog_review.flagging.guidelines.shipped import source_of
from catalog_review.flagging.guidelines.views.pages import page_or_404

VERSIONS_PER_PAGE = 20
STEPS = {
    "shipped": (editing.use_shipped_text, "The page shows the supplied text again."),
    "keep": (editing.keep_own_text, "Your text stays as it is."),
    "remove": (editing.remove_page, "The page is removed. Restore a version to bring it back."),
}


@requires(Role.ARCHIVIST)
def edit(request: SignedInRequest, slug: str | None = None) -> HttpResponse:
    page = page_or_404(slug) if slug else None
    initial = {"title": page.title, "body": page.body, "stamp": page.stamp} if page else {}
    form = PageForm(request.POST or None, initial=initial)
    context: dict[str, Any] = {"page": page, "form": form}
    if form.is_valid():
        title, body = form.cleaned_data["title"], form.cleaned_data["body"]
        if "preview" in request.POST:
            context["preview"] = render_markdown(body, top_heading=3)
        else:
            try:
                saved = _save(request, page, **form.cleaned_data)
            except editing.PageConflict as conflict:
                now = conflict.current
                context = {
                    "page": now,
                    "form": PageForm({**form.cleaned_data, "stamp": now.stamp}),
                    "conflict": True,
                    "changes": changes(now.source, source_of(title, body)),
                }
                return render(request, "guidelines/edit.html", context, status=409)
            except Refused as refusal:
                form.add_error("title", str(refusal))
            else:
                messages.success(request, "The page is saved.")
                return redirect("guidelines:page", saved)
    return render(request, "guidelines/edit.html", context)


def _save(request: SignedInRequest, page: Page | None, stamp: str, **text: str) -> str:
    if page is None:
        return editing.add_page(author=request.user, **text)
    editing.save_page(page.slug, stamp, author=request.user, **text)
    return page.slug


@requires(Role.ARCHIVIST)
def history(request: SignedInRequest, slug: str) -> HttpResponse:
    page = page_or_404(slug)
    listed = Paginator(versions_of(slug), VERSIONS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "shown": page,
        "page": listed,
        "versions": [(version, changes_in(version)) for version in listed],
        "upgrade": page.upgrade_waiting and changes(page.shipped_source_seen, page.shipped_source),
    }
    return render(request, "guidelines/history.html", context)


@requires(Role.ARCHIVIST)
@require_POST
def restore(request: SignedInRequest, slug: str, sequence: int) -> HttpResponse:
    version = get_object_or_404(versions_of(slug), sequence=sequence)
    editing.restore_version(version, request.POST.get("stamp", ""), author=request.user)
    messages.success(request, f"Version {sequence} is restored.")
    return redirect("guidelines:page", slug)


@requires(Role.ARCHIVIST)
@require_POST
def take_step(request: SignedInRequest, slug: str, step: str) -> HttpResponse:
    if step not in STEPS:
        raise Http404
    change, done = STEPS[step]
    change(slug, request.POST.get("stamp", ""), author=request.user)
    messages.success(request, done)
    return redirect("guidelines:page", slug)


@requires(Role.MANAGER)
def readers(request: SignedInRequest) -> HttpResponse:
    form = ReadershipForm(request.POST or None, initial={"readership": current_readership().value})
    if form.is_valid():
        readership = form.cleaned_data["readership"]
        choose_readership(readership, manager=request.user)
        messages.success(request, f"Who may read the guide: {readership.label.lower()}.")
        return redirect("guidelines:readers")
    latest = Opening.objects.order_by("pk").last()
    return render(request, "guidelines/readers.html", {"form": form, "latest": latest})
