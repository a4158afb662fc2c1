from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from catalog_review.catalog.models import Fonds
from catalog_review.core.errors import Refused
from catalog_review.core.jobs.runner import run_due, wait_for
from catalog_review.core.outputs import atomic_write
from catalog_review.evidence.reports.document.forms import ReportForm
from catalog_review.evidence.reports.document.naming import has_nothing_public
from catalog_review.evidence.reports.document.report import SECTIONS, report_on
from catalog_review.evidence.reports.document.writers import write_report
from catalog_review.evidence.reports.jobs import COUNT, RECOUNT, ask_for_recount
from catalog_review.flagging.projects.models import Project

KINDS = {".html": "html", ".htm": "html", ".xlsx": "xlsx"}


class Command(BaseCommand):
    help = "Write the funding report, as HTML or XLSX by the file's extension."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--out", required=True, type=Path, metavar="FILE")
        parser.add_argument("--fonds", help="its reference code or title (default: all)")
        parser.add_argument("--project", help="its name")
        parser.add_argument(
            "--without",
            action="extend",
            nargs="+",
            choices=SECTIONS,
            default=[],
            metavar="SECTION",
            help=f"sections to leave out: {', '.join(SECTIONS)}",
        )
        parser.add_argument("--rate", help="the cost of an hour's work")
        parser.add_argument("--currency", help="such as £ or EUR")
        parser.add_argument("--minutes", help="for each phrase (default: the team's measured pace)")
        parser.add_argument("--recount", action="store_true", help="first rebuild every count")

    def handle(self, *_: Any, **options: Any) -> None:
        out: Path = options["out"]
        if out.suffix.lower() not in KINDS:
            raise Refused(f"{out.name} must end in .html or .xlsx.")
        form = ReportForm({name: options[name] for name in ("rate", "currency", "minutes")})
        for name, problems in form.errors.items():
            raise Refused(f"--{name}: {problems[0]}")
        fonds = _fonds_called(options["fonds"]) if options["fonds"] else None
        project = _project_called(options["project"]) if options["project"] else None
        if options["recount"]:
            self.stderr.write("Counting the whole catalogue again…", str)
            wait_for(ask_for_recount())
        run_due(kind=RECOUNT)
        run_due(kind=COUNT)
        report = report_on(fonds, form.costing, project, options["without"])
        if has_nothing_public(report.scope):
            self.stderr.write(report.privacy_note, str)
        if report.warning:
            self.stderr.write(report.warning, str)
        with atomic_write(out) as draft:
            draft.write_bytes(write_report(report, KINDS[out.suffix.lower()]))
        self.stdout.write(f"Wrote {out}. {report.summary}")


def _project_called(name: str) -> Project:
    found = Project.objects.filter(name=name) or Project.objects.filter(name__iexact=name)
    if not found:
        raise Refused(f"No project is called “{name}”.")
    return found[0]


def _fonds_called(name: str) -> Fonds:
    live = Fonds.objects.filter(withdrawn=False)
    found = live.filter(reference_code__iexact=name) or live.filter(title__iexact=name)
    if not found:
        raise Refused(f"No collection has the reference code or title “{name}”.")
    if len(found) > 1:
        raise Refused(f"{len(found)} collections are called “{name}”. Use the one’s own dashboard.")
    return found[0]
