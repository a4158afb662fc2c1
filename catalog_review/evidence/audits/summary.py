"""The latest result of each audit, for the managers' report."""

from dataclasses import dataclass
from datetime import datetime

from .models import Audit
from .results import ResultTable


@dataclass(frozen=True)
class AuditSection:
    """Its tables hold counts and measures, and quote no description."""

    title: str
    date: datetime
    verdict: str
    finding: str
    subject: str
    url: str
    tables: list[ResultTable]


def latest(kind: str) -> Audit | None:
    """The audit of this kind that finished last."""
    return Audit.objects.filter(kind=kind).exclude(finished_at=None).order_by("finished_at").last()


def report_sections() -> list[AuditSection]:
    """One section for each audit that has ever been run."""
    return [
        AuditSection(
            str(audit),
            audit.finished_at,
            audit.verdict_label,
            audit.finding,
            audit.subject,
            audit.get_absolute_url(),
            [
                ResultTable(**table)
                for section in audit.result["sections"]
                for table in section["tables"]
                if table["headline"]
            ],
        )
        for audit in map(latest, Audit.Kind.values)
        if audit and audit.finished_at
    ]
