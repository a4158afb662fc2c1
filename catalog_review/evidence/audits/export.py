"""Export a finished audit as JSON, terminal text or a workbook."""

from collections.abc import Iterator
from textwrap import fill
from typing import Any

from catalog_review.core.formats.spreadsheet import Sheet

from .models import Audit
from .results import VERDICT_LABELS

WIDEST_CELL = 80


def as_json(audit: Audit) -> dict[str, Any]:
    """Everything that is stored, with the unrounded figures."""
    return {
        "audit": audit.kind,
        "id": audit.pk,
        "subject": audit.subject,
        "date": audit.finished_at and audit.finished_at.isoformat(),
        "seed": audit.seed,
        "options": audit.options,
        "outside": audit.is_outside,
        "verdict": audit.verdict,
        "finding": audit.finding,
        **audit.result,
    }


def _plain_rows(table: dict[str, Any]) -> list[list[Any]]:
    return [[c["text"] if isinstance(c, dict) else c for c in row] for row in table["rows"]]


def as_lines(audit: Audit) -> Iterator[str]:
    """The finding, then each section with its tables."""
    yield f"{audit}: {audit.subject} ({audit.finished_at:%Y-%m-%d}, seed {audit.seed})"
    yield fill(f"{audit.verdict_label}. {audit.finding}", 100)
    if audit.next_step:
        yield fill(f"What to do next: {audit.next_step}", 100)
    for section in audit.result["sections"]:
        verdict = f" [{VERDICT_LABELS[section['verdict']]}]" if section["verdict"] else ""
        yield f"\n== {section['title']}{verdict}\n{fill(section['text'], 100)}"
        for table in section["tables"]:
            rows = [table["columns"], *_plain_rows(table)]
            cells = [[_short(cell) for cell in row] for row in rows]
            widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
            yield f"\n{table['title']}. {table['note']}".rstrip()
            yield from ("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    yield ""
    yield from (fill(f"- {note}", 100, subsequent_indent="  ") for note in audit.result["notes"])


def _short(cell: Any) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in str(cell))
    return text if len(text) <= WIDEST_CELL else text[: WIDEST_CELL - 1] + "…"


def as_sheets(audit: Audit) -> list[Sheet]:
    """The finding on the first sheet, then a sheet for each table."""
    about: list[list[Any]] = [
        ["Run on", audit.subject],
        ["Date", audit.finished_at],
        ["Seed", audit.seed],
        [audit.verdict_label, audit.finding],
        *[["What to do next", audit.next_step]] * bool(audit.next_step),
        *([section["title"], section["text"]] for section in audit.result["sections"]),
        *(["Note", note] for note in audit.result["notes"]),
    ]
    return [
        Sheet("Finding", [str(audit), "Result"], about),
        *(
            Sheet(f"{n} {t['title']}", t["columns"], _plain_rows(t))
            for n, t in enumerate(audit.tables, 1)
        ),
    ]
