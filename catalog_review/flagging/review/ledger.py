"""What every action shares: doing it once only, and writing its decisions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from uuid import UUID, uuid4

from django.db.models import F
from django.utils import timezone

from catalog_review.catalog.models import Revision
from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.database import insert_rows, lock
from catalog_review.core.errors import Refused
from catalog_review.core.formats.text import clean_text
from catalog_review.core.jobs.queue import announce
from catalog_review.core.jobs.registry import Event
from catalog_review.flagging.analysis.models import PENDING, Flag
from catalog_review.flagging.analysis.priorities import reprioritise
from catalog_review.flagging.review.models import Action, Decision, Voice

# One action is one transaction, which must not keep other people waiting.
MOST_FLAGS = 5000
MOST_REVISIONS = 1000
LONGEST_NOTE = 10_000
# Past this, the reviewer was probably away from the desk.
LONGEST_SECONDS = 1800


@dataclass(frozen=True)
class Act:
    """Who acts and why. Sending the same `batch` again repeats nothing."""

    author: User
    # For a revision, this is its reason.
    note: str = ""
    voice: str = ""
    seconds: float | None = None
    batch: UUID = field(default_factory=uuid4)


def begin(act: Act) -> Action | None:
    """Check an act, and return its action if it has been carried out already."""
    check_role(act.author, Role.ARCHIVIST)
    if act.voice and act.voice not in Voice.values:
        raise Refused(f"Whose words must be one of: {', '.join(Voice.values)}.")
    checked_note(act.note)
    lock(f"action {act.batch}")
    earlier = Action.objects.filter(batch=act.batch).first()
    if earlier and Action.objects.filter(undoes=earlier).exists():
        raise Refused("That was done and then undone. Reload the page to do it again.")
    return earlier


def checked_note(note: str) -> str:
    if len(note) > LONGEST_NOTE:
        raise Refused(f"A note or reason can have at most {LONGEST_NOTE:,} characters.")
    return clean_text(note)


def check_size(count: int, most: int, things: str) -> None:
    if not count:
        raise Refused(f"No {things} were chosen.")
    if count > most:
        raise Refused(f"One action can take at most {most:,} {things}. This has {count:,}.")


def lock_flags(flag_ids: Iterable[int]) -> list[Flag]:
    """A decision can move the other flags of its description, so all writers share one lock."""
    lock("flags")
    return list(Flag.objects.filter(pk__in=list(flag_ids)).order_by("pk"))


def latest_decisions(flag_ids: Iterable[int]) -> dict[int, Decision]:
    latest = Decision.objects.filter(flag__in=flag_ids, superseded_by=None)
    return {decision.flag_id: decision for decision in latest}


def draft(flag: Flag, verdict: str, act: Act, result: Revision | None = None) -> Decision:
    return Decision(
        flag=flag,
        verdict=verdict,
        status_before=flag.status,
        author=act.author,
        voice=act.voice,
        revision_id=flag.revision_id,
        result=result,
        model_version=flag.model_version,
    )


def finish(
    act: Act,
    verdict: str,
    decisions: Sequence[Decision],
    revisions: Sequence[Revision] = (),
    skipped: int = 0,
    undoes: Action | None = None,
) -> Action:
    """Store drafted decisions on locked flags, and the action that they belong to."""
    latest = latest_decisions(decision.flag_id for decision in decisions)
    note = checked_note(act.note)
    timed = act.seconds if act.seconds and 0 < act.seconds <= LONGEST_SECONDS else None
    moves: dict[tuple[str, int | None, bool], list[int]] = defaultdict(list)
    for decision in decisions:
        decision.supersedes = before = latest.get(decision.flag_id)
        decision.seconds = timed and timed / len(decisions)
        if not decision.undo:
            decision.note = note
            decision.voice = decision.voice or (before.voice if before else "")
        # Neither an undo of the only decision nor wording that came back says "look at this".
        is_chosen = (decision.restores or not decision.undo) and not decision.result_id
        in_hand = bool(decision.verdict in PENDING and is_chosen)
        moves[decision.verdict, decision.colleague_id, in_hand].append(decision.flag_id)
    _store(decisions, act)
    for (status, colleague_id, in_hand), flag_ids in moves.items():
        moved = Flag.objects.filter(pk__in=flag_ids)
        moved.update(status=status, referred_to=colleague_id, in_hand=in_hand)
        if in_hand and not all(decision.flag.current for decision in decisions):
            # A model may have dropped it while it was decided.
            present = {"field__withdrawn": False, "unit__withdrawn": False}
            moved.filter(current=False, revision=F("field__current"), **present).update(
                current=True
            )
    reprioritise(Flag.objects.filter(field__in={decision.flag.field_id for decision in decisions}))
    announce(Event.FLAGS_CHANGED, {decision.flag.unit_id for decision in decisions})
    return Action.objects.create(
        batch=act.batch,
        author=act.author,
        verdict=verdict,
        flag_count=len(decisions),
        revision_count=len(revisions),
        skipped=skipped,
        field_id=decisions[0].flag.field_id if decisions else revisions[0].field_id,
        undoes=undoes,
    )


def _store(decisions: Sequence[Decision], act: Act) -> None:
    shared = {"batch": act.batch.hex, "decided_at": timezone.now()}
    own = [
        column for column in Decision._meta.concrete_fields if column.name not in {"id", *shared}
    ]
    values = attrgetter(*(column.attname for column in own))
    rows = [(*values(decision), *shared.values()) for decision in decisions]
    insert_rows(Decision, [*(column.name for column in own), *shared], rows)
