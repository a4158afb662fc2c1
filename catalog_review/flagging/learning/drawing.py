"""Choosing the questions of a round, in the background."""

import random
from itertools import accumulate

from django.db.models import Exists, OuterRef
from django.utils import timezone

from catalog_review.core.jobs.run import Run
from catalog_review.flagging.analysis.active_model import active_version, shipped_classifier
from catalog_review.flagging.analysis.models import Flag, Origin
from catalog_review.flagging.learning.descriptions import (
    classified_fields,
    descriptions_of,
    random_revisions,
)
from catalog_review.flagging.learning.evidence import gather
from catalog_review.flagging.learning.models import Question, Round
from classifiers.codes import BIAS_CODES
from classifiers.models.adaptation.cases import Cases
from classifiers.models.adaptation.selection import choose

# From a larger fonds, teaching chooses among a fresh random sample for each round.
LARGEST_POOL = 20_000
LARGEST_POOL_CHARACTERS = 4_000_000
# Misses are rare, so it takes more unflagged descriptions than flagged ones to count them.
FLAGGED_SHARE = 0.2


def draw(run: Run) -> None:
    round_ = Round.objects.filter(pk=run.payload["round"], drawn_at=None).first()
    if round_ is None:
        return
    drawn = _at_random(round_) if round_.is_spot_check else _least_sure(round_)
    questions = [Question(round=round_, revision_id=pk, flagged=drawn[pk]) for pk in drawn]
    with run.step():
        if Round.objects.filter(pk=round_.pk, drawn_at=None).update(
            drawn_at=timezone.now(),
            model_version=active_version(),
            flagged_total=round_.flagged_total,
            unflagged_total=round_.unflagged_total,
        ):
            Question.objects.bulk_create(questions)


def _least_sure(round_: Round) -> dict[int, bool]:
    being_asked = Question.objects.filter(
        round__purpose=Round.Purpose.TEACHING, round__finished_at=None
    )
    fields = classified_fields(round_.fonds_id).exclude(current__in=being_asked.values("revision"))
    descriptions = descriptions_of(random_revisions(fields, LARGEST_POOL))
    lengths = accumulate(len(description.text) for description in descriptions.values())
    fitting = sum(length <= LARGEST_POOL_CHARACTERS for length in lengths)
    pool = Cases.examined_by(shipped_classifier(), list(descriptions.values())[:fitting])
    revision_ids = list(descriptions)
    return {revision_ids[position]: False for position in choose(pool, gather(), round_.size)}


def _at_random(round_: Round) -> dict[int, bool]:
    """One sample of what the model flagged and one of what has no flag, shuffled together."""
    flags = Flag.objects.filter(field=OuterRef("pk"), current=True, code__in=BIAS_CODES)
    fields = classified_fields(round_.fonds_id)
    flagged = fields.filter(Exists(flags.filter(origin=Origin.MODEL)))
    unflagged = fields.filter(~Exists(flags))
    round_.flagged_total, round_.unflagged_total = flagged.count(), unflagged.count()
    wanted = max(int(round_.size * FLAGGED_SHARE), round_.size - round_.unflagged_total)
    drawn = [(pk, True) for pk in random_revisions(flagged, wanted)]
    drawn += [(pk, False) for pk in random_revisions(unflagged, round_.size - len(drawn))]
    random.shuffle(drawn)
    return dict(drawn)
