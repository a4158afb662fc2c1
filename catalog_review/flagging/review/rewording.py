"""Revisions, one or many, together with the decisions that they settle."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from django.db import transaction

from catalog_review.catalog.models import Field, Revision
from catalog_review.catalog.revisions import EditConflict, Wording, append_revisions, lock_current
from catalog_review.catalog.words import words_of
from catalog_review.core.database import lock
from catalog_review.core.errors import Refused
from catalog_review.flagging.analysis.flags import places_of
from catalog_review.flagging.analysis.models import OFF, PENDING, Flag, Status
from catalog_review.flagging.review import ledger
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.models import Action, Decision

# Flags that still wait for something to be done about the wording.
UNSETTLED = (*PENDING, Status.CONFIRMED)


@dataclass(frozen=True)
class Change:
    """New text for a field. `based_on` is the id of the revision that its writer was reading."""

    field_id: int
    based_on: int
    text: str
    # Flags that this answers even if their words stay, as when a fuller name is put beside them.
    flag_ids: Collection[int] = ()
    restores: Revision | None = None
    # The statuses that its writer saw on those flags. One that has another by now is left alone.
    expected: Collection[str] = UNSETTLED


def places_in(revision: Revision, flag: Flag) -> list[list[int]]:
    """Where a flag's words stand in a version, which the classifier may not have read yet."""
    same = flag.revision_id == revision.pk
    return flag.places if same else places_of(flag.matched, revision.text)


@transaction.atomic
def revise_fields(changes: Sequence[Change], act: Act, left_out: int = 0) -> Action:
    """Revise as one action, and mark as revised the flags whose words go.

    A field that somebody changed meanwhile is skipped. If all were, this raises EditConflict.
    `left_out` counts fields that the caller has skipped already.
    """
    if earlier := ledger.begin(act):
        return earlier
    ledger.check_size(len(changes), ledger.MOST_REVISIONS, "descriptions")
    by_field = {change.field_id: change for change in changes}
    if len(by_field) < len(changes):
        raise Refused("One action can revise a description only once.")
    lock("flags")
    present = Field.objects.filter(pk__in=by_field, withdrawn=False, unit__withdrawn=False)
    current = lock_current(list(present.values_list("pk", flat=True)))
    if not current:
        raise Refused("This description is no longer in the catalogue.")
    wordings = [
        Wording(revision, change.text, change.restores)
        for field_id, revision in current.items()
        if (change := by_field[field_id]).based_on == revision.pk
    ]
    if not wordings:
        raise EditConflict(next(iter(current.values())))
    revisions = append_revisions(wordings, author=act.author, reason=act.note, batch=act.batch)
    decisions = _settle(current, revisions, by_field, act)
    answered = {pk for revision in revisions for pk in by_field[revision.field_id].flag_ids}
    overtaken = answered - {decision.flag_id for decision in decisions}
    skipped = left_out + len(changes) - len(revisions) + len(overtaken)
    return ledger.finish(act, Status.REVISED, decisions, revisions, skipped)


def restore(version: Revision, based_on: int, act: Act) -> Action:
    """Bring an earlier version back as a new revision."""
    if hasattr(version, "restriction"):
        raise Refused("A restricted version cannot be restored. Lift the restriction first.")
    return revise_fields([Change(version.field_id, based_on, version.text, (), version)], act)


def settle_flags(old: Revision, new: Revision, act: Act) -> None:
    """Bring a field's flags into line with wording that a person chose outside the queue."""
    change = Change(new.field_id, old.pk, new.text)
    if decisions := _settle({old.field_id: old}, [new], {new.field_id: change}, act):
        ledger.finish(act, decisions[0].verdict, decisions)


def _settle(
    before: Mapping[int, Revision],
    revisions: Sequence[Revision],
    changes: Mapping[int, Change],
    act: Act,
) -> list[Decision]:
    """Decide the flags that these revisions answer, and reopen those whose answer they take out."""
    flags = defaultdict(list)
    on_fields = Flag.objects.filter(field__in=[revision.field_id for revision in revisions])
    for flag in ledger.lock_flags(on_fields.values_list("pk", flat=True)):
        if flag.priority != OFF:
            flags[flag.field_id].append(flag)
    decisions = []
    for revision in revisions:
        old, change = before[revision.field_id], changes[revision.field_id]
        for flag in flags[revision.field_id]:
            was_there = places_of(flag.matched, old.text)
            is_there = places_of(flag.matched, revision.text)
            gone = flag.current and flag.status in UNSETTLED and was_there and not is_there
            is_revised = flag.status == Status.REVISED
            if gone or (flag.pk in change.flag_ids and flag.status in change.expected):
                decisions.append(ledger.draft(flag, Status.REVISED, act, revision))
            elif is_revised and is_there and (not was_there or _undoes_answer(revision, flag)):
                decisions.append(ledger.draft(flag, Status.OPEN, act, revision))
    return decisions


def _undoes_answer(revision: Revision, flag: Flag) -> bool:
    """For a flag that was answered with its words left in, as by a fuller name beside them."""
    answer = ledger.latest_decisions([flag.pk])[flag.pk]
    if not answer.result:
        return False
    judged, now = Counter(words_of(answer.revision.text)), Counter(words_of(revision.text))
    added = Counter(words_of(answer.result.text)) - judged
    return now == judged or (bool(added) and not added & (now - judged))
