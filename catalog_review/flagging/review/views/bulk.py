"""Deciding once for many: choose, preview, apply."""

from typing import Any
from uuid import uuid4

from django.db.models import prefetch_related_objects
from django.http import HttpResponse
from django.shortcuts import redirect, render

from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.core.formats.records import FormatError
from catalog_review.flagging.analysis.models import Flag, Status
from catalog_review.flagging.review import receipts
from catalog_review.flagging.review.bulk import BulkPlan, Tick, ticked_places
from catalog_review.flagging.review.forms import BULK_VERDICTS, BulkForm
from catalog_review.flagging.review.grouping import (
    Group,
    commonest,
    first_groups,
    groups_of,
    with_twins,
)
from catalog_review.flagging.review.house_templates import (
    ALL,
    Template,
    TemplateBook,
    scopes_of,
    words_of,
)
from catalog_review.flagging.review.ledger import MOST_FLAGS, check_size
from catalog_review.flagging.review.models import Purpose, Voice
from catalog_review.flagging.review.queue import Queue
from catalog_review.flagging.review.teamwork import reviewers
from catalog_review.flagging.review.views.queue import queue_of


@requires(Role.ARCHIVIST)
def repeated(request: SignedInRequest) -> HttpResponse:
    queue = queue_of(request)
    ranked = queue.ranking.first(MOST_FLAGS)
    lists = {
        name: [
            (repeat, queue.url("review:together", **{name: getattr(repeat.example, column)}))
            for repeat in commonest(ranked, column)
        ]
        for name, column in (("phrase", "fingerprint"), ("text", "text_digest"))
    }
    context = {**lists, "asked": queue.asked.asked, "read": len(ranked), "most": MOST_FLAGS}
    return render(request, "review/repeated.html", context)


@requires(Role.ARCHIVIST)
def together(request: SignedInRequest) -> HttpResponse:
    queue = queue_of(request)
    if request.method != "POST" or "change" in request.POST:
        return _choosing(request, queue)
    try:
        return _preview_or_apply(request, queue, BulkForm(request.POST))
    except (Refused, FormatError) as refusal:
        return _choosing(request, queue, refusal)


def _choosing(
    request: SignedInRequest, queue: Queue, refusal: Exception | None = None
) -> HttpResponse:
    asked = queue.asked.asked
    ranked = queue.ranking.first(MOST_FLAGS + 1)
    flag_ids = with_twins(request.user, first_groups(ranked), queue.asked.statuses)
    groups = groups_of(request.user, flag_ids)
    example = _example(groups, asked.get("phrase", ""))
    verdicts = dict(BULK_VERDICTS)
    if not {"phrase", "text"} & set(asked):
        del verdicts[Status.REVISED]
    context = _summary(groups) | {
        "rows": _as_ticked(request, groups),
        "example": example,
        "templates": _templates(example),
        "asked": asked,
        "more": not {row.position.flag_id for row in ranked} <= set(flag_ids),
        "verdicts": verdicts,
        "voices": Voice.choices,
        "colleagues": reviewers().exclude(pk=request.user.pk),
        "sent": request.POST,
        "refusal": refusal,
    }
    return render(request, "review/together.html", context, status=400 if refusal else 200)


def _as_ticked(request: SignedInRequest, groups: list[Group]) -> list[tuple[Group, list[Tick]]]:
    """Going back from a preview keeps what was ticked there."""
    values = request.POST.getlist("chosen")
    chosen, places = {value.partition(" @")[0] for value in values}, ticked_places(values)
    rows = []
    for group in groups:
        value = " @".join([group.choice, *map(str, places.get(group.flags[0].pk, ()))])
        ticked = not request.POST or group.choice in chosen
        rows.append((group, [Tick(value, group.excerpt(), ticked)]))
    return rows


def _example(groups: list[Group], fingerprint: str) -> Flag | None:
    """A flag in a name has no suggestion, though others on the same words may."""
    flags = [flag for group in groups for flag in group.flags if flag.fingerprint == fingerprint]
    return min(flags, key=lambda flag: not flag.suggestion, default=None)


def _templates(example: Flag | None) -> dict[str, list[Template]]:
    book, scopes = TemplateBook(), scopes_of(example) if example else [ALL]
    words = words_of(example) if example else ""
    return {purpose: book.offered(purpose, scopes, words=words) for purpose in Purpose.values}


def _preview_or_apply(request: SignedInRequest, queue: Queue, form: BulkForm) -> HttpResponse:
    values, asked = form.values, queue.asked.asked
    if values["verdict"] == Status.REVISED and not {"phrase", "text"} & set(asked):
        raise Refused("Only the same words, or the same text, can be revised together.")
    check_size(len(values["chosen"]), MOST_FLAGS, "flags")
    replacing = "" if "text" in asked else asked.get("phrase", "")
    places = ticked_places(request.POST.getlist("chosen"))
    plan = BulkPlan(values["verdict"], values["text"], replacing, values["colleague"], places)
    chosen = groups_of(request.user, list(values["chosen"]))
    if "apply" in request.POST:
        action = plan.apply(chosen, values["chosen"], queue.asked.statuses, form.act(request.user))
        receipts.remember(request, action, request.get_full_path())
        return redirect(queue.url("review:repeated", phrase=None, text=None))
    groups = plan.within_limit(chosen)
    rows = plan.preview(groups)
    ticks = [(len(group.fields), tick) for group, own in rows for tick in own]
    context = _summary([group for group, _ in rows]) | {
        "rows": rows,
        "plan": plan,
        "occurrence_count": sum(copies for copies, _ in ticks),
        "cautions": sum(copies for copies, tick in ticks if tick.caution and not tick.ticked),
        "more": sum(len(one.flags) for one in groups) < sum(len(one.flags) for one in chosen),
        "sent": request.POST,
    }
    return render(request, "review/together_preview.html", context)


def _summary(groups: list[Group]) -> dict[str, Any]:
    prefetch_related_objects([group.fields[0] for group in groups], "unit__fonds")
    return {
        "token": uuid4(),
        "first": groups[0] if groups else None,
        "flag_count": sum(len(group.flags) for group in groups),
        "description_count": sum(len(group.fields) for group in groups),
    }
