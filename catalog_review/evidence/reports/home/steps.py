"""Work out where a person left off, and what they might do next."""

from datetime import datetime
from typing import Literal, NamedTuple

from django.db.models import Q

from catalog_review.catalog.models import Unit
from catalog_review.catalog.visibility import readable_versions
from catalog_review.core.accounts.models import User
from catalog_review.evidence.reports.fonds_table import Collections, Row, State
from catalog_review.flagging.review.filters import QueueFilter
from catalog_review.flagging.review.models import Action, Proposal
from catalog_review.flagging.review.queue import Queue


class Place(NamedTuple):
    row: Row
    unit: Unit
    when: datetime
    # The address of the next flag in that collection.
    next_url: str


class Step(NamedTuple):
    reason: Literal["yours", "free", "taken", "decided", "done"]
    row: Row | None = None


def last_place(collections: Collections) -> Place | None:
    """None once that collection is signed off, or if it is not among these."""
    if not (work := _last_work(collections.user)):
        return None
    unit, when = work
    unfinished = collections.all().filter(~collections.in_state(State.SIGNED_OFF), withdrawn=False)
    if not unfinished.filter(pk=unit.fonds_id).exists():
        return None
    (row,) = collections.rows([unit.fonds_id])
    queue = Queue(QueueFilter(collections.user, row.parameters))
    # Postponed flags wait until no other is left.
    status = None if queue.ranking.first(1) else "pending"
    return Place(row, unit, when, queue.url("review:next", status=status))


def _last_work(user: User) -> tuple[Unit, datetime] | None:
    if user.is_archivist:
        actions = Action.objects.filter(author=user).select_related("field__unit")
        action = actions.order_by("pk").last()
        return (action.field.unit, action.done_at) if action else None
    readable = readable_versions(user, "based_on", "based_on__field__")
    proposals = Proposal.objects.filter(readable, author=user)
    proposal = proposals.select_related("based_on__field__unit").order_by("pk").last()
    return (proposal.based_on.field.unit, proposal.proposed_at) if proposal else None


def next_step(collections: Collections, place: Place | None) -> Step | None:
    """A person's own collections come first. None if only the one that they are in is left."""
    user = collections.user
    unfinished = collections.all().filter(~collections.in_state(State.SIGNED_OFF), withdrawn=False)
    if place:
        unfinished = unfinished.exclude(pk=place.row.fonds.pk)
    waiting = collections.having(Q(high__gt=0) | Q(medium__gt=0))
    mine, free = Q(assignment__reviewer=user), Q(assignment=None)
    choices = [
        (Step("yours"), mine & waiting),
        (Step("decided"), mine),
        (Step("free"), free & waiting),
        (Step("decided"), free & collections.in_state(State.IN_PROGRESS)),
        (Step("taken"), waiting),
    ]
    for step, condition in choices:
        # A sign-off is of a whole collection, in which flags on other topics may be waiting.
        if step.reason == "decided" and (collections.topics or not user.is_archivist):
            continue
        if ids := list(collections.sorted_ids(unfinished.filter(condition), "high", True)[:1]):
            return step._replace(row=collections.rows(ids)[0])
    return None if place else Step("done")
