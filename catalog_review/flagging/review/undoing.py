"""Undo adds superseding decisions and revisions. It leaves alone what others have changed since."""

from uuid import UUID, uuid5

from django.db import transaction
from django.db.models import F, Q

from catalog_review.catalog.models import Revision
from catalog_review.catalog.revisions import (
    Wording,
    append_revisions,
    lock_current,
    withdraw_fields,
)
from catalog_review.core.accounts.models import User
from catalog_review.core.database import lock
from catalog_review.core.errors import Refused
from catalog_review.flagging.analysis.models import Flag, Status
from catalog_review.flagging.review import ledger
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.models import Action, Decision, Proposal


@transaction.atomic
def undo(batch: UUID, *, author: User) -> Action:
    """Take back a whole action: its verdicts, its revisions and the notes that it added."""
    act = Act(author, "Undoing the previous revision.", batch=uuid5(batch, "undo"))
    if earlier := ledger.begin(act):
        return earlier
    action = Action.objects.filter(batch=batch, undoes=None).first()
    if not action:
        raise Refused("There is no such action to undo.")
    lock("flags")
    reverted, staying = _revert_wording(action, act)
    made = list(Decision.objects.filter(batch=batch).select_related("supersedes__restores"))
    flags = {flag.pk: flag for flag in ledger.lock_flags(decision.flag_id for decision in made)}
    latest = ledger.latest_decisions(flags)
    decisions = [
        _reversal(decision, flags[decision.flag_id], act)
        for decision in made
        if latest[decision.flag_id].in_force_id == decision.pk and decision.result_id not in staying
    ]
    if not (decisions or reverted):
        raise Refused("This cannot be undone, because it has been changed or restricted since.")
    approved = Proposal.objects.filter(result__batch=batch).exclude(result__in=staying)
    approved.update(state=Proposal.State.WAITING, result=None, reviewer=None, reply="")
    _flag_again([decision.flag for decision in decisions], reverted)
    skipped = max(len(made) - len(decisions), len(staying))
    return ledger.finish(act, "", decisions, reverted, skipped, undoes=action)


def _revert_wording(action: Action, act: Act) -> tuple[list[Revision], set[int]]:
    """The revisions that took wording back, and the ids of the action's own that must stay."""
    made = list(Revision.objects.filter(batch=action.batch))
    current = lock_current(revision.field_id for revision in made)
    predecessors = Revision.objects.filter(
        field__in=current,
        field__revisions__batch=action.batch,
        field__revisions__sequence=F("sequence") + 1,
        restriction=None,
    )
    before = {revision.field_id: revision for revision in predecessors}
    # A later decision may have been answered by the same note.
    others = Decision.objects.filter(
        flag__unit__in={now.field.unit_id for now in current.values()}, superseded_by=None
    ).exclude(Q(batch=action.batch) | Q(restores__batch=action.batch))
    relied_on = set(others.values_list("result", flat=True))
    wordings, notes, staying = [], [], set()
    for revision in made:
        now, earlier = current[revision.field_id], before.get(revision.field_id)
        # A removed heading is withdrawn, and has no text.
        untouched = now.text == revision.text and not (now.field.withdrawn and now.text)
        only_here = revision.sequence == 1 and now.field.imported_id is None
        if untouched and earlier:
            wordings.append(Wording(now, earlier.text, restores=earlier))
        elif untouched and only_here and revision.pk not in relied_on:
            notes.append(now)
        else:
            staying.add(revision.pk)
    withdraw_fields([note.field for note in notes])
    restored = append_revisions(wordings, author=act.author, reason=act.note, batch=act.batch)
    return [*restored, *notes], staying


def _reversal(decision: Decision, flag: Flag, act: Act) -> Decision:
    before = decision.supersedes
    if before and before.undo:
        before = before.restores
    reversal = ledger.draft(flag, before.verdict if before else Status.OPEN, act)
    reversal.undo, reversal.restores = True, before
    if before:
        reversal.note, reversal.voice = before.note, before.voice
        reversal.colleague_id, reversal.result_id = before.colleague_id, before.result_id
        reversal.revision_id = before.revision_id
    return reversal


def _flag_again(flags: list[Flag], reverted: list[Revision]) -> None:
    """Flags whose wording is back return to the queue at once, ahead of the classifier."""
    fields = {revision.field_id for revision in reverted}
    Flag.objects.filter(pk__in=[flag.pk for flag in flags if flag.field_id in fields]).update(
        current=True
    )
