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
from catalog_review.evidence.reports.dashboard.page import tabs_of
from catalog_review.evidence.reports.dashboard.places import every_part
from catalog_review.evidence.reports.document.report import Report
from catalog_review.evidence.reports.document.statement import statements

CONTENT_TYPES = {"html": "text/html; charset=utf-8", "xlsx": spreadsheet.CONTENT_TYPES["xlsx"]}
STYLESHEETS = ("charts.css", "reports-document.css")
# The section with which the tables of each dashboard tab are left out.
_SECTION_OF_TAB = {
    "overview": "topics",
    "flags": "topics",
    "phrases": "examples",
    "places": "gender",
    "language": "gender",
    "progress": "done",
}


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
    scope, wanted = report.scope, report.sections
    parts = scope.parts(list(scope.ranked("to_review")))
    yield Sheet("Summary", [report.title, ""], list(_summary(report)))
    if "topics" in wanted:
        yield report.topics_table.sheet()
    if "cost" in wanted:
        yield report.budget.table.sheet()
    if parts:
        table = every_part(scope, parts, report.budget.pace)
        costs = report.budget.columns(report.budget.lines_of(parts)) if "cost" in wanted else []
        yield replace(table, series=[*table.series[:-1], *costs]).sheet()
    for slug, tab in tabs_of(scope).items():
        if _SECTION_OF_TAB[slug] in wanted:
            for name, chart in tab.section(scope).charts.items():
                yield replace(chart.sheet(), name=name.replace("-", " ").capitalize())
    if "examples" in wanted:
        yield _examples(report)
    if "audits" in wanted and report.audits:
        yield Sheet("Audits", ["Audit", "Result"], list(_audits(report)))
    if "statement" in wanted:
        public = [fonds for fonds in ([scope] if scope.subject else parts) if not fonds.hidden]
        drafts = zip((fonds.name for fonds in public), statements(public), strict=True)
        yield Sheet("Statements for visitors", ["Collection", "Draft statement"], list(drafts))
    if "method" in wanted:
        rows = [*(("Method", t) for t in report.method), *(("Limit", t) for t in report.limits)]
        yield Sheet("Method and limits", ["Part", "Text"], rows)


def _summary(report: Report) -> Iterator[Sequence[Any]]:
    budget, costing = report.budget, report.budget.costing
    yield "Scope", report.name
    yield "Date", report.made_on
    yield "Summary", report.summary
    yield "What it covers", report.coverage_note
    yield "What it quotes", report.privacy_note
    if report.warning:
        yield "Take care", report.warning
    if "done" in report.sections:
        yield from report.done_table.sheet().rows
    if "cost" not in report.sections:
        return
    yield "Phrases to decide", budget.estimate.phrases
    ends = dict(zip((", low end", "", ", high end"), budget.hours, strict=True))
    yield from ((f"Hours left{end}", float(hours)) for end, hours in ends.items())
    yield "Assumption", budget.pace.assumption
    if costing.hourly_rate is not None:
        yield f"Hourly rate{costing.unit}", float(costing.hourly_rate)
        for end, hours in ends.items():
            yield f"Cost{end}{costing.unit}", float(costing.cost(hours))


def _examples(report: Report) -> Sheet:
    return Sheet(
        "Examples",
        ["Standing", "Topic", "Kind", "Collection", "Flagged words", "Wording", "Revised to"],
        [
            [each.standing, each.topic, each.flag.kind_label, each.fonds, each.wording.marked]
            + [str(each.wording), str(each.now or "")]
            for each in report.examples
        ],
    )


def _audits(report: Report) -> Iterator[list[Any]]:
    for audit in report.audits:
        yield [f"{audit}: {audit.subject}", f"{audit.verdict_label}. {audit.finding}"]
        yield ["Date", timezone.localdate(audit.finished_at)]
        for table in audit.headline_tables:
            yield from ([], [table["title"], table["note"]], table["columns"])
            yield from table["rows"]
        yield []
