from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from catalog_review.catalog.models import Field, Fonds, Unit
from catalog_review.catalog.visibility import visible_fields
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.jobs.models import UNFINISHED, Job
from catalog_review.flagging.analysis.models import Assessment, Outcome
from catalog_review.flagging.analysis.phrases import phrases_of
from catalog_review.flagging.analysis.priorities import policies_in_force
from catalog_review.flagging.analysis.topics import topics_in_use
from catalog_review.flagging.projects.scope import visible_projects
from catalog_review.flagging.review.dismissals import dismissal_runs
from catalog_review.flagging.review.filters import QueueFilter
from catalog_review.flagging.review.forms import PlaceForm
from catalog_review.flagging.review.grouping import excerpt_of
from catalog_review.flagging.review.highlighted_field import in_reading_order
from catalog_review.flagging.review.queue import Queue, Visit
from catalog_review.flagging.review.ranking import Position
from classifiers.codes import BIAS_CODES
from classifiers.contract import Priority

PAGE_SIZE = 25
UNITS_SAMPLED = 200
FURTHER_FILTERS = {"kind", "code", "element", "origin", "written_from", "written_to", "undated"}
PRIORITY_LINKS = {
    "queued": "High and medium",
    "high": "High",
    "medium": "Medium",
    "low": "Low",
    "all": "All",
}


def queue_of(request: SignedInRequest) -> Queue:
    return Queue(QueueFilter(request.user, request.GET))


@requires(Role.VOLUNTEER)
def index(request: SignedInRequest) -> HttpResponse:
    queue = queue_of(request)
    asked = queue.asked.asked
    after = Position.parse(request.GET.get("after", ""))
    visits, more = queue.page(PAGE_SIZE, after)
    fields = Field.objects.select_related("current", "unit__fonds").in_bulk(
        [visit.field_id for visit in visits]
    )
    rows = [_row(queue, visit, fields[visit.field_id]) for visit in visits]
    context: dict[str, Any] = {
        "form": _offering(queue.asked),
        "asked": asked,
        "further": bool(FURTHER_FILTERS & set(asked)),
        "priorities": PRIORITY_LINKS,
        "rows": rows,
        "search": "q" in asked and _search_url(queue.asked),
        "after": after,
        "first_page": queue.url("review:index"),
        "next_page": more and queue.url("review:index", after=visits[-1].position),
        "start": queue.url("review:next", results=None),
        "every_result": queue.url("review:next", results=1),
        "together": queue.url("review:together"),
        "classifying": Job.objects.filter(kind="analysis.classify", state__in=UNFINISHED).exists(),
        "not_assessed": "fonds" in asked and _partly_unread(asked["fonds"]),
    }
    if not after:
        context["tally"] = queue.tally()
    if not after and queue.asked.priority_asked == "queued":
        low = QueueFilter(request.user, queue.asked.parameters | {"priority": Priority.LOW})
        context["low"] = Queue(low).tally()
    if request.user.is_manager:
        context["runs"] = dismissal_runs(policies_in_force()).values()
    return render(request, "review/queue.html", context)


@requires(Role.VOLUNTEER)
def following(request: SignedInRequest) -> HttpResponse:
    place = PlaceForm(request.GET).values
    fields = visible_fields(request.user).select_related("current")
    field = get_object_or_404(fields, pk=place["field"]) if place["field"] else None
    at = Position.parse(request.GET.get("at", ""))
    return redirect(queue_of(request).following(field, place["flag"], place["also"], at))


def _row(queue: Queue, visit: Visit, field: Field) -> dict[str, Any]:
    first = in_reading_order(visit.flags, field.current)[0][0]
    return {
        "field": field,
        "flag": first,
        "others": len(phrases_of(visit.all_flags)) - 1,
        "excerpt": excerpt_of(field, first, visit.all_flags),
        "url": queue.url("review:field", field.pk, at=visit.position, results=None),
    }


def _offering(form: QueueFilter) -> QueueFilter:
    """Fill the lists that depend on the catalogue."""
    asked = form.asked
    projects = visible_projects(form.user).values_list("pk", "name")
    form.fields["project"].widget.choices = [("", "Any project"), *projects]
    project = asked.get("project")
    topics = project and project.topics or topics_in_use()
    for name, values in (("topic", topics), ("code", BIAS_CODES)):
        labels = filter(None, dict.fromkeys([*values, asked.get(name)]))
        form.fields[name].widget.choices = [("", f"Any {name}"), *((x, x) for x in labels)]
    form.data = {**form.parameters, "status": form.status_asked}
    return form


def _search_url(form: QueueFilter) -> str:
    kept = {name: value for name, value in form.parameters.items() if name in ("q", "fonds")}
    return f"{reverse('catalog:search')}?{urlencode(kept)}"


def _partly_unread(fonds: Fonds) -> bool:
    """A short queue must not pass for a clean fonds. Its first units show its language."""
    first = Unit.objects.filter(fonds=fonds).order_by("position").values("pk")[:UNITS_SAMPLED]
    outcomes = Assessment.objects.filter(field__unit__in=first).values_list("analysis__outcome")
    return any(outcome != Outcome.ASSESSED for (outcome,) in outcomes)
