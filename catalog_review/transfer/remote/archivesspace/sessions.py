"""Open an ArchivesSpace session, keep it while its job runs, and end it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from catalog_review.core.errors import Refused
from catalog_review.core.formats.archivesspace.records import Rejected
from catalog_review.core.jobs.models import UNFINISHED, Job
from catalog_review.core.jobs.run import Run
from catalog_review.transfer.remote.archivesspace.client import Client
from catalog_review.transfer.remote.models import Login
from catalog_review.transfer.remote.network import retrying

T = TypeVar("T")


@contextmanager
def new_session(url: str, username: str, password: str) -> Iterator[str]:
    """Gives the token for the block to store. If the block fails, the session is ended."""
    token = Client(url).log_in(username, password)
    try:
        yield token
    except Exception:
        Client(url, token).log_out()
        raise


def signed_in(run: Run, work: Callable[[Run, Client], T]) -> T:
    """Do the work in the job's session, and end the session with the job."""
    if not (login := Login.objects.filter(job=run.job).first()):
        raise Refused("Sign in to ArchivesSpace again, under Connected systems, to go on.")
    try:
        with retrying(run):
            result = work(run, Client(login.instance.url, login.token))
    except (Refused, Rejected) as error:
        _end_login(run.job)
        raise Refused(str(error)) from None
    _end_login(run.job)
    return result


def end_spent_logins() -> None:
    """End the sessions of jobs that were cancelled, or that failed unexpectedly."""
    for login in Login.objects.exclude(job__state__in=UNFINISHED).select_related("job"):
        _end_login(login.job)


def _end_login(job: Job) -> None:
    if login := Login.objects.filter(job=job).select_related("instance").first():
        Login.objects.filter(job=job).delete()
        Client(login.instance.url, login.token).log_out()
