"""The result types that all audits share, and number formatting."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from catalog_review.core.errors import Refused


class AuditError(Refused):
    """An audit cannot run on what it was given. The message names the cause."""


class Conclusion(StrEnum):
    """The verdict of a test or an audit, from the strongest to the weakest."""

    BIASED = "biased"
    INCONCLUSIVE = "inconclusive"
    NOT_FOUND = "not_found"
    TOO_THIN = "too_thin"


VERDICT_LABELS = {
    Conclusion.BIASED: "Difference found",
    Conclusion.INCONCLUSIVE: "Inconclusive",
    Conclusion.NOT_FOUND: "No difference found",
    Conclusion.TOO_THIN: "Too thin for a verdict",
}


def strongest(verdicts: Iterable[Conclusion]) -> Conclusion:
    """The strongest of several tests' verdicts."""
    return min(verdicts, key=list(Conclusion).index, default=Conclusion.TOO_THIN)


@dataclass(frozen=True)
class Link:
    """A table cell that leads to a unit, a category of a scheme or a search."""

    text: str
    unit: int | None = None
    category: str | None = None
    scheme: int | None = None
    query: str | None = None


Cell = str | int | Link


@dataclass
class ResultTable:
    """Formatted rows. The first cell of a row is its heading."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    # It goes into the managers' report, so it must quote no description.
    headline: bool = False


class Bars(NamedTuple):
    """One value for each of a chart's labels, and perhaps a range around each."""

    name: str
    values: Sequence[float]
    intervals: Sequence[tuple[float, float]] = ()


@dataclass
class ResultChart:
    """A bar chart. `heading` says what the labels are."""

    title: str
    heading: str
    labels: list[str]
    series: list[Bars]
    percent: bool = True


@dataclass
class ResultSection:
    """One question, its answer in plain words, and the evidence."""

    title: str
    text: str
    verdict: Conclusion | None = None
    charts: list[ResultChart] = field(default_factory=list)
    tables: list[ResultTable] = field(default_factory=list)
    # A page shows its tables only on request.
    folded: bool = False


@dataclass
class Result:
    """`finding` is the conclusion in words, and `figures` the unrounded numbers behind it."""

    verdict: Conclusion
    finding: str
    next_step: str
    figures: dict[str, Any] = field(default_factory=dict)
    sections: list[ResultSection] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The ids of the fonds that the finding may name.
    names_fonds: list[int] = field(default_factory=list)


def decimal(value: float | None, places: int = 2) -> str:
    """A number for a table, or a dash where there is none."""
    return "–" if value is None else f"{value:,.{places}f}"


def percent(share: float | None) -> str:
    """A share for a table, or a dash where there is none."""
    return "–" if share is None else f"{share:.1%}"


def p_text(p: float | None) -> str:
    """A p-value for a table, or a dash where there is none."""
    return "< 0.001" if p is not None and p < 0.001 else decimal(p, 3)


def and_list(words: Sequence[str], conjunction: str = "and") -> str:
    """Join words as "a, b and c"."""
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
