"""Reads the team's decisions as answers to "does this code apply to this description?"."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.db.models import QuerySet

from catalog_review.core.database import batched
from catalog_review.flagging.analysis.active_model import shipped_classifier
from catalog_review.flagging.analysis.models import PENDING, QUEUED, UPHELD, Flag, Origin, Status
from catalog_review.flagging.learning.descriptions import classified_fields, descriptions_of
from catalog_review.flagging.learning.models import Question
from catalog_review.flagging.review.models import Decision
from classifiers.codes import BIAS_CODES
from classifiers.contract import Description
from classifiers.models.adaptation.cases import Cases
from classifiers.models.adaptation.learning import Evidence, anchors_wanted

# Learning reads the latest decisions, so that its time does not grow with the project's age.
MOST_DECISIONS = 10_000


def decisions_recorded() -> int:
    """A number that rises with every decision, answer and added flag on a bias code."""
    return (
        Decision.objects.filter(flag__code__in=BIAS_CODES).count()
        + _answered().count()
        + Flag.objects.filter(origin=Origin.PERSON, code__in=BIAS_CODES).count()
    )


def answers_by_description() -> dict[Description, dict[str, bool]]:
    """Where a decision on a flag and an answer to a question differ, the decision holds."""
    latest = _answered().order_by("-pk").values_list("revision", "codes")[:MOST_DECISIONS]
    answered = list(reversed(list(latest)))
    decided = list(_from_flags())
    descriptions = descriptions_of({row[0] for row in (*answered, *decided)})
    answers: dict[Description, dict[str, bool]] = defaultdict(dict)
    for revision_id, codes in answered:
        if description := descriptions.get(revision_id):
            answers[description] = {code: code in codes for code in BIAS_CODES}
    # One upheld flag makes the code apply, whatever became of the others, so those come last.
    for revision_id, code, applies in sorted(decided, key=lambda row: row[2]):
        if description := descriptions.get(revision_id):
            answers[description][code] = applies
    return answers


def gather() -> Evidence:
    answers = answers_by_description()
    neighbours: list[int] = []
    for fonds, count in Counter(description.fonds for description in answers).items():
        revisions = classified_fields(int(fonds)).values_list("current", flat=True).order_by("pk")
        ids = list(revisions)
        # Evenly spaced, with some to spare for repeats and for those already decided.
        neighbours += ids[:: max(1, len(ids) // (2 * anchors_wanted(count)))]
    model = shipped_classifier()
    pool = Cases.examined_by(model, list(descriptions_of(neighbours).values()))
    return Evidence.of(Cases.examined_by(model, list(answers)), list(answers.values()), pool)


def _answered() -> QuerySet[Question]:
    return Question.objects.filter(round__finished_at__isnull=False, codes__isnull=False)


def _from_flags() -> Iterator[tuple[int, str, bool]]:
    """The wording that was judged, the code, and whether it applies. Kept words were true flags."""
    in_force = Decision.objects.filter(
        superseded_by=None, flag__code__in=BIAS_CODES, verdict__in=(*UPHELD, Status.DISMISSED)
    )
    latest = in_force.order_by("-pk").values_list(
        "revision", "flag__field", "flag__code", "verdict"
    )
    waiting = Flag.objects.filter(code__in=BIAS_CODES, status__in=PENDING, current=True)
    for batch in batched(latest[:MOST_DECISIONS], 5000):
        # Nobody is asked to decide the low flags, so a dismissal cannot wait for them.
        queued = waiting.filter(field__in={row[1] for row in batch}, priority__in=QUEUED)
        undecided = set(queued.values_list("field", "code"))
        for revision_id, field_id, code, verdict in batch:
            if verdict in UPHELD or (field_id, code) not in undecided:
                yield revision_id, code, verdict in UPHELD
    added = waiting.filter(origin=Origin.PERSON).order_by("-pk").values_list("revision", "code")
    for revision_id, code in added[:MOST_DECISIONS]:
        yield revision_id, code, True
