"""Hours and costs, rounded so that each row multiplies out and the rows add up."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from typing import NamedTuple

from catalog_review.core.charts.chart import Chart, Series
from catalog_review.core.text.counts import count_of
from catalog_review.evidence.reports.pace import Estimate, Pace
from catalog_review.evidence.reports.scopes import Scope

ROWS_SHOWN = 10
CENT = Decimal("0.01")


@dataclass(frozen=True)
class Costing:
    hourly_rate: Decimal | None = None
    currency: str = ""
    # In place of the team's measured pace.
    minutes: float | None = None

    @property
    def unit(self) -> str:
        """To follow a heading."""
        return f" ({self.currency})" if self.currency else ""

    def format(self, amount: Decimal) -> str:
        gap = " " if self.currency[-1:].isalpha() else ""
        return f"{self.currency}{gap}{amount:,.2f}"

    def cost(self, hours: Decimal) -> Decimal:
        return _rounded(hours * (self.hourly_rate or 0), CENT)


class Line(NamedTuple):
    name: str
    phrases: int
    hours: Decimal
    cost: Decimal


@dataclass(frozen=True)
class Budget:
    """The work that is left in a scope. Every cost is worked out from the hours as printed."""

    scope: Scope
    pace: Pace
    costing: Costing

    @cached_property
    def estimate(self) -> Estimate:
        return self.pace.estimate(self.scope.counts)

    @property
    def places(self) -> int:
        return 1 if self.estimate.likely >= 10 else 2

    @property
    def step(self) -> Decimal:
        return Decimal(1).scaleb(-self.places)

    @cached_property
    def hours(self) -> tuple[Decimal, ...]:
        """The least, the likely and the most."""
        ends = self.estimate.low, self.estimate.likely, self.estimate.high
        return tuple(_rounded(Decimal(f"{end:.6f}"), self.step) for end in ends)

    @property
    def total(self) -> Line:
        return Line("Total", self.estimate.phrases, self.hours[1], self.costing.cost(self.hours[1]))

    @property
    def sentence(self) -> str:
        if not self.estimate.phrases:
            return "No flag is waiting in the queue."
        low, likely, high = (f"{end.normalize():,f}" for end in self.hours)
        time = f"{likely} hour{'s' * (likely != '1')}"
        if self.estimate.likely < 1:
            time = f"{self.estimate.time} ({time})"
        words = f"The review that is left will take about {time}"
        spread = f"It could take from {low} to {high} hours"
        if (rate := self.costing.hourly_rate) is not None:
            least, cost, most = (self.costing.format(self.costing.cost(end)) for end in self.hours)
            words += f", and cost about {cost} at {self.costing.format(rate)} an hour"
            spread += f", which would cost {least} to {most}"
        return f"{words}." if low == high else f"{words}. {spread}."

    @cached_property
    def lines(self) -> list[Line]:
        """The parts with most work, then one line for all the rest."""
        busy = self.scope.ranked("to_review").filter(rank__gt=0)
        phrases = list(busy.values_list("rank", flat=True))
        others = len(phrases[ROWS_SHOWN:])
        rest = [count_of(others, f"other {self.scope.part}")] if others else []
        if sum(phrases) < self.estimate.phrases:
            rest.append("the description of the whole")
        shown = self.scope.parts(list(busy[:ROWS_SHOWN]))
        return self._split(self.total, shown, ", and ".join(rest).capitalize())

    def lines_of(self, parts: Sequence[Scope]) -> list[Line]:
        """One for every part, in the order of work left. Those in `lines` read the same."""
        shown = min(ROWS_SHOWN, sum(1 for part in parts if self.pace.estimate(part.counts).phrases))
        nothing = Line("", 0, Decimal(0), Decimal(0))
        rest = self.lines[shown] if len(self.lines) > shown else nothing
        return [*self.lines[:shown], *self._split(rest, parts[shown:], "")][: len(parts)]

    def _split(self, whole: Line, parts: Sequence[Scope], name_of_rest: str) -> list[Line]:
        own = [(part.name, self.pace.estimate(part.counts)) for part in parts]
        rows = [(name, each.phrases, Decimal(f"{each.likely:.6f}")) for name, each in own]
        if left := whole.phrases - sum(row[1] for row in rows):
            rows.append((name_of_rest, left, max(whole.hours - sum(r[2] for r in rows), CENT)))
        hours = apportion(whole.hours, [row[2] for row in rows], self.step)
        costs = apportion(whole.cost, hours, CENT)
        return [Line(*row[:2], *figures) for row, *figures in zip(rows, hours, costs, strict=True)]

    def columns(self, lines: Sequence[Line]) -> list[Series]:
        """Hours and, if there is a rate, costs."""
        hours = Series("Hours left", [float(line.hours) for line in lines], places=self.places)
        costs = Series(f"Cost{self.costing.unit}", [float(line.cost) for line in lines], places=2)
        return [hours] if self.costing.hourly_rate is None else [hours, costs]

    @property
    def table(self) -> Chart:
        lines = [*self.lines, self.total]
        return Chart(
            f"Review left, by {self.scope.part}",
            [line.name for line in lines],
            [Series("Phrases to decide", [line.phrases for line in lines]), *self.columns(lines)],
            "table",
            self.scope.part.capitalize(),
            note="Rows are rounded so that they add up to the total.",
        )


def apportion(total: Decimal, weights: Sequence[Decimal], step: Decimal) -> list[Decimal]:
    """Share a total out in whole steps, by the method of the largest remainder."""
    in_all = sum(weights) or 1
    exact = [total / step * weight / in_all for weight in weights]
    steps = [int(share) for share in exact]
    by_remainder = sorted(range(len(exact)), key=lambda row: steps[row] - exact[row])
    for row in by_remainder[: int(total / step) - sum(steps)]:
        steps[row] += 1
    return [count * step for count in steps]


def _rounded(amount: Decimal, step: Decimal) -> Decimal:
    return amount.quantize(step, ROUND_HALF_UP)
