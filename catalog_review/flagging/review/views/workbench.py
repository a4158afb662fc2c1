"""The review page: one description, and one of its flags in hand."""

from typing import Any
from uuid import uuid4

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from catalog_review.catalog.models import Field
from catalog_review.catalog.visibility import public_fields, visible_fields
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.flagging.analysis.models import QUEUED, Flag, Origin, Status
from catalog_review.flagging.analysis.priorities import (
    Policies,
    own_priority,
    policies_in_force,
    under_policy,
)
from catalog_review.flagging.review.diffs import word_diff
from catalog_review.flagging.review.dismissals import dismissal_runs
from catalog_review.flagging.review.filters import QueueFilter
from catalog_review.flagging.review.forms import CONCERNS, PlaceForm
from catalog_review.flagging.review.highlighted_field import HighlightedField, highlight_field
from catalog_review.flagging.review.house_templates import (
    ALL,
    Template,
    TemplateBook,
    scopes_of,
    words_of,
)
from catalog_review.flagging.review.models import Proposal, Purpose, Voice
from catalog_review.flagging.review.passages import LINES_ON_A_LAPTOP, Part, parts_of
from catalog_review.flagging.review.queue import MOST_COUNTED, Queue
from catalog_review.flagging.review.ranking import Position
from catalog_review.flagging.review.rewording import places_in
from catalog_review.flagging.review.suggestions import advice_on
from catalog_review.flagging.review.teamwork import managers, reviewers
from catalog_review.flagging.review.verdicts import NAMING_KINDS, heading_choices
from catalog_review.flagging.review.views.queue import queue_of
from catalog_review.flagging.review.visibility import (
    visible_comments,
    visible_decisions,
    visible_proposals,
)

NEIGHBOURS_SHOWN = 12
# The page's heading may cut a longer title short.
LONGEST_HEADING = 65
# The source of a name that is offered needs room below the text.
LINES_ABOVE_A_SOURCE = 7
# Whose words they are likely to be, by their setting.
_VOICES = {"name": Voice.TITLE, "title": Voice.TITLE, "quotation": Voice.QUOTATION}


def field_for(user: User, field_id: int) -> Field:
    fields = visible_fields(user).select_related("current__author", "unit__fonds")
    return get_object_or_404(fields, pk=field_id)


@requires(Role.VOLUNTEER)
def description(request: SignedInRequest, field_id: int) -> HttpResponse:
    return review_page(request, field_id)


def review_page(
    request: SignedInRequest, field_id: int, refusal: Exception | None = None
) -> HttpResponse:
    """After a refusal, the page comes back with all that was typed."""
    user, queue = request.user, queue_of(request)
    field = field_for(user, field_id)
    (highlighted,) = highlight_field(user, [field])
    at = Position.parse(request.GET.get("at", ""))
    flag = highlighted.active = _in_hand(
        highlighted, PlaceForm(request.GET).values["flag"], queue.in_visit(field.pk, at)
    )
    place = {"flag": flag and flag.pk, "at": at}
    twins = highlighted.twins_of(flag) if flag else []
    also = " ".join(str(twin.pk) for twin in twins) or None
    decisions = visible_decisions(user).filter(flag__field=field).order_by("pk")
    decided = list(decisions.select_related("author", "colleague"))
    comments = visible_comments(user).filter(revision__field=field)
    comments = comments.select_related("author").order_by("pk")
    waiting = visible_proposals(user).filter(based_on__field=field, state=Proposal.State.WAITING)
    context: dict[str, Any] = {
        "field": field,
        "unit": field.unit,
        "ancestors": field.unit.ancestors(),
        "highlighted": highlighted,
        "flag": flag,
        "twins": twins,
        "everywhere": heading_choices(field, user),
        "suggestions": [],
        # The page asks the people app for these.
        "offers": [],
        **_wording(highlighted),
        "flag_links": [
            (item, queue.url("review:field", field.pk, flag=item[0].pk, at=at))
            for item in highlighted.items
        ],
        "neighbours": _neighbours(user, field),
        "decisions": [decision for decision in decided if flag and decision.flag_id == flag.pk],
        "comments": comments,
        "other_comments": [each for each in comments if not flag or each.flag_id != flag.pk],
        # Called by the page only where it needs to know.
        "is_public": Field.objects.filter(public_fields(), pk=field.pk).exists,
        "proposals": waiting.select_related("author"),
        "present": not (field.withdrawn or field.unit.withdrawn),
        "token": uuid4(),
        "voices": Voice.choices,
        "concerns": CONCERNS,
        "colleagues": reviewers().exclude(pk=user.pk),
        "urls": {
            "queue": queue.url("review:index"),
            "next": queue.url("review:next", field=field.pk, **place, also=also),
            **{
                name: queue.url(f"review:{name}", field.pk, **place)
                for name in ("decide", "flag", "comment", "propose")
            },
        },
    }
    if flag:
        context |= _about(flag, twins, highlighted, user)
        context["voice"] = context["decisions"][-1].voice if context["decisions"] else ""
    if refusal:
        sent = request.POST
        context |= {"refusal": refusal, "sent": sent, "voice": sent.get("voice")}
        context["ticked"] = PlaceForm({"also": sent.getlist("also")}).values["also"]
        if sent.get("panel") == "revise" and sent.get("based_on") != str(field.current_id):
            context["conflict"] = word_diff(
                field.current.text, sent.get("text", "").replace("\r", ""), 200
            )
    voice = context.get("voice") or _VOICES.get(context.get("setting", ""), "")
    context["of_the_record"] = voice not in ("", Voice.ARCHIVIST)
    context["templates"] = _templates(flag, voice)
    status = 200 if not refusal else 409 if "conflict" in context else 400
    return render(request, "review/description.html", context, status=status)


