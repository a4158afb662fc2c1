"""Columns of counts in which every number links to the descriptions behind it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from catalog_review.core.charts.chart import Chart, Series
from catalog_review.evidence.reports.counts.measures import FINDINGS, STANDINGS, Counts
from catalog_review.evidence.reports.scopes import Scope

# Each row of a column is a measure in a scope.
Rows = Sequence[tuple[Scope, str]]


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


def rated(name: str, rows: Rows, among: Sequence[str] = (), *, drawn: bool = False) -> Series:
    values = [
        scope.counts.rate(measure, among[row] if among else "assessed")
        for row, (scope, measure) in enumerate(rows)
    ]
    return Series(
        f"{name} per 100 descriptions", values, _links(rows, values), places=1, drawn=drawn
    )


def each(scope: Scope, start: str, ends: Iterable[str]) -> Rows:
    return [(scope, f"{start}|{end}") for end in ends]


def finding_columns(scope: Scope, family: str, ends: Sequence[str]) -> list[Series]:
    """Machine flags and confirmed findings, side by side."""
    return [counted(STANDINGS[side], each(scope, f"{family}|{side}", ends)) for side in FINDINGS]


def finding_rates(scope: Scope, family: str, ends: Sequence[str]) -> list[Series]:
    return [rated(STANDINGS[side], each(scope, f"{family}|{side}", ends)) for side in FINDINGS]


def commonest(counts: Counts, *starts: str) -> list[str]:
    """What follows these starts in the measures that occur, the most frequent first."""
    ends = {end for start in starts for end in counts.under(f"{start}|")}
    return sorted(ends, key=lambda end: (-sum(counts[f"{start}|{end}"] for start in starts), end))


def _links(rows: Rows, values: Sequence[float | None]) -> list[str]:
    return [
        scope.link(measure) if value else ""
        for (scope, measure), value in zip(rows, values, strict=True)
    ]
