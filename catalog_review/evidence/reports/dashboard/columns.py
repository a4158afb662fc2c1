"""Chart series of counts and rates, with a drill-down link for each figure."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from catalog_review.core.charts.chart import Chart, Series
from catalog_review.evidence.reports.counts.measures import (
    ANY,
    ASSESSED,
    CHARTED,
    STANDINGS,
    Counts,
    Family,
    Measure,
)
from catalog_review.evidence.reports.scopes import Scope

# Each row of a column is a measure in a scope.
Rows = Sequence[tuple[Scope, Measure]]


@dataclass(frozen=True)
class Section:
    slug: str
    title: str
    introduction: str
    # By the name of their CSV files.
    charts: dict[str, Chart]


def counted(name: str, rows: Rows, *, drawn: bool = True) -> Series:
    values = [scope.counts.total(measure) for scope, measure in rows]
    return Series(name, values, _links(rows, values), drawn=drawn)


def rated(name: str, rows: Rows, among: Rows = (), *, drawn: bool = False) -> Series:
    values = [
        scope.counts.rate(measure, among[row][1] if among else ASSESSED)
        for row, (scope, measure) in enumerate(rows)
    ]
    return Series(
        f"{name} per 100 descriptions", values, _links(rows, values), places=1, drawn=drawn
    )


def rows_of(scope: Scope, total: Measure, parts: Iterable[str]) -> Rows:
    """A row for each of `parts`, which takes the place of ANY in `total`."""
    return [(scope, total.ending(part)) for part in parts]


def by_standing(
    column: Callable[[str, Rows], Series], scope: Scope, family: Family, parts: Sequence[str]
) -> list[Series]:
    """Machine flags and confirmed flags, side by side."""
    return [
        column(STANDINGS[standing], rows_of(scope, family.of(standing, ANY), parts))
        for standing in CHARTED
    ]


def commonest(counts: Counts, *totals: Measure) -> list[str]:
    """The parts that occur in place of ANY in these totals, the most frequent first."""
    sums = sum((Counter(counts.breakdown(total)) for total in totals), Counter[str]())
    return sorted(sums, key=lambda part: (-sums[part], part))


def _links(rows: Rows, values: Sequence[float | None]) -> list[str]:
    return [
        scope.link(measure) if value else ""
        for (scope, measure), value in zip(rows, values, strict=True)
    ]
