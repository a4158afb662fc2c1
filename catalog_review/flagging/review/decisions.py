"""Verdicts that leave the wording as it is, and flags that reviewers add."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.db import transaction

from catalog_review.catalog.models import Field, Revision, Unit
from catalog_review.catalog.revisions import add_fields, checked_text, lock_current
from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.database import lock
from catalog_review.core.errors import Refused
from catalog_review.core.formats.text import one_line
from catalog_review.core.jobs.queue import announce
from catalog_review.core.jobs.registry import Event
from catalog_review.flagging.analysis.flags import fingerprint, places_of, visible_flags
from catalog_review.flagging.analysis.models import STANDING, Flag, Origin, Status
from catalog_review.flagging.analysis.priorities import reprioritise
from catalog_review.flagging.analysis.texts import digest
from catalog_review.flagging.review import ledger
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.models import Action
from catalog_review.flagging.review.teamwork import add_comment
from classifiers.codes import BIAS_CODES
from classifiers.contract import Priority
from classifiers.kinds import KINDS
from classifiers.topics import TERM_PREFIX, TERM_TOPICS

NOTE_ELEMENTS = {Status.CONTEXT.value: "context_note", Status.WARNED.value: "content_warning"}
PLAIN_VERDICTS = [
    verdict for verdict in Status.values if verdict not in {*NOTE_ELEMENTS, "revised"}
]
# For words that a reviewer finds harmful in a way that no topic covers.
OTHER_CONCERN = "Other concern"
TOPIC_CODES = tuple(TERM_PREFIX + topic for topic in TERM_TOPICS.values())
ADDED_CODES = (*TOPIC_CODES, *BIAS_CODES, OTHER_CONCERN)
LONGEST_FLAG = 1000


class Flagged(NamedTuple):
    flag: Flag
    # Its status before, if these words had a flag that was decided or in the queue.
    was: str


class DecisionConflict(Refused):
    """Somebody else got to the flag first."""


@transaction.atomic
def decide(
    flag_ids: Collection[int],
    verdict: str,
    act: Act,
    *,
    colleague: User | None = None,
    expected: Collection[str] = Status.values,
) -> Action:
    """Give one verdict to these flags, apart from any whose status is no longer `expected`."""
    if earlier := ledger.begin(act):
        return earlier
    if verdict not in PLAIN_VERDICTS:
        raise Refused(f"The verdict must be one of: {', '.join(PLAIN_VERDICTS)}.")
    if verdict == Status.KEPT and not act.note.strip():
        raise Refused("Give the reason for keeping these words.")
    if verdict != Status.REFERRED:
        colleague = None
    elif not (colleague and colleague.is_active and colleague.is_archivist):
        raise Refused("Choose an archivist or manager to refer this to.")
    flags = _undisturbed(flag_ids, act.author, expected)
    decisions = [ledger.draft(flag, verdict, act) for flag in flags]
    for decision in decisions:
        decision.colleague = colleague
    return ledger.finish(act, verdict, decisions, skipped=len(set(flag_ids)) - len(flags))


@transaction.atomic
def add_note(
    flag_ids: Collection[int],
    verdict: str,
    text: str,
    act: Act,
    *,
    expected: Collection[str] = Status.values,
) -> Action:
    """Answer flags with a context note or content warning on each unit that lacks this one."""
    if earlier := ledger.begin(act):
        return earlier
    element, text = _checked_note(verdict, text)
    flags = _undisturbed(flag_ids, act.author, expected)
    # A note on internal words may quote them, so it is internal too.
    internal: dict[int, bool] = {}
    flagged = Field.objects.filter(pk__in={flag.field_id for flag in flags})
    for unit_id, *hidden in flagged.values_list("unit", "internal", "unit__internal"):
        internal[unit_id] = any(hidden) or internal.get(unit_id, False)
    ledger.check_size(len(internal), ledger.MOST_REVISIONS, "units")
    same = Field.objects.filter(
        unit__in=internal, element=element, withdrawn=False, current__text=text
    )
    notes = {
        note.unit_id: note.current
        for note in same.select_related("current")
        if internal[note.unit_id] or not note.internal
    }
    added = add_fields(
        {unit_id: hidden for unit_id, hidden in internal.items() if unit_id not in notes},
        element,
        text,
        author=act.author,
        reason=act.note.strip() or Status(verdict).label,
        batch=act.batch,
    )
    notes |= {note.unit_id: note.current for note in added}
    decisions = [ledger.draft(flag, verdict, act, notes[flag.unit_id]) for flag in flags]
    skipped = len(set(flag_ids)) - len(flags)
    return ledger.finish(act, verdict, decisions, [note.current for note in added], skipped)


@transaction.atomic
def add_unit_note(unit: Unit, verdict: str, text: str, act: Act, internal: bool = False) -> Action:
    """Add a context note or content warning to a unit, flagged or not. It decides no flag."""
    if earlier := ledger.begin(act):
        return earlier
    element, text = _checked_note(verdict, text)
    lock("flags")
    unit.refresh_from_db()
    if unit.withdrawn:
        raise Refused("This unit is no longer in the catalogue.")
    internal = internal or unit.internal
    same = Field.objects.filter(unit=unit, element=element, withdrawn=False, current__text=text)
    if (same if internal else same.filter(internal=False)).exists():
        raise Refused("This unit has that note already.")
    (note,) = add_fields(
        {unit.pk: internal},
        element,
        text,
        author=act.author,
        reason=act.note.strip() or Status(verdict).label,
        batch=act.batch,
    )
    return ledger.finish(act, verdict, [], [note.current])


def _checked_note(verdict: str, text: str) -> tuple[str, str]:
    """The note's element and text."""
    if verdict not in NOTE_ELEMENTS:
        raise Refused(f"The verdict must be one of: {', '.join(NOTE_ELEMENTS)}.")
    if not text.strip():
        raise Refused("Write the note that readers will see.")
    return NOTE_ELEMENTS[verdict], checked_text(text)


