"""The forms that open within the document. Each is also a page, for a browser without scripts."""

from typing import Any
from uuid import uuid4

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from catalog_review.catalog.models import Unit
from catalog_review.catalog.revisions import EditConflict
from catalog_review.catalog.visibility import visible_fields
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.core.formats.records import FormatError
from catalog_review.flagging.analysis.models import Status
from catalog_review.flagging.reading.forms import EditForm, NoteForm
from catalog_review.flagging.reading.views.document import unit_for
from catalog_review.flagging.review import receipts
from catalog_review.flagging.review.decisions import add_unit_note
from catalog_review.flagging.review.diffs import word_diff
from catalog_review.flagging.review.house_templates import templates_for
from catalog_review.flagging.review.models import Action, Purpose
from catalog_review.flagging.review.rewording import Change, revise_fields

# How much of the unchanged text a conflict shows around each difference.
CONFLICT_REACH = 200


@requires(Role.ARCHIVIST)
def edit(request: SignedInRequest, field_id: int) -> HttpResponse:
    fields = visible_fields(request.user).select_related("current__author", "unit__fonds")
    field = get_object_or_404(fields, pk=field_id)
    context: dict[str, Any] = {"field": field, "text": field.current.text}
    if request.method == "POST":
        form = EditForm(request.POST)
        try:
            change = Change(field.pk, form.values["based_on"], form.values["text"])
            action = revise_fields([change], form.act(request.user))
            return _saved(request, form, action, field.unit, f"field-{field.pk}")
        except (Refused, FormatError) as refusal:
            text = request.POST.get("text", "").replace("\r\n", "\n")
            # The form moves on to their version only once their wording has been shown.
            context |= {"refusal": refusal, "text": text, "based_on": request.POST.get("based_on")}
            if isinstance(refusal, EditConflict):
                field.current = refusal.current
                context["conflict"] = word_diff(field.current.text, text, CONFLICT_REACH)
                del context["based_on"]
    context["reasons"] = templates_for(Purpose.REASON)
    return _form(request, "reading/edit.html", field.unit, context)


@requires(Role.ARCHIVIST)
def add_note(request: SignedInRequest, unit_id: int) -> HttpResponse:
    unit = unit_for(request, unit_id)
    context: dict[str, Any] = {}
    if request.method == "POST":
        form = NoteForm(request.POST)
        try:
            values, act = form.values, form.act(request.user)
            action = add_unit_note(unit, values["kind"], values["text"], act, values["internal"])
            return _saved(request, form, action, unit, f"unit-{unit.pk}")
        except (Refused, FormatError) as refusal:
            context["refusal"] = refusal
    context["offered"] = {
        Status.CONTEXT.value: templates_for(Purpose.CONTEXT),
        Status.WARNED.value: templates_for(Purpose.WARNING),
    }
    return _form(request, "reading/note.html", unit, context)


def _saved(
    request: SignedInRequest, form: EditForm, action: Action, unit: Unit, anchor: str
) -> HttpResponse:
    back = f"{form.values['back'] or unit.get_absolute_url()}#{anchor}"
    receipts.remember(request, action, back)
    return redirect(back)


def _form(
    request: SignedInRequest, template: str, unit: Unit, context: dict[str, Any]
) -> HttpResponse:
    """After a refusal, the form comes back with all that was typed."""
    context |= {"unit": unit, "ancestors": unit.ancestors(), "token": uuid4(), "sent": request.POST}
    status = 409 if "conflict" in context else 400 if "refusal" in context else 200
    return render(request, template, context, status=status)
