"""Estimate the team's review time for a flag. No one person's pace is measured."""

from dataclasses import dataclass

from django.db.models import Count, Q, Sum

from catalog_review.flagging.analysis.models import PENDING
from catalog_review.flagging.review.models import Action, Decision

ASSUMED_MINUTES = 2.0
FEWEST_TIMED = 20
RECENT_ACTIONS = 500


@dataclass(frozen=True)
class Pace:
    minutes: float
    # Completes "This figure is …".
    basis: str

    def hours(self, flags: int) -> float:
        return flags * self.minutes / 60

    @property
    def assumption(self) -> str:
        time = (self.minutes, "minute") if self.minutes >= 1 else (self.minutes * 60, "second")
        return f"At {spell_amount(*time)} a flag. This figure is {self.basis}."


def spell_amount(amount: float, unit: str) -> str:
    number = f"{amount:,.1f}".removesuffix(".0")
    return f"{number} {unit}{'' if number == '1' else 's'}"


def team_pace(chosen_minutes: float | None = None) -> Pace:
    """Bulk actions are left out, because one of them would make the rest look like no work."""
    if chosen_minutes:
        return Pace(chosen_minutes, "one that was entered by hand, not measured")
    recent = Action.objects.filter(undoes=None, undone_by=None).order_by("-pk")[:RECENT_ACTIONS]
    small = [batch for batch, flags in recent.values_list("batch", "flag_count") if flags <= 20]
    actions = (
        Decision.objects.filter(batch__in=small, seconds__isnull=False)
        .values("batch")
        .annotate(
            descriptions=Count("revision", distinct=True),
            spent=Sum("seconds"),
            decided=Count("pk", filter=~Q(verdict__in=PENDING)),
        )
        .values_list("descriptions", "spent", "decided")
    )
    single = [(seconds, decided) for descriptions, seconds, decided in actions if descriptions == 1]
    flags = sum(decided for _, decided in single)
    if flags < FEWEST_TIMED:
        return Pace(
            ASSUMED_MINUTES,
            f"an assumption, until the team has made {FEWEST_TIMED} timed decisions",
        )
    return Pace(
        sum(seconds for seconds, _ in single) / flags / 60,
        f"the team’s average time on the review page over its last {flags:,} timed decisions."
        " It leaves out bulk actions, and research done away from the page",
    )
