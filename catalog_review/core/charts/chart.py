"""Chart data: a table, some of whose columns are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from catalog_review.core.formats.spreadsheet import Sheet

Value = float | str | None


class Cell(NamedTuple):
    text: str
    link: str = ""
    numeric: bool = True


@dataclass(frozen=True)
class Series:
    """A column: a value for each label of the chart, or None where there is none."""

    name: str
    values: Sequence[Value]
    links: Sequence[str] = ()
    intervals: Sequence[tuple[float, float] | None] = ()
    # Shares between 0 and 1, shown as percentages.
    percent: bool = False
    places: int = 0
    # False for a column that only the table shows.
    drawn: bool = True

    def spell(self, value: Value) -> str:
        if value is None:
            return "–"
        if isinstance(value, str):
            return value
        return f"{value:.1%}" if self.percent else f"{value:,.{self.places}f}"

    def number(self, row: int) -> float:
        value = self.values[row]
        return value if isinstance(value, int | float) else 0

    def interval(self, row: int) -> tuple[float, float] | None:
        return self.intervals[row] if self.intervals else None

    def cell(self, row: int) -> Cell:
        text = self.spell(self.values[row])
        if interval := self.interval(row):
            text += " ({} to {})".format(*map(self.spell, interval))
        return Cell(text, self.links[row] if self.links else "", self.numeric)

    @property
    def numeric(self) -> bool:
        return not any(isinstance(value, str) for value in self.values)


@dataclass(frozen=True)
class Chart:
    """Up to five series can be told apart in grey."""

    title: str
    labels: Sequence[str]
    series: Sequence[Series]
    # Several series of "bars" are grouped. A "table" has no drawing.
    kind: Literal["bars", "stacked", "line", "table"] = "bars"
    # What the labels are: the heading of the table's first column.
    heading: str = "Group"
    label_links: Sequence[str] = ()
    note: str = ""

    @property
    def drawn(self) -> list[Series]:
        return [series for series in self.series if series.drawn]

    def label(self, row: int) -> Cell:
        return Cell(self.labels[row], self.label_links[row] if self.label_links else "", False)

    @property
    def rows(self) -> list[tuple[Cell, list[Cell]]]:
        return [
            (self.label(row), [series.cell(row) for series in self.series])
            for row in range(len(self.labels))
        ]

    def sheet(self) -> Sheet:
        """The table with its numbers as numbers, for CSV or XLSX."""
        columns: list[tuple[str, Sequence[Value]]] = [(self.heading, self.labels)]
        for series in self.series:
            name = f"{series.name} (%)" if series.percent else series.name
            columns.append((name, [_plain(series, value) for value in series.values]))
            for end, word in enumerate(("from", "to") if series.intervals else ()):
                ends = [interval and _plain(series, interval[end]) for interval in series.intervals]
                columns.append((f"{name}, {word}", ends))
        rows = list(zip(*(values for _, values in columns), strict=True))
        return Sheet(self.title, [name for name, _ in columns], rows)


def _plain(series: Series, value: Value) -> Value:
    if not isinstance(value, int | float):
        return value
    return round(value * 100, 2) if series.percent else round(value, series.places + 1)
