"""Lay out bars and lines in percentages, so that a chart narrows while its text keeps its size."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from catalog_review.core.charts.chart import Cell, Chart, Series

MOST_MARKED_POINTS = 30


class Extent(NamedTuple):
    start: str
    end: str
    length: str


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    @classmethod
    def covering(cls, values: list[float]) -> "Scale":
        low, high = min([0, *values]), max([0, *values])
        return cls(low, high if high > low else 1)

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def stretch(self, one: float, other: float) -> Extent:
        start, end = sorted(map(self.share, (one, other)))
        return Extent(_percent(start), _percent(end), _percent(end - start))


@dataclass(frozen=True)
class Bar:
    """One line of a bar chart. Each piece carries the number of its series."""

    pieces: list[tuple[int, Extent]]
    cells: list[Cell]
    interval: Extent | None = None
    zero: str = "0%"


@dataclass(frozen=True)
class Line:
    points: list[tuple[str, str]]
    segments: list[tuple[str, str, str, str]]
    intervals: list[tuple[str, str, str]]


@dataclass(frozen=True)
class Plot:
    lines: list[Line]
    # The place and text of each mark on the axes; along the bottom, also how the text is anchored.
    side: list[tuple[str, str]]
    bottom: list[tuple[str, str, str]]


def bars(chart: Chart) -> list[tuple[Cell, list[Bar]]]:
    rows = range(len(chart.labels))
    if chart.kind == "stacked":
        scale = Scale.covering([sum(series.number(row) for series in chart.drawn) for row in rows])
        return [(chart.label(row), [_stack(chart, row, scale)]) for row in rows]
    scale = Scale.covering(_extremes(chart))
    numbered = list(enumerate(chart.drawn))
    return [(chart.label(row), [_bar(*each, row, scale) for each in numbered]) for row in rows]


def plot(chart: Chart) -> Plot:
    tight = Scale.covering(_extremes(chart))
    step = _round_step((tight.high - tight.low) / 4, chart.drawn[0])
    steps = range(math.floor(tight.low / step), math.ceil(tight.high / step) + 1)
    scale = Scale(steps[0] * step, steps[-1] * step)
    last = len(chart.labels) - 1
    across = [_percent(row / last if last else 0.5) for row in range(last + 1)]
    anchors = {0: "start", last // 2: "middle", last: "end" if last else "middle"}
    if last % 2 or last == 0:
        anchors = {0: "start", last: anchors[last]}
    return Plot(
        [_line(series, across, scale) for series in chart.drawn],
        [(_height(scale, n * step), chart.drawn[0].spell(n * step)) for n in steps],
        [(across[row], chart.labels[row], anchor) for row, anchor in anchors.items()],
    )


def _bar(number: int, series: Series, row: int, scale: Scale) -> Bar:
    value, interval = series.number(row), series.interval(row)
    return Bar(
        [(number, scale.stretch(0, value))] if value else [],
        [series.cell(row)._replace(text=series.spell(series.values[row]))],
        scale.stretch(*interval) if interval else None,
        _percent(scale.share(0)),
    )


def _stack(chart: Chart, row: int, scale: Scale) -> Bar:
    pieces, reached = [], 0.0
    for number, series in enumerate(chart.drawn):
        if value := series.number(row):
            pieces.append((number, scale.stretch(reached, reached + value)))
            reached += value
    return Bar(pieces, [series.cell(row) for series in chart.drawn])


def _line(series: Series, across: list[str], scale: Scale) -> Line:
    points = [
        (x, _height(scale, series.number(row)))
        for row, x in enumerate(across)
        if series.values[row] is not None
    ]
    return Line(
        points if len(points) <= MOST_MARKED_POINTS else points[-1:],
        [(*one, *other) for one, other in pairwise(points)],
        [
            (x, _height(scale, interval[0]), _height(scale, interval[1]))
            for row, x in enumerate(across)
            if (interval := series.interval(row))
        ],
    )


def _extremes(chart: Chart) -> list[float]:
    return [
        value
        for series in chart.drawn
        for row in range(len(chart.labels))
        for value in (series.number(row), *(series.interval(row) or ()))
    ]


def _round_step(least: float, series: Series) -> float:
    """1, 2 or 5 times a power of ten, and no finer than the series is spelled."""
    least = max(least, 0.001 if series.percent else 10.0**-series.places)
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


def _height(scale: Scale, value: float) -> str:
    return _percent(1 - scale.share(value))


def _percent(share: float) -> str:
    return f"{share:.2%}"
