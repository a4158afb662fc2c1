"""House policy: preview, set and take back how a kind of flag is treated."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone

from catalog_review.catalog.models import Fonds
from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.database import lock
from catalog_review.core.errors import Refused
from catalog_review.core.jobs.queue import announce, enqueue_for_units
from catalog_review.core.jobs.registry import Event
from catalog_review.flagging.analysis.jobs import PRIORITISE
from catalog_review.flagging.analysis.models import (
    OFF,
    PENDING,
    PRIORITIES,
    QUEUED,
    Flag,
    Origin,
    Policy,
    Treatment,
)
from catalog_review.flagging.analysis.priorities import (
    own_priority,
    policies_in_force,
    reprioritise,
)
from classifiers.kinds import KINDS

# More units than this are left to background jobs, so that nobody's decision waits.
MOST_UNITS_AT_ONCE = 500


@dataclass(frozen=True)
class PolicyChange:
    kind: str
    # None for the whole archive.
    fonds: Fonds | None
    # Empty to take back the policy that there is.
    treatment: str

    @property
    def label(self) -> str:
        action = Treatment(self.treatment).label if self.treatment else "Take back the policy"
        return f"{Policy(kind=self.kind).kind_label}: {action.lower()}"


@dataclass(frozen=True)
class Preview:
    """Undecided flags by their own priority, apart from other flags on the same words."""

    # A label, and the counts now and afterwards.
    rows: list[tuple[str, int, int]]
    changing: int
    joining: int
    leaving: int
    in_hand: int


def preview(change: PolicyChange) -> Preview:
    before, key = policies_in_force(), (change.kind, change.fonds.pk if change.fonds else None)
    after = {**before, key: change.treatment}
    if not change.treatment:
        del after[key]
    moves: Counter[tuple[str, str]] = Counter()
    in_hand = 0
    columns = ("origin", "kind", "fonds_id", "base_priority", "in_hand")
    for *values, count in _concerned(change).values_list(*columns).annotate(Count("pk")):
        flag = Flag(**dict(zip(columns, values, strict=True)))
        moves[own_priority(flag, before), own_priority(flag, after)] += count
        in_hand += count * flag.in_hand
    counted = moves.items()
    return Preview(
        [
            (
                label,
                sum(count for (old, _), count in counted if old == priority),
                sum(count for (_, new), count in counted if new == priority),
            )
            for priority, label in (*PRIORITIES, (OFF, "Switched off"))
        ],
        sum(count for (old, new), count in counted if old != new),
        sum(count for (old, new), count in counted if old not in QUEUED and new in QUEUED),
        sum(count for (old, new), count in counted if old in QUEUED and new not in QUEUED),
        in_hand,
    )


@transaction.atomic
def change_policy(change: PolicyChange, manager: User) -> bool:
    """Returns whether the flags have followed already, or else will in the background."""
    check_role(manager, Role.MANAGER)
    lock("flags")
    scope: dict[str, Any] = {"kind": change.kind, "fonds": change.fonds}
    if not change.treatment:
        if not Policy.objects.filter(**scope).delete()[0]:
            raise Refused("There is no such policy to take back.")
    elif change.kind in KINDS and change.treatment in Treatment.values:
        details = {"treatment": change.treatment, "set_by": manager, "set_at": timezone.now()}
        Policy.objects.update_or_create(**scope, defaults=details)
    else:
        raise Refused("Choose a kind of flag, and what to do with it.")
    unit_ids = set(_concerned(change).values_list("unit", flat=True))
    if len(unit_ids) > MOST_UNITS_AT_ONCE:
        enqueue_for_units(PRIORITISE, unit_ids)
        return False
    reprioritise(Flag.objects.filter(unit__in=unit_ids))
    announce(Event.FLAGS_CHANGED, unit_ids)
    return True


def _concerned(change: PolicyChange) -> QuerySet[Flag]:
    flags = Flag.objects.filter(kind=change.kind, status__in=PENDING, current__in=[True])
    # Asked for one origin, SQLite would read the index of origins in place of that of kinds.
    flags = flags.exclude(origin=Origin.PERSON)
    return flags.filter(fonds=change.fonds) if change.fonds else flags
