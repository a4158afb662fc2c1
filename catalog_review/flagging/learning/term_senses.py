"""Keep the lessons about terms in step with the team's decisions."""

from collections.abc import Iterator

from django.db.models import QuerySet

from catalog_review.core.database import lock
from catalog_review.core.jobs.models import Job
from catalog_review.core.jobs.queue import enqueue, enqueue_for_units
from catalog_review.core.jobs.run import Run
from catalog_review.flagging.analysis.flags import places_of
from catalog_review.flagging.analysis.models import PENDING, UPHELD, Flag, Origin, Status
from catalog_review.flagging.learning.evidence import MOST_DECISIONS
from catalog_review.flagging.learning.versions import is_paused
from catalog_review.flagging.review.models import Decision
from catalog_review.flagging.terms.models import SenseLesson
from catalog_review.flagging.terms.scanning import lessons_in_force
from classifiers.terms import term_words
from classifiers.terms.lessons import Case, Verdict, learn_senses

LEARN_SENSES = "learning.term_senses"
_VERDICTS = dict.fromkeys(UPHELD, Verdict.ACTED_ON) | {
    Status.KEPT: Verdict.KEPT,
    Status.DISMISSED: Verdict.DISMISSED,
}


def learn_senses_when_due() -> None:
    state = {"decisions": 0 if is_paused() else _decisions().count()}
    last = Job.objects.filter(kind=LEARN_SENSES).order_by("pk").last()
    # Old jobs are cleared away. With none left, anything to learn or unlearn makes it due.
    is_due = last.payload != state if last else state["decisions"] or SenseLesson.objects.exists()
    if is_due:
        enqueue(LEARN_SENSES, state, routine=True, once=True)


def learn_term_senses(run: Run) -> None:
    lessons = {} if is_paused() else learn_senses(_verdicts())
    with run.step():
        lock("flags")
        changed = {cue[:2] for cue, _ in lessons.items() ^ lessons_in_force().items()}
        SenseLesson.objects.all().delete()
        SenseLesson.objects.bulk_create(
            SenseLesson(**cue._asdict(), **lesson._asdict()) for cue, lesson in lessons.items()
        )
        waiting = Flag.objects.filter(
            origin=Origin.TERM,
            code__in={code for code, _ in changed},
            status__in=PENDING,
            current=True,
        )
        longest = {(code, max(words.split(), key=len)) for code, words in changed if words}
        concerned = (
            unit_id
            for unit_id, code, matched in waiting.values_list("unit", "code", "matched")
            if any((code, word) in longest for word in term_words(matched))
        )
        enqueue_for_units("terms.scan", concerned, run.job)


def _decisions() -> QuerySet[Decision]:
    return Decision.objects.filter(flag__origin=Origin.TERM)


def _verdicts() -> Iterator[tuple[Case, Verdict]]:
    """Each from the wording that was judged. Restricted versions teach nothing."""
    in_force = _decisions().filter(
        superseded_by=None, verdict__in=_VERDICTS, revision__restriction=None
    )
    rows = in_force.order_by("-pk").values_list(
        "verdict", "flag__code", "flag__matched", "flag__fonds", "revision__text"
    )
    for verdict, code, matched, fonds_id, text in rows[:MOST_DECISIONS].iterator():
        for start, end in places_of(matched, text):
            yield Case(code, text, start, end, str(fonds_id)), _VERDICTS[Status(verdict)]
