"""Sign in, choose a repository, and start a fetch."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.database import lock
from catalog_review.core.errors import Refused
from catalog_review.core.formats.archivesspace.records import RESOURCES, Rejected
from catalog_review.core.jobs.models import UNFINISHED
from catalog_review.core.jobs.queue import enqueue
from catalog_review.transfer.exchange.models import Upload
from catalog_review.transfer.remote.archivesspace.client import Client, Forbidden, find_api
from catalog_review.transfer.remote.archivesspace.sessions import new_session
from catalog_review.transfer.remote.archivesspace.transfers import set_address
from catalog_review.transfer.remote.models import Connection, Instance, Login, Offer
from catalog_review.transfer.remote.network import check_address

FETCH = "remote.fetch"
TIME_TO_CHOOSE = timedelta(minutes=15)


@sensitive_variables()
def list_repositories(manager: User, url: str, username: str, password: str) -> Offer:
    """Find those that the account may read. The session waits for the manager's choice."""
    check_role(manager, Role.MANAGER)
    check_address(url)
    url = find_api(url)
    with new_session(url, username, password) as token:
        if not (readable := _readable(Client(url, token))):
            raise Refused("That account may not read any repository in ArchivesSpace.")
        return Offer.objects.create(manager=manager, url=url, token=token, repositories=readable)


def _readable(client: Client) -> list[tuple[str, str, int]]:
    found = []
    try:
        for repository in client.repositories():
            with suppress(Forbidden):
                resources = client.numbers(f"{repository['uri']}/{RESOURCES}")
                found.append((repository["uri"], repository["name"], len(resources)))
    except Rejected as fault:
        raise Refused(f"The repositories could not be listed. {fault}") from None
    return found


@transaction.atomic
def connect(offer: Offer, uri: str) -> Connection:
    names = {listed: name for listed, name, _ in offer.repositories}
    if uri not in names or not Offer.objects.filter(pk=offer.pk).delete()[0]:
        raise Refused("Sign in to ArchivesSpace again, and choose one of its repositories.")
    set_address(offer.url, offer.manager)
    connection, _ = Connection.objects.get_or_create(
        instance=Instance.current(), uri=uri, defaults={"name": names[uri]}
    )
    _queue(connection, offer.manager, offer.token, everything=False)
    return connection


@sensitive_variables()
def start_fetch(
    connection: Connection, user: User, username: str, password: str, everything: bool = False
) -> Connection:
    check_role(user, Role.ARCHIVIST)
    if connection.instance != Instance.current():
        raise Refused("The address of ArchivesSpace has changed. A manager must connect again.")
    with new_session(connection.instance.url, username, password) as token:
        _queue(connection, user, token, everything)
    return connection


def end_unused_offers() -> None:
    for offer in Offer.objects.filter(made_at__lt=timezone.now() - TIME_TO_CHOOSE):
        if Offer.objects.filter(pk=offer.pk).delete()[0]:
            Client(offer.url, offer.token).log_out()


@transaction.atomic
def _queue(connection: Connection, user: User, token: str, everything: bool) -> None:
    lock(FETCH)
    # Repositories share their agents and subjects.
    if busy := Connection.objects.filter(job__state__in=UNFINISHED).first():
        raise Refused(f"{busy.name} is being fetched. Wait until that has finished.")
    connection.refresh_from_db()
    title = f"Fetching {connection.name} from ArchivesSpace"
    job = enqueue(FETCH, {"everything": everything}, title=title, user=user)
    if connection.job and connection.job.has_stopped and connection.upload and not everything:
        job.payload, job.cursor = (
            connection.job.payload,
            connection.job.cursor | {"tries": 0, "is_resumed": True},
        )
        job.save(update_fields=["payload", "cursor"])
        connection.upload.imports.update(job=job)
    else:
        connection.upload = Upload.objects.create(created_by=user)
    connection.job = job
    connection.save(update_fields=["job", "upload"])
    Login.objects.create(job=job, instance=connection.instance, token=token)
