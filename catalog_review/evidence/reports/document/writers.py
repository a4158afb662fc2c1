"""Write the report as a self-contained HTML file or a workbook."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone

from catalog_review.core.formats import spreadsheet
from catalog_review.core.formats.spreadsheet import Sheet
from catalog_review.evidence.reports.counts.measures import Standing
from catalog_review.evidence.reports.dashboard.places import every_part
from catalog_review.evidence.reports.document.report import Report
from catalog_review.evidence.reports.document.statement import statements

CONTENT_TYPES = {"html": "text/html; charset=utf-8", "xlsx": spreadsheet.CONTENT_TYPES["xlsx"]}
STYLESHEETS = ("charts.css", "reports-document.css")


def write_report(report: Report, kind: str) -> bytes:
    if kind == "html":
        folder = settings.ASSETS_DIR / "static" / "css"
        styles = "\n".join((folder / name).read_text("utf-8") for name in STYLESHEETS)
        return render_to_string(
            "reports/document.html", {"report": report, "styles": styles}
        ).encode()
    out = io.BytesIO()
    spreadsheet.write(out, "xlsx", list(_sheets(report)))
    return out.getvalue()


def _sheets(report: Report) -> Iterator[Sheet]:
    scope = report.scope
    parts = scope.parts(list(scope.ranked("to_review")))
    yield Sheet("Summary", ["Gender bias in archival description", ""], list(_summary(report)))
    if parts:
        table = every_part(scope, parts, report.dashboard.pace)
        yield report.costed(table, table.series[-1]).sheet()
    for name, chart in report.dashboard.charts.items():
        yield replace(chart.sheet(), name=name.replace("-", " ").capitalize())
    yield Sheet(
        "Examples",
        ["Standing", "Code", "Kind", "Fonds", "Flagged words", "Wording", "Revised to"],
        [
            [each.standing, each.flag.code, each.flag.kind_label, each.fonds, each.wording.marked]
            + [str(each.wording), str(each.now or "")]
            for each in report.examples
        ],
    )
    if report.audits:
        yield Sheet("Audits", ["Audit", "Result"], list(_audits(report)))
    public = [fonds for fonds in ([scope] if scope.subject else parts) if not fonds.hidden]
    drafts = zip((fonds.name for fonds in public), statements(public), strict=True)
    yield Sheet("Statements for visitors", ["Fonds", "Draft statement"], list(drafts))
    yield Sheet(
        "Method and limits",
        ["Part", "Text"],
        [
            *(("Method", text) for text in report.method),
            *(("Limit", text) for text in report.limits),
        ],
    )


def _summary(report: Report) -> Iterator[Sequence[Any]]:
    dashboard, costing = report.dashboard, report.costing
    yield "Scope", report.scope.name
    yield "Date", report.made_on
    yield "Summary", report.summary
    if report.warning:
        yield "Take care", report.warning
    yield from report.scope_table.sheet().rows
    yield "Machine flags", report.scope.counts.flags(Standing.MACHINE)
    yield from report.done_table.sheet().rows
    yield "Phrases to decide", dashboard.to_decide
    yield "Flags of low priority", dashboard.low
    yield "Hours left", float(report.hours)
    yield "Assumption", dashboard.pace.assumption
    if report.cost is not None:
        yield f"Hourly rate{costing.unit}", float(costing.hourly_rate or 0)
        yield f"Cost{costing.unit}", float(report.cost)


def _audits(report: Report) -> Iterator[list[Any]]:
    for audit in report.audits:
        yield [f"{audit}: {audit.subject}", f"{audit.verdict_label}. {audit.finding}"]
        yield ["Date", timezone.localdate(audit.finished_at)]
        for table in audit.headline_tables:
            yield from ([], [table["title"], table["note"]], table["columns"])
            yield from table["rows"]
        yield []
