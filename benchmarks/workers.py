"""How much faster two Celery workers classify than one: python -m benchmarks.workers"""

import statistics
import time

from benchmarks.fictional_catalogue import write_finding_aid
from benchmarks.harness import new_installation, queue_import, wait_for_jobs
from tests.programs import wait_until

UNITS = 15_000
# The machine's own speed drifts by a fifth, so one pair of runs says little.
ROUNDS = 5
STORE_UNCLASSIFIED = (
    "from catalog_review.core.jobs.runner import run_due; run_due(kind='exchange.import')"
)


def seconds_with(workers: int) -> float:
    """From the first batch being taken until classification and all that follows it has ended."""
    with new_installation(on_servers=True) as installation:
        files = [write_finding_aid(installation.folder / "all.xml", UNITS)]
        queue_import(installation, files, then=STORE_UNCLASSIFIED)
        installation.start("scheduler")
        for _ in range(workers):
            installation.start("worker", "--lane", "bulk")
        taken = "SELECT 1 FROM jobs_job WHERE routine AND state <> 'queued'"
        wait_until(lambda: installation.rows(taken), what="the first batch")
        started = time.monotonic()
        wait_for_jobs(installation)
        return time.monotonic() - started


if __name__ == "__main__":
    ratios = []
    for _ in range(ROUNDS):
        one, two = seconds_with(1), seconds_with(2)
        ratios.append(one / two)
        print(f"{UNITS:,} units: one worker {one:.1f} s, two {two:.1f} s: {one / two:.2f}")
    print(f"The median: {statistics.median(ratios):.2f} times as fast")
