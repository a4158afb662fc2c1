from catalog_review.jobs.registry import chore, job
from catalog_review.jobs.run import Run
from catalog_review.remote.archivesspace import sending
from catalog_review.remote.archivesspace.transfers import end_spent_logins
from catalog_review.remote.harvesting.harvest import harvest
from catalog_review.remote.harvesting.repositories import start_due_harvests

chore(start_due_harvests)
chore(end_spent_logins)
job("remote.harvest", "Harvesting")(harvest)


@job("remote.preview", "Comparing revisions with ArchivesSpace")
def preview(run: Run) -> None:
    sending.signed_in(run, sending.preview)


@job("remote.send", "Sending revisions to ArchivesSpace")
def send(run: Run) -> None:
    sending.signed_in(run, sending.send)
