"""Look up the latest finished spot check of a fonds."""

from typing import NamedTuple

from catalog_review.catalog.models import Fonds
from catalog_review.evidence.reports.counts.measures import UNITS
from catalog_review.evidence.reports.scopes import Scope
from catalog_review.flagging.learning.models import Round
from catalog_review.flagging.learning.spot_checks import SpotCheckResult, result_of

# A verdict reads the whole fonds, so that of a larger one is left to the check's own page.
MOST_UNITS = 20_000


class SpotCheck(NamedTuple):
    round: Round
    result: SpotCheckResult | None


def latest_spot_check(scope: Scope) -> SpotCheck | None:
    if not isinstance(scope.subject, Fonds):
        return None
    finished = Round.objects.filter(
        fonds=scope.subject, purpose=Round.Purpose.SPOT_CHECK, finished_at__isnull=False
    )
    if not (latest := finished.order_by("finished_at").last()):
        return None
    return SpotCheck(latest, result_of(latest) if scope.counts[UNITS] <= MOST_UNITS else None)
