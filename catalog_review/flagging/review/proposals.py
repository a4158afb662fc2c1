"""Volunteers propose wording. Only an archivist's approval changes the catalogue."""

from dataclasses import replace

from django.db import transaction

from catalog_review.catalog.models import Field, Revision
from catalog_review.catalog.revisions import EditConflict, checked_text, lock_current
from catalog_review.catalog.visibility import visible_fields
from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.errors import Refused
from catalog_review.core.text.diff import stretches
from catalog_review.flagging.analysis.flags import visible_flags
from catalog_review.flagging.review.ledger import LONGEST_NOTE, Act, checked_note
from catalog_review.flagging.review.models import Action, Proposal
from catalog_review.flagging.review.rewording import UNSETTLED, Change, places_in, revise_fields

State = Proposal.State
# Words that are added this near to flagged ones are about them.
BESIDE = 1


@transaction.atomic
def propose(
    field: Field, text: str, *, author: User, reason: str, based_on: int, flag_id: int | None = None
) -> Proposal:
    present = visible_fields(author).filter(pk=field.pk, withdrawn=False, unit__withdrawn=False)
    if not present.exists():
        raise Refused("This description is no longer in the catalogue.")
    current = lock_current([field.pk])[field.pk]
    if current.pk != based_on:
        raise EditConflict(current)
    text, reason = checked_text(text), checked_note(reason)
    if text == current.text:
        raise Refused("The wording is the same as before, so there is nothing to propose.")
    if not reason:
        raise Refused("Say why you propose this, and where any new facts come from.")
    flag = visible_flags(author).filter(field=field, pk=flag_id).first() if flag_id else None
    proposal, _ = Proposal.objects.update_or_create(
        based_on=current,
        author=author,
        text=text,
        state=State.WAITING,
        defaults={"reason": reason, "flag": flag},
    )
    return proposal


@transaction.atomic
def approve(proposal: Proposal, text: str, based_on: int, act: Act) -> Action:
    """Save the proposal, as the archivist may have edited it, with credit to its author."""
    if earlier := Action.objects.filter(batch=act.batch).first():
        return earlier
    _close(proposal, State.APPROVED, act.author, act.note)
    field = proposal.based_on.field
    answered = _flags_touched(field.current, checked_text(text))
    reason = f"Proposed by {proposal.author}: {proposal.reason}"[:LONGEST_NOTE]
    change = Change(field.pk, based_on, text, answered)
    action = revise_fields([change], replace(act, note=reason))
    Proposal.objects.filter(pk=proposal.pk).update(result=Revision.objects.get(batch=act.batch))
    return action


def decline(proposal: Proposal, *, reviewer: User, reply: str) -> None:
    if not reply.strip():
        raise Refused("Tell the volunteer why, so that they can learn from it.")
    _close(proposal, State.DECLINED, reviewer, reply)


def _flags_touched(before: Revision, text: str) -> list[int]:
    """The unsettled flags whose words are changed, or added to, wherever they stand."""
    changes, at = [], 0
    for old, new in stretches(before.text, text):
        if old != new:
            changes.append((at - BESIDE, at + len(old) + BESIDE))
        at += len(old)
    return [
        flag.pk
        for flag in before.field.flags.filter(current=True, status__in=UNSETTLED)
        if (places := places_in(before, flag))
        and all(any(a <= end and start <= b for a, b in changes) for start, end in places)
    ]


def _close(proposal: Proposal, state: str, reviewer: User, reply: str) -> None:
    check_role(reviewer, Role.ARCHIVIST)
    waiting = Proposal.objects.filter(pk=proposal.pk, state=State.WAITING)
    if not waiting.update(state=state, reviewer=reviewer, reply=checked_note(reply)):
        raise Refused("This proposal has already been answered.")
