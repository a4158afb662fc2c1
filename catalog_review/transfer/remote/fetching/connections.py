"""Sign in, choose a repository, and start a fetch."""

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
from catalog_review.transfer.remote.archivesspace.client import Client
from catalog_review.transfer.remote.archivesspace.transfers import set_address
from catalog_review.transfer.remote.models import Connection, Instance, Login, Offer
from catalog_review.transfer.remote.network import check_address

FETCH = "remote.fetch"
TIME_TO_CHOOSE = timedelta(minutes=15)


@sensitive_variables()
def list_repositories(url: str, manager: User, username: str, password: str) -> Offer:
    """Find those that the account may read. The session waits for the manager's choice."""
    check_role(manager, Role.MANAGER)
    check_address(url := url.rstrip("/"))
    token = Client(url).log_in(username, password)
    client, readable = Client(url, token), []
    try:
        for repository in client.repositories():
            try:
                page = client.get(f"{repository['uri']}/{RESOURCES}", page=1, page_size=1)
            except Rejected:
                continue
            readable.append([repository["uri"], repository["name"], page["total"]])
        if not readable:
            raise Refused("That account may not read any repository in ArchivesSpace.")
    except (Refused, Rejected) as error:
        client.log_out()
        raise Refused(str(error)) from None
    return Offer.objects.create(manager=manager, url=url, token=token, repositories=readable)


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
) -> None:
    check_role(user, Role.ARCHIVIST)
    if connection.instance != Instance.current():
        raise Refused("The address of ArchivesSpace has changed. A manager must connect again.")
    url = connection.instance.url
    token = Client(url).log_in(username, password)
    try:
        _queue(connection, user, token, everything)
    except Refused:
        Client(url, token).log_out()
        raise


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
    if connection.job and connection.has_stopped and connection.upload and not everything:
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