@transaction.atomic
def add_flag(
    field: Field,
    words: str,
    code: str,
    *,
    author: User,
    start: int | None = None,
    kind: str = "",
    reason: str = "",
    reopen: bool = True,
) -> Flagged:
    """Flag words that nothing else found. `start` counts code points and picks one occurrence.

    `reason` is for the team, so it is kept as a comment. With `reopen`, a flag on these words that
    was dismissed goes back into the queue. One of low priority always joins it.
    """
    check_role(author, Role.ARCHIVIST)
    if code not in ADDED_CODES or (kind and (kind not in KINDS or code not in KINDS[kind].codes)):
        raise Refused("Choose what kind of concern this is.")
    if not 0 < len(words.strip()) <= LONGEST_FLAG:
        raise Refused(f"Select or type the words to flag, up to {LONGEST_FLAG:,} characters.")
    lock("flags")
    revision = lock_current([field.pk])[field.pk]
    if field.withdrawn or field.unit.withdrawn:
        raise Refused("This description is no longer in the catalogue.")
    if start is not None and start >= 0 and revision.text.startswith(words, start):
        places = [[start, start + len(words)]]
    elif not (places := places_of(one_line(words), revision.text)):
        raise Refused("Those words are not in this description. Copy them exactly.")
    matched = revision.text[slice(*places[0])]
    identity: dict[str, Any] = {"field": field, "code": code, "fingerprint": fingerprint(matched)}
    known = Flag.objects.filter(**identity).first()
    was = known.status if known and (known.current and known.queued or not known.pending) else ""
    is_settled = was == Status.DISMISSED or (was == Status.REVISED and known and not known.current)
    flag = known if known and known.current else _raise(identity, revision, places, kind, author)
    if not was:
        bring_into_queue([flag])
    if reason.strip():
        add_comment(field, reason, author=author, based_on=revision.pk, flag=flag)
    if is_settled and reopen:
        decide([flag.pk], Status.OPEN, Act(author, "Flagged again."))
    flag.refresh_from_db()
    return Flagged(flag, was)


def bring_into_queue(flags: Collection[Flag]) -> None:
    """A person has asked for a look at these words. Hold the lock on flags."""
    found = Flag.objects.filter(pk__in=[flag.pk for flag in flags if flag.origin != Origin.PERSON])
    found.update(in_hand=True)
    reprioritise(Flag.objects.filter(field__in={flag.field_id for flag in flags}))
    announce(Event.FLAGS_CHANGED, {flag.unit_id for flag in flags})


def _raise(
    identity: dict[str, Any], revision: Revision, places: list[list[int]], kind: str, author: User
) -> Flag:
    field, matched = revision.field, revision.text[slice(*places[0])]
    flag, _ = Flag.objects.update_or_create(
        **identity,
        defaults={
            "origin": Origin.PERSON,
            "revision": revision,
            "places": places,
            "matched": matched,
            "kind": kind,
            "reason": f"Flagged by {author}.",
            "suggestion": "",
            "score": 1.0,
            "base_priority": Priority.MEDIUM,
            "model_version": "",
            "current": True,
            "unit_id": field.unit_id,
            "fonds_id": field.unit.fonds_id,
            "element": field.element,
            "written_year": revision.written_year,
            "text_digest": digest(revision.text),
        },
    )
    announce(Event.FLAGS_CHANGED, [field.unit_id])
    return flag


def _undisturbed(flag_ids: Collection[int], author: User, expected: Collection[str]) -> list[Flag]:
    ledger.check_size(len(flag_ids), ledger.MOST_FLAGS, "flags")
    standing = visible_flags(author).filter(STANDING, pk__in=flag_ids)
    found = ledger.lock_flags(standing.values_list("pk", flat=True))
    if flags := [flag for flag in found if flag.status in expected]:
        return flags
    if found and (last := ledger.latest_decisions([found[0].pk]).get(found[0].pk)):
        raise DecisionConflict(
            f"{last.author} got there first, with “{last.get_verdict_display()}”. "
            "Your decision was not saved."
        )
    raise DecisionConflict("Those words are no longer flagged, so there is nothing to decide.")
