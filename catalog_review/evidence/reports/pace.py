"""Estimate the team's review time for a phrase. No one person's pace is measured."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import F

from catalog_review.flagging.analysis.models import PENDING
from catalog_review.flagging.analysis.phrases import PHRASE_COLUMNS, phrases_of
from catalog_review.flagging.review.models import Action, Decision

ASSUMED_MINUTES = 2.0
FEWEST_TIMED = 20
RECENT_ACTIONS = 500


@dataclass(frozen=True)
class Pace:
    minutes: float
    # Completes "This figure is …".
    basis: str

    def hours(self, phrases: int) -> float:
        return phrases * self.minutes / 60

    @property
    def assumption(self) -> str:
        time = (self.minutes, "minute") if self.minutes >= 1 else (self.minutes * 60, "second")
        return f"At {spell_amount(*time)} a phrase. This figure is {self.basis}."


def spell_amount(amount: float, unit: str) -> str:
    number = f"{amount:,.1f}".removesuffix(".0")
    return f"{number} {unit}{'' if number == '1' else 's'}"


def team_pace(chosen_minutes: float | None = None) -> Pace:
    """Bulk actions are left out, because one of them would make the rest look like no work."""
    if chosen_minutes:
        return Pace(chosen_minutes, "one that was entered by hand, not measured")
    recent = Action.objects.filter(undoes=None, undone_by=None).order_by("-pk")[:RECENT_ACTIONS]
    small = [batch for batch, flags in recent.values_list("batch", "flag_count") if flags <= 20]
    timed = Decision.objects.filter(batch__in=small, seconds__isnull=False)
    of_flag = {column: F(f"flag__{column}") for column in ("field_id", "fingerprint", "places")}
    rows = timed.annotate(**of_flag).values_list(
        "batch", "seconds", "verdict", *PHRASE_COLUMNS, named=True
    )
    actions = defaultdict(list)
    for row in rows:
        actions[row.batch].append(row)
    single = [own for own in actions.values() if len({row.revision_id for row in own}) == 1]
    phrases = sum(len(phrases_of(r for r in own if r.verdict not in PENDING)) for own in single)
    if phrases < FEWEST_TIMED:
        return Pace(
            ASSUMED_MINUTES,
            f"an assumption, until the team has made {FEWEST_TIMED} timed decisions",
        )
    return Pace(
        sum(row.seconds for own in single for row in own) / phrases / 60,
        f"the team’s average time on the review page over its last {phrases:,} timed decisions."
        " It leaves out bulk actions, and research done away from the page",
    )
