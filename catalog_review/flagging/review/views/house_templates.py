"""House templates: what is in force, and a manager's change to one scope."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.core.formats.records import FormatError
from catalog_review.flagging.review.house_templates import (
    MOST_TEMPLATES,
    REASONS,
    TemplateBook,
    purposes_of,
    save_templates,
    shipped,
)
from catalog_review.flagging.review.teamwork import managers


@requires(Role.ARCHIVIST)
def index(request: SignedInRequest) -> HttpResponse:
    book = TemplateBook()
    groups = {
        heading: [
            {
                "scope": scope,
                "label": label,
                "own": book.own.get(scope),
                "texts": [
                    (purpose.label, texts)
                    for purpose in purposes_of(scope)
                    if (texts := book.texts(scope).get(purpose))
                ],
            }
            for scope, label in scopes.items()
        ]
        for heading, scopes in book.scopes().items()
    }
    context = {"groups": groups, "managers": managers()}
    return render(request, "review/house_templates.html", context)


@requires(Role.MANAGER)
def edit(request: SignedInRequest) -> HttpResponse:
    book, scope = TemplateBook(), request.GET.get("scope", "")
    labels = {name: label for group in book.scopes().values() for name, label in group.items()}
    if scope not in labels:
        raise Http404
    texts, refusal = book.texts(scope), None
    if request.method == "POST":
        sent = request.POST
        texts = {purpose.value: sent.getlist(purpose) for purpose in purposes_of(scope)}
        if "restore" in sent:
            texts = shipped().get(scope, {})
        try:
            changed = save_templates(
                scope, texts, author=request.user, based_on=sent.get("based_on", "")
            )
        except (Refused, FormatError) as error:
            refusal = error
        else:
            said = "are saved" if changed else "were the same, so nothing changed"
            messages.success(request, f"The templates for “{labels[scope]}” {said}.")
            return redirect("review:templates")
    is_overtaken = refusal and request.POST.get("based_on") != book.version(scope)
    context = {
        "label": labels[scope],
        "own": book.own.get(scope),
        "version": book.version(scope),
        "refusal": refusal,
        "sections": [
            {
                "purpose": purpose,
                "is_reason": purpose in REASONS,
                "texts": (kept := [*filter(str.strip, texts.get(purpose, ()))])
                + [""] * (len(kept) < MOST_TEMPLATES),
                "theirs": book.texts(scope).get(purpose, ()) if is_overtaken else None,
            }
            for purpose in purposes_of(scope)
        ],
    }
    return render(request, "review/edit_templates.html", context, status=400 if refusal else 200)
