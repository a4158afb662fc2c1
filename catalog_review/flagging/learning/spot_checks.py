"""What a finished spot check found, and whether its fonds is done."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import F, Q

from catalog_review.flagging.analysis.models import PENDING, QUEUED, Flag, ModelVersion, Origin
from catalog_review.flagging.learning.descriptions import classified_fields
from catalog_review.flagging.learning.estimates import Estimate
from catalog_review.flagging.learning.models import Round

# A fonds can be done when, even at the top of the interval, no more of its unflagged
# descriptions than this share hold something that nobody has seen.
TOLERATED_SHARE = 0.05


class FondsState(StrEnum):
    DONE = "Done"
    FLAGS_WAITING = "Flags still to decide"
    MISSES = "Too much is being missed"
    UNSURE = "Too few read to tell"
    OUT_OF_DATE = "Changed since this check"


@dataclass(frozen=True)
class SpotCheckResult:
    round: Round
    # Bias found among the flagged descriptions, and among the unflagged. None if none was read.
    right: Estimate | None
    missed: Estimate | None
    missed_codes: dict[str, int]
    waiting: int
    verdict: FondsState


def result_of(round_: Round) -> SpotCheckResult:
    answers = list(round_.questions.filter(codes__isnull=False).values_list("flagged", "codes"))
    flagged = [codes or [] for was_flagged, codes in answers if was_flagged]
    unflagged = [codes or [] for was_flagged, codes in answers if not was_flagged]
    missed = _estimate(unflagged, round_.unflagged_total)
    undecided = Flag.objects.filter(fonds=round_.fonds_id, current=True, status__in=PENDING)
    waiting = undecided.filter(priority__in=QUEUED).count()
    return SpotCheckResult(
        round_,
        _estimate(flagged, round_.flagged_total),
        missed,
        dict(Counter(code for codes in unflagged for code in codes).most_common()),
        waiting,
        _verdict(round_, missed, waiting),
    )


def _estimate(answers: list[list[str]], total: int) -> Estimate | None:
    return Estimate(sum(map(bool, answers)), len(answers), total) if answers else None


def _dropped_unread(round_: Round) -> int:
    """Descriptions whose flags a later model dropped. Neither the queue nor the check saw them."""
    checked = ModelVersion.objects.filter(version=round_.model_version).values("pk")
    dropped = Flag.objects.filter(
        fonds=round_.fonds_id,
        origin=Origin.MODEL,
        status__in=PENDING,
        current=False,
        revision=F("field__current"),
        model_version__in=ModelVersion.objects.filter(pk__gte=checked[:1]).values("version"),
    )
    seen = Flag.objects.filter(fonds=round_.fonds_id).filter(
        Q(current=True) | ~Q(status__in=PENDING)
    )
    return dropped.exclude(field__in=seen.values("field")).values("field").distinct().count()


def _verdict(round_: Round, missed: Estimate | None, waiting: int) -> FondsState:
    fields = classified_fields(round_.fonds_id)
    imported = fields.filter(current__author=None, current__recorded_at__gt=round_.drawn_at)
    if imported.exists():
        return FondsState.OUT_OF_DATE
    fewest, most = 0, round_.unflagged_total
    if missed:
        # What the check itself found is in the queue now.
        fewest, most = (count - missed.found for count in missed.interval)
    tolerated = TOLERATED_SHARE * round_.unflagged_total
    if fewest > tolerated:
        return FondsState.MISSES
    if most > tolerated:
        return FondsState.UNSURE
    if most + _dropped_unread(round_) > tolerated:
        return FondsState.OUT_OF_DATE
    unclassified = fields.exclude(assessment__revision=F("current"))
    return FondsState.FLAGS_WAITING if waiting or unclassified.exists() else FondsState.DONE
