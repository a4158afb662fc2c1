from catalog_review.core.jobs.registry import job, periodic
from catalog_review.core.jobs.run import Run
from catalog_review.transfer.remote.archivesspace import sending
from catalog_review.transfer.remote.archivesspace.transfers import end_spent_logins
from catalog_review.transfer.remote.harvesting.harvest import harvest
from catalog_review.transfer.remote.harvesting.repositories import start_due_harvests

periodic(start_due_harvests)
periodic(end_spent_logins)
job("remote.harvest", "Harvesting")(harvest)


@job("remote.preview", "Comparing revisions with ArchivesSpace")
def preview(run: Run) -> None:
    sending.signed_in(run, sending.preview)


@job("remote.send", "Sending revisions to ArchivesSpace")
def send(run: Run) -> None:
    sending.signed_in(run, sending.send)
