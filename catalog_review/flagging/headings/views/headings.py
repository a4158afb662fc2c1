"""The list of headings, one heading's page, and the preview of an action."""

from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from catalog_review.catalog.models import Unit
from catalog_review.catalog.visibility import visible_fields
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.core.formats.headings import (
    HEADING_ELEMENTS,
    TYPES,
    Authority,
    entries_in,
    key_of,
    parts_of,
)
from catalog_review.core.formats.records import FormatError
from catalog_review.core.jobs.queue import is_under_way
from catalog_review.flagging.headings import editing, listing
from catalog_review.flagging.headings.forms import (
    ADD,
    CHANGE,
    REMOVE,
    UPDATE,
    USUAL_REASONS,
    EditForm,
    ScopeForm,
)
from catalog_review.flagging.headings.jobs import INDEX
from catalog_review.flagging.headings.known import known_changes
from catalog_review.flagging.headings.models import Use
from catalog_review.flagging.headings.planning import MOST_USES
from catalog_review.flagging.headings.preview import preview_rows
from catalog_review.flagging.review import receipts
from catalog_review.flagging.review.forms import UndoForm

PAGE_SIZE = 50
SHOWN = 20
_READING = (INDEX, "exchange.import", "exchange.read_again", "analysis.classify", "terms.rescan")
_NOTHING_TO_DO = {
    CHANGE: "This would change no heading. A source or URI can change only along with the words.",
    ADD: "Every unit that has this heading has the new one already.",
    REMOVE: "No access point has this heading. A creator can be changed, but not removed.",
    UPDATE: "No heading in the catalogue has a known change.",
}


def _address(name: str, unit: Unit | None, **parameters: Any) -> str:
    query = urlencode({**parameters, **({"unit": unit.pk} if unit else {})})
    return f"{reverse(f'headings:{name}')}?{query}".rstrip("?")


@requires(Role.ARCHIVIST)
def index(request: SignedInRequest) -> HttpResponse:
    asked = ScopeForm(request.GET).values
    found = listing.find_headings(asked["words"], asked["unit"])
    counts = listing.counts_by_type(found)
    pages = Paginator(found.filter(type=asked["type"]) if asked["type"] else found, PAGE_SIZE)
    pages.count = counts.get(asked["type"], 0) if asked["type"] else sum(counts.values())
    page = pages.get_page(request.GET.get("page"))
    context = {
        "asked": asked,
        "unit": asked["unit"],
        "page": page,
        "rows": listing.listed(page),
        "tabs": [(kind, TYPES[kind], count) for kind, count in counts.items()],
        "total": sum(counts.values()),
        "is_reading": is_under_way(*_READING),
        "receipt": receipts.collect(request),
    }
    return render(request, "headings/index.html", context)


@requires(Role.ARCHIVIST)
def of_field(request: SignedInRequest, field_id: int) -> HttpResponse:
    fields = visible_fields(request.user).filter(element__in=HEADING_ELEMENTS)
    field = get_object_or_404(fields.select_related("current", "unit"), pk=field_id)
    text = field.current.text
    if len(entries_in(text)) != 1:
        return redirect(_address("index", field.unit))
    runs = known_changes().runs_in(key_of(text))
    return redirect(_address("heading", None, words=runs[0][2].old if runs else text))


@requires(Role.ARCHIVIST)
def heading(request: SignedInRequest) -> HttpResponse:
    if request.method != "POST":
        return _heading_page(request, ScopeForm(request.GET).values)
    form = EditForm(request.POST)
    asked = form.values
    try:
        if "apply" in request.POST:
            return _apply(request, form)
        if "back" not in request.POST:
            return _preview(request, form)
    except (Refused, FormatError) as refusal:
        return _heading_page(request, asked, refusal)
    return _heading_page(request, asked)


@requires(Role.ARCHIVIST)
def outdated(request: SignedInRequest) -> HttpResponse:
    form = EditForm({"do": UPDATE, "note": USUAL_REASONS[UPDATE]})
    return _preview(request, form)


