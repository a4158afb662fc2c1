"""The background job that runs an audit and stores its result."""

from dataclasses import asdict

from django.utils import timezone

from catalog_review.core.jobs.registry import job
from catalog_review.core.jobs.run import Run

from .models import Audit
from .results import AuditError


@job("audit", "Run an audit")
def run_audit(run: Run) -> None:
    """Nothing is written before the end, so a second try simply starts again."""
    # SciPy and scikit-learn take seconds to load, which every other command would pay.
    from .running import perform

    audit = Audit.objects.filter(job=run.job).first()
    if audit is None:
        raise AuditError("This audit has been deleted.")
    result = asdict(perform(audit, run.progress))
    audit.verdict, audit.finding = result.pop("verdict"), result.pop("finding")
    audit.result, audit.finished_at = result, timezone.now()
    with run.step():
        audit.save()