def _in_hand(
    highlighted: HighlightedField, asked_for: int | None, matching: list[Flag]
) -> Flag | None:
    return min(
        highlighted.flags,
        key=lambda flag: (
            flag.pk != asked_for,
            flag not in matching,
            not flag.queued,
            not flag.pending,
        ),
        default=None,
    )


def _wording(highlighted: HighlightedField) -> dict[str, Any]:
    current, flag = highlighted.field.current, highlighted.active
    places = places_in(current, flag) if flag else []
    has_source = flag and flag.kind in NAMING_KINDS and flag.suggestion
    parts = parts_of(
        current.text, places, LINES_ABOVE_A_SOURCE if has_source else LINES_ON_A_LAPTOP
    )
    if not flag:
        # It is to be read by eye.
        parts = [Part(0, len(current.text), "")]
    folds = {part.folded for part in parts}
    return {
        "parts": highlighted.html_for_review(parts),
        "places": places,
        "folded": next((how for how in ("always", "on-a-phone") if how in folds), ""),
    }


def _templates(flag: Flag | None, voice: str) -> dict[str, list[Template]]:
    """Those for other voices come last, ready for a reviewer who says whose words they are."""
    book, words = TemplateBook(), words_of(flag) if flag else ""
    scopes = [f"voice:{voice}", *scopes_of(flag), *(f"voice:{v}" for v in Voice)] if flag else [ALL]
    return {purpose: book.offered(purpose, scopes, words=words) for purpose in Purpose.values}


def _about(
    flag: Flag, twins: list[Flag], highlighted: HighlightedField, user: User
) -> dict[str, Any]:
    setting, suggestion = advice_on(highlighted.field, [flag, *twins])
    others = [each for each in highlighted.flags if each != flag and each.status == Status.OPEN]
    policies = policies_in_force()
    about: dict[str, Any] = {
        "number": next(n for n, item in enumerate(highlighted.items, 1) if flag in item),
        "setting": setting,
        "suggestions": [suggestion] if suggestion else [],
        "why_priority": _why_priority(flag, highlighted.phrase_of(flag), policies),
        "naming": flag.kind in NAMING_KINDS,
        "others": [each.pk for each in others if each not in twins],
    }
    if user.is_archivist:
        if flag.queued and flag.origin == Origin.MODEL:
            about |= {"run": dismissal_runs(policies).get(flag.kind), "managers": managers()}
        priority = {} if flag.priority in QUEUED else {"priority": "all"}
        about["alike"] = [
            {"by": name, "count": count, "url": same.url("review:together")}
            for name, value in (("phrase", flag.fingerprint), ("text", flag.text_digest))
            if (
                count := _others_in(
                    same := Queue(QueueFilter(user, {name: value, **priority})), flag
                )
            )
        ]
    return about


def _why_priority(flag: Flag, phrase: list[Flag], policies: Policies) -> str:
    """Why it is not what its rule or term gave, if it is not."""
    if not flag.pending or flag.priority == flag.base_priority:
        return ""
    if flag.priority == under_policy(flag, policies):
        return "House policy gives it this priority."
    if flag.priority == own_priority(flag, policies):
        return "It is in the queue because someone has asked for a look at it."
    if not flag.queued and not all(each.pending for each in phrase):
        return "It has low priority because these words have been decided already."
    # Otherwise a change of policy has not reached it yet.
    return "It has the priority of another flag on these words." if len(phrase) > 1 else ""


def _others_in(queue: Queue, flag: Flag) -> str:
    count = len({row.field_id for row in queue.head} - {flag.field_id})
    return f"{count:,}{'+' * (len(queue.head) > MOST_COUNTED)}" if count else ""


def _neighbours(user: User, field: Field) -> list[Field]:
    """The unit's other fields, which often hold the name that this one leaves out."""
    others = visible_fields(user).filter(unit=field.unit_id, withdrawn=False).exclude(pk=field.pk)
    order = list(ELEMENTS)
    if len(field.unit.title) <= LONGEST_HEADING:
        others = others.exclude(element="title")
    described = others.select_related("current")
    return sorted(described, key=lambda other: order.index(other.element))[:NEIGHBOURS_SHOWN]