def _heading_page(
    request: SignedInRequest, asked: dict[str, Any], refusal: Exception | None = None
) -> HttpResponse:
    words, unit = asked["words"], asked["unit"]
    if asked["do"] == UPDATE or not (words or unit):
        if refusal:
            messages.error(request, str(refusal))
        return redirect("headings:index")
    do = (asked["do"] or CHANGE) if words else ADD
    whole, longer, longer_count = listing.headings_for_page(words, unit, SHOWN)
    now = known_changes().apply(words, Authority(""))
    known = known_changes().by_key.get(key_of(words))
    uses = Use.objects.filter(heading__in=(whole or longer)[:1]).order_by("-flags", "field")
    usual = {
        "new": (known.new if known else now.text) if now and do == CHANGE else "",
        "type": whole[0].type if whole else "subject",
        "longer": do != REMOVE or not whole,
        "note": USUAL_REASONS[do],
    }
    context = {
        "words": words,
        "unit": unit,
        "do": do,
        "sent": asked if request.method == "POST" else usual,
        "types": TYPES,
        "whole": listing.listed(whole),
        "longer": listing.listed(longer),
        "longer_count": longer_count,
        "known": known,
        "known_parts": now.by if now and not known else [],
        "parts": parts_of(words),
        "uses": [] if unit else uses.select_related("field__unit__fonds")[:SHOWN],
        "use_count": sum(one.uses for one in (whole or longer)[:1]),
        "refusal": refusal,
    }
    return render(request, "headings/heading.html", context, status=400 if refusal else 200)


def _is_for_unit(asked: dict[str, Any]) -> bool:
    return bool(asked["do"] == ADD and asked["unit"] and not asked["words"])


def _preview(request: SignedInRequest, form: EditForm, refusal: str = "") -> HttpResponse:
    asked = form.values
    form.reason()
    context: dict[str, Any] = {"sent": asked, "unit": asked["unit"], "token": uuid4()}
    if _is_for_unit(asked):
        editing.check_unit_lacks(asked["unit"], new := form.new_heading())
        context |= {"new": new, "type_label": TYPES[new.authority.type]}
        return render(request, "headings/preview.html", context)
    plan = form.plan()
    if not (plan.rows or plan.in_conflict or asked["do"] == UPDATE):
        raise Refused(refusal or _NOTHING_TO_DO[asked["do"] or CHANGE])
    rows = preview_rows(plan)
    context |= {
        "plan": plan,
        "rows": rows,
        "most": MOST_USES,
        "use_count": sum(len(row.steps) for row in plan.rows),
        "flag_count": sum(row.flags for row in rows),
        "nothing": _NOTHING_TO_DO[UPDATE],
        "is_reading": is_under_way(*_READING),
        "refusal": refusal,
    }
    return render(request, "headings/preview.html", context, status=409 if refusal else 200)


def _apply(request: SignedInRequest, form: EditForm) -> HttpResponse:
    asked, tokens = form.values, set(request.POST.getlist("rows"))
    act = form.act(request.user, tokens)
    if _is_for_unit(asked):
        action = editing.add_to_unit(asked["unit"], form.new_heading(), act)
    else:
        adds_context = asked["do"] == ADD and asked["adds_context"]
        try:
            action = editing.apply_plan(form.plan, tokens, act, adds_context)
        except editing.PreviewOutdated as refusal:
            return _preview(request, form, str(refusal))
    receipts.remember(request, action)
    if "has_more" in request.POST:
        messages.warning(request, "That was as many as one action takes. Repeat it for the rest.")
    return redirect(_address("index", asked["unit"]))


@requires(Role.ARCHIVIST)
@require_POST
def undo(request: SignedInRequest) -> HttpResponse:
    action = editing.undo_change(UndoForm(request.POST).values["batch"], request.user)
    receipts.remember(request, action)
    return redirect(_address("index", ScopeForm(request.POST).values["unit"]))
