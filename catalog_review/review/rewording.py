"""Revisions, one or many, together with the decisions that they settle."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from django.db import transaction

from catalog_review.analysis.flags import places_of
from catalog_review.analysis.models import PENDING, Flag, Status
from catalog_review.catalog.models import Field, Revision
from catalog_review.catalog.revisions import EditConflict, Wording, append_revisions, lock_current
from catalog_review.database import lock
from catalog_review.errors import Refused
from catalog_review.review import ledger
from catalog_review.review.ledger import Act
from catalog_review.review.models import Action, Decision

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


def replaced(text: str, places: Iterable[Sequence[int]], wording: str) -> str:
    """The text with the wording in each place. It takes a capital from the words it replaces."""
    pieces, done = [], 0
    for start, end in sorted(map(tuple, places)):
        if start >= done:
            capital = text[start].isupper() and wording.islower()
            pieces += [text[done:start], wording[0].upper() + wording[1:] if capital else wording]
            done = end
    return "".join([*pieces, text[done:]])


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
    skipped = left_out + len(changes) - len(revisions)
    return ledger.finish(act, Status.REVISED, decisions, revisions, skipped)


def restore(version: Revision, based_on: int, act: Act) -> Action:
    """Bring an earlier version back as a new revision."""
    if hasattr(version, "restriction"):
        raise Refused("A restricted version cannot be restored. Lift the restriction first.")
    return revise_fields([Change(version.field_id, based_on, version.text, (), version)], act)


def _settle(
    before: Mapping[int, Revision],
    revisions: Sequence[Revision],
    changes: Mapping[int, Change],
    act: Act,
) -> list[Decision]:
    """Decide the flags that these revisions answer, and reopen those whose words come back."""
    flags = defaultdict(list)
    on_fields = Flag.objects.filter(field__in=[revision.field_id for revision in revisions])
    for flag in ledger.lock_flags(on_fields.values_list("pk", flat=True)):
        flags[flag.field_id].append(flag)
    decisions = []
    for revision in revisions:
        old = before[revision.field_id]
        for flag in flags[revision.field_id]:
            was_there = len(places_of(flag.matched, old.text))
            is_there = len(places_of(flag.matched, revision.text))
            gone = flag.current and flag.status in UNSETTLED and was_there and not is_there
            if gone or flag.pk in changes[revision.field_id].flag_ids:
                decisions.append(ledger.draft(flag, Status.REVISED, act, revision))
            elif flag.status == Status.REVISED and is_there and not was_there:
                decisions.append(ledger.draft(flag, Status.OPEN, act, revision))
    return decisions
