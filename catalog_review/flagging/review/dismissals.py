"""Find the kinds of flag that the team keeps dismissing, to offer a house policy on them."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import takewhile
from urllib.parse import urlencode

from django.urls import reverse

from catalog_review.flagging.analysis.models import (
    PENDING,
    QUEUED,
    Flag,
    Origin,
    Status,
    Treatment,
)
from catalog_review.flagging.analysis.priorities import Policies, under_policy
from catalog_review.flagging.review.models import Decision
from classifiers.kinds import KINDS

SHORTEST_RUN = 5
RECENT_DECISIONS = 300


@dataclass(frozen=True)
class DismissalRun:
    kind: str
    # Of phrases.
    length: int
    # None if they are in several fonds.
    fonds_id: int | None

    @property
    def label(self) -> str:
        return KINDS[self.kind].label

    @property
    def url(self) -> str:
        change = {"kind": self.kind, "fonds": self.fonds_id or "", "treatment": Treatment.LOW}
        return f"{reverse('review:change_policy')}?{urlencode(change)}"


def dismissal_runs(policies: Policies) -> dict[str, DismissalRun]:
    """By kind. Flags that policy would no longer queue do not count, so acting ends the offer."""
    columns = ("origin", "kind", "base_priority", "status", "fonds", "field", "fingerprint")
    recent = Decision.objects.order_by("-pk").select_related("flag")
    by_kind: dict[str, list[Flag]] = defaultdict(list)
    for decision in recent.only(*(f"flag__{name}" for name in columns))[:RECENT_DECISIONS]:
        flag = decision.flag
        is_judged = flag.origin == Origin.MODEL and flag.status not in PENDING
        if is_judged and flag.kind in KINDS and under_policy(flag, policies) in QUEUED:
            by_kind[flag.kind].append(flag)
    runs = {}
    for kind, flags in by_kind.items():
        dismissed = list(takewhile(lambda flag: flag.status == Status.DISMISSED, flags))
        length = len({(flag.field_id, flag.fingerprint) for flag in dismissed})
        fonds_ids = {flag.fonds_id for flag in dismissed}
        if length >= SHORTEST_RUN:
            runs[kind] = DismissalRun(kind, length, min(fonds_ids) if len(fonds_ids) == 1 else None)
    return runs
