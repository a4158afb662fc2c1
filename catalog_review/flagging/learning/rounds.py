"""Starting, answering and finishing a round. Answers change nothing until it is finished."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from catalog_review.catalog.models import Field, Fonds
from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.database import lock
from catalog_review.core.errors import Refused
from catalog_review.core.jobs.queue import enqueue
from catalog_review.flagging.analysis.flags import places_of
from catalog_review.flagging.analysis.models import STANDING, Flag, Origin, Outcome, Status
from catalog_review.flagging.learning.descriptions import classified_fields
from catalog_review.flagging.learning.models import Question, Round
from catalog_review.flagging.review.decisions import (
    LONGEST_FLAG,
    add_flag,
    bring_into_queue,
    decide,
)
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.teamwork import add_comment
from classifiers.codes import BIAS_CODES
from classifiers.models.adaptation.selection import ROUND

DRAW = "learning.draw"
SPOT_CHECK_SIZES = (100, 300)


def start_teaching(fonds: Fonds, user: User) -> Round:
    fields = classified_fields(fonds.pk)
    if not fields.exists():
        raise Refused("This collection has no title or note of the kinds that the model reads.")
    if not fields.exclude(assessment__analysis__outcome=Outcome.OTHER_LANGUAGE).exists():
        raise Refused(
            "The model reads English only, and it takes none of this collection for English, so it "
            "cannot be taught here. You can still read the fonds and flag words yourself."
        )
    return _start(Round.Purpose.TEACHING, fonds, ROUND, user)


def not_in_english(fonds_id: int) -> int:
    """How many descriptions teaching passes over."""
    fields = classified_fields(fonds_id)
    return fields.filter(assessment__analysis__outcome=Outcome.OTHER_LANGUAGE).count()


def start_spot_check(fonds: Fonds, size: int, user: User) -> Round:
    if classified_fields(fonds.pk).exclude(assessment__revision=F("current")).exists():
        raise Refused(
            "This collection is still being classified. Start the check when that has ended."
        )
    return _start(Round.Purpose.SPOT_CHECK, fonds, size, user)


@transaction.atomic
def _start(purpose: str, fonds: Fonds, size: int, user: User) -> Round:
    """A person who already has such a round open goes back to it."""
    check_role(user, Role.ARCHIVIST)
    lock("rounds")
    # One that found nothing to ask must not stand in the way of a new try.
    unfinished = Round.objects.filter(purpose=purpose, fonds=fonds, finished_at=None)
    unfinished.filter(drawn_at__isnull=False, questions=None).delete()
    round_, is_new = Round.objects.get_or_create(
        purpose=purpose, fonds=fonds, size=size, started_by=user, finished_at=None
    )
    if is_new:
        round_.job = enqueue(DRAW, {"round": round_.pk}, user=user)
        round_.save(update_fields=["job"])
    return round_


def standing_questions(round_: Round) -> QuerySet[Question]:
    """Leaves out wording since revised or withdrawn, and so any that is restricted."""
    return round_.questions.filter(
        revision__field__current=F("revision"),
        revision__field__withdrawn=False,
        revision__field__unit__withdrawn=False,
    ).select_related("revision__field__unit", "answered_by")


def open_flags(field: Field) -> QuerySet[Flag]:
    return field.flags.filter(
        STANDING, origin=Origin.MODEL, code__in=BIAS_CODES, status=Status.OPEN, in_hand=False
    )


@transaction.atomic
def answer(question: Question, codes: Collection[str], words: str, user: User) -> None:
    check_role(user, Role.ARCHIVIST)
    _lock_open(question.round)
    if words and not codes:
        raise Refused("You gave some words, so tick what applies to them, or clear them.")
    if words and not places_of(words, question.revision.text):
        raise Refused("Those words are not in this description. Copy them exactly.")
    question.codes = [code for code in BIAS_CODES if code in codes]
    question.words, question.answered_by = words, user
    question.save(update_fields=["codes", "words", "answered_by"])


@transaction.atomic
def finish(round_: Round, user: User) -> None:
    """Put what was found into the queue, and let learning see the answers."""
    check_role(user, Role.ARCHIVIST)
    _lock_open(round_)
    if not round_.questions.filter(codes__isnull=False).exists():
        raise Refused("Answer at least one question, or discard the round.")
    lock("flags")
    for question in standing_questions(round_).filter(codes__isnull=False):
        field, author = question.revision.field, question.answered_by or user
        # A spot check hides the flags, so its answers are no verdict on them.
        wrong = open_flags(field).exclude(code__in=question.codes)
        if not round_.is_spot_check and (ids := list(wrong.values_list("pk", flat=True))):
            decide(ids, Status.DISMISSED, Act(author, "Answered while teaching the model."))
        flagged = list(field.flags.filter(current=True).exclude(status=Status.DISMISSED))
        for code in sorted(question.codes):
            own = [flag for flag in flagged if flag.code == code]
            if any(flag.queued or not flag.pending for flag in own):
                continue
            if own and not question.words:
                bring_into_queue([max(own, key=lambda flag: flag.score)])
            else:
                _add_missed_flag(question, code, author)
    round_.finished_at = timezone.now()
    round_.save(update_fields=["finished_at"])


@transaction.atomic
def discard(round_: Round, user: User) -> None:
    if user != round_.started_by:
        check_role(user, Role.MANAGER)
    _lock_open(round_)
    round_.delete()


def _lock_open(round_: Round) -> None:
    if not Round.objects.select_for_update().filter(pk=round_.pk, finished_at=None).first():
        raise Refused("This round has been finished, so it can no longer be changed.")


def overruled_answers(round_: Round) -> list[Flag]:
    """Flags that stay dismissed, although an answer found their code in the description."""
    answered = standing_questions(round_).filter(codes__isnull=False)
    found = {(q.revision.field_id, code) for q in answered for code in q.codes}
    flags = Flag.objects.filter(STANDING, field__in={field for field, _ in found}).order_by("pk")
    upheld = {(flag.field_id, flag.code) for flag in flags if flag.status != Status.DISMISSED}
    flags = flags.filter(revision=F("field__current"))
    return [flag for flag in flags if (flag.field_id, flag.code) in found - upheld]


def _add_missed_flag(question: Question, code: str, author: User) -> None:
    """The flag is in the author's name, so it is on their words or else on the whole text."""
    field, text = question.revision.field, question.revision.text
    where = "in a spot check" if question.round.is_spot_check else "while teaching the model"
    dismissed = field.flags.filter(code=code, status=Status.DISMISSED, revision=question.revision)
    chosen = places_of(question.words, text) if question.words else [[0, len(text)]]
    for flag in dismissed:
        if any(a < end and start < b for a, b in chosen for start, end in flag.places):
            note = f"Found {code} here {where}, without seeing this decision."
            add_comment(field, note, author=author, based_on=question.revision_id, flag=flag)
            return
    words, start = (question.words, None) if question.words else (text[:LONGEST_FLAG], 0)
    note = f"Found {where}{'' if question.words else ', in the description as a whole'}."
    add_flag(field, words, code, author=author, start=start, reason=note, reopen=False)
