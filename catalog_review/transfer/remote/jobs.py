from collections.abc import Sequence
from typing import Any

from django.db.models import Count, Q
from django.urls import reverse

from catalog_review.core.jobs.models import Job
from catalog_review.core.jobs.registry import Outcome, job, outcome_of, periodic
from catalog_review.core.jobs.run import Run
from catalog_review.core.sqlite import syncing_later
from catalog_review.core.text.counts import count_of
from catalog_review.transfer.remote.archivesspace import sending
from catalog_review.transfer.remote.archivesspace.sessions import end_spent_logins, signed_in
from catalog_review.transfer.remote.fetching.connections import FETCH, end_unused_offers
from catalog_review.transfer.remote.fetching.fetch import fetch
from catalog_review.transfer.remote.harvesting.harvest import harvest
from catalog_review.transfer.remote.harvesting.repositories import start_due_harvests
from catalog_review.transfer.remote.models import Transfer, TransferOutcome

periodic(start_due_harvests)
periodic(end_spent_logins)
periodic(end_unused_offers)
job("remote.harvest", "Harvesting")(harvest)


@job(FETCH, "Fetching from ArchivesSpace")
@syncing_later()
def fetch_repository(run: Run) -> dict[str, Any]:
    return signed_in(run, fetch)


@outcome_of(FETCH)
def fetch_outcomes(jobs: Sequence[Job]) -> dict[int, Outcome]:
    url = reverse("remote:archivesspace")
    return {
        each.pk: Outcome(url, "Partly fetched" if _is_partial(each) else "", retries_there=True)
        for each in jobs
    }


def _is_partial(fetched: Job) -> bool:
    result = fetched.result or {}
    return bool(result.get("unreadable") or result.get("refused"))


@job("remote.preview", "Comparing revisions with ArchivesSpace")
def preview(run: Run) -> None:
    signed_in(run, sending.preview)


@job("remote.send", "Sending revisions to ArchivesSpace")
def send(run: Run) -> None:
    signed_in(run, sending.send)


@outcome_of("remote.preview", "remote.send")
def transfer_outcomes(jobs: Sequence[Job]) -> dict[int, Outcome]:
    """A job that a later one has taken over has no log of its own."""
    found = {each.pk: Outcome("", retries_there=True) for each in jobs}
    refused = Count("entries", Q(entries__outcome=TransferOutcome.REFUSED))
    for transfer in Transfer.objects.filter(job__in=jobs).annotate(refused=refused):
        assert transfer.job_id
        summary = f"ArchivesSpace did not take {count_of(transfer.refused, 'change')}."
        said = ("Not all sent", summary) if transfer.refused else ("", "")
        found[transfer.job_id] = Outcome(transfer.get_absolute_url(), *said, retries_there=True)
    return found
