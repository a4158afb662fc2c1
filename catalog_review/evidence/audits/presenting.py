"""Prepare a stored result for display, and redact its quotations."""

from collections.abc import Iterator
from typing import Any

from django.urls import reverse

from catalog_review.catalog.models import Restriction
from catalog_review.core.accounts.models import User
from catalog_review.core.charts.chart import Chart, Series
from catalog_review.core.charts.rendering import render_chart

from .models import Audit
from .results import VERDICT_LABELS

WITHHELD = "See the record"


def _links(audit: Audit) -> Iterator[dict[str, Any]]:
    rows = (row for table in audit.tables for row in table["rows"])
    return (cell for row in rows for cell in row if isinstance(cell, dict))


def withhold_restricted(audit: Audit, user: User) -> None:
    """Blank, in memory, what is quoted from a unit that has a restricted version.

    A result keeps the wording of its day, which a manager may since have restricted.
    """
    if not user.is_manager:
        restricted = set(Restriction.objects.values_list("revision__field__unit", flat=True))
        for link in _links(audit):
            if link["unit"] in restricted:
                link["text"] = WITHHELD


def forget_units(unit_ids: set[int]) -> None:
    """Take out of every stored result what it quotes from units that are removed for good."""
    for audit in Audit.objects.all():
        if quoting := [link for link in _links(audit) if link["unit"] in unit_ids]:
            for link in quoting:
                link.update(text="Removed", unit=None)
            audit.save(update_fields=["result"])


def _address(link: dict[str, Any]) -> str:
    if link["unit"]:
        return reverse("catalog:unit", args=[link["unit"]])
    if link["query"]:
        return reverse("catalog:search", query={"q": link["query"]})
    if link["scheme"]:
        return reverse("audits:scheme", args=[link["scheme"]], query={"branch": link["category"]})
    return ""


def _is_figure(cell: Any) -> bool:
    return not isinstance(cell, dict) and not any(letter.isalpha() for letter in str(cell))


def sections_for_page(audit: Audit) -> list[dict[str, Any]]:
    """The sections, with addresses for links, drawn charts, and figures marked for alignment."""
    for link in _links(audit):
        link["address"] = _address(link)
    sections = audit.result.get("sections", [])
    for section in sections:
        section["verdict_label"] = VERDICT_LABELS.get(section["verdict"])
        section["charts"] = [_draw(chart) for chart in section["charts"]]
        for table in section["tables"]:
            columns = zip(*table["rows"], strict=True)
            figures = [all(map(_is_figure, column)) for column in columns]
            table["columns"] = list(zip(table["columns"], figures, strict=False))
            rows = ([f"{c:,}" if isinstance(c, int) else c for c in row] for row in table["rows"])
            table["rows"] = [list(zip(row, figures, strict=True)) for row in rows]
    return sections


def _draw(chart: dict[str, Any]) -> str:
    series = [
        Series(
            name[:1].upper() + name[1:],
            values,
            percent=chart["percent"],
            places=0 if all(value == round(value) for value in values) else 1,
            intervals=intervals,
        )
        for name, values, intervals in chart["series"]
    ]
    return render_chart(Chart(chart["title"], chart["labels"], series, heading=chart["heading"]))
