"""What the Jobs page says of an import, whose job ends well even if its files are refused."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from django.db.models import Count, Min

from catalog_review.core.jobs.models import Job
from catalog_review.core.jobs.registry import Outcome
from catalog_review.core.text.counts import count_of
from catalog_review.transfer.exchange.models import AWAITING_A_PERSON, Import, Upload

State = Import.State
WORDING = {
    State.DONE: "imported",
    State.FAILED: "refused",
    State.ASKING: "waiting for an answer",
    State.PREVIEW: "waiting for a check of columns",
    State.STORING: "partly imported",
    State.WAITING: "not imported",
    State.SKIPPED: "skipped",
}


def import_outcomes(jobs: Sequence[Job]) -> dict[int, Outcome]:
    items = Import.objects.filter(job__in=jobs, upload__isnull=False)
    # A zip that was unpacked is counted as its members.
    files = items.exclude(name__iendswith=".zip", state=State.DONE).values_list("job", "state")
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    uploads = {}
    for job_id, state, count, upload_id in files.annotate(Count("pk"), Min("upload")):
        counts[job_id][state], uploads[job_id] = count, Upload(pk=upload_id)
    return {
        job_id: Outcome(uploads[job_id].get_absolute_url(), _problem(own), _summary(own))
        for job_id, own in counts.items()
    }


def _problem(counts: Counter[str]) -> str:
    if any(counts[state] for state in AWAITING_A_PERSON):
        return "Needs an answer"
    if counts[State.FAILED]:
        return "Partly refused" if counts[State.DONE] else "Refused"
    return "" if counts[State.DONE] else "Nothing imported"


def _summary(counts: Counter[str]) -> str:
    said = (
        f"{count_of(counts[state], 'file')} {WORDING[state]}" for state in WORDING if counts[state]
    )
    return f"{', '.join(said)}."
