from collections.abc import Sequence

from django.db.models import Count, Q

from catalog_review.core.jobs.models import Job
from catalog_review.core.jobs.registry import Outcome, job, outcome_of, periodic
from catalog_review.core.jobs.run import Run
from catalog_review.core.text.counts import count_of
from catalog_review.transfer.remote.archivesspace import sending
from catalog_review.transfer.remote.archivesspace.transfers import end_spent_logins
from catalog_review.transfer.remote.harvesting.harvest import harvest
from catalog_review.transfer.remote.harvesting.repositories import start_due_harvests
from catalog_review.transfer.remote.models import Transfer, TransferOutcome

periodic(start_due_harvests)
periodic(end_spent_logins)
job("remote.harvest", "Harvesting")(harvest)


@job("remote.preview", "Comparing revisions with ArchivesSpace")
def preview(run: Run) -> None:
    sending.signed_in(run, sending.preview)


@job("remote.send", "Sending revisions to ArchivesSpace")
def send(run: Run) -> None:
    sending.signed_in(run, sending.send)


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
