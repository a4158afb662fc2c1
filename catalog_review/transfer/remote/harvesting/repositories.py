"""Setting addresses, and starting harvests by hand or on schedule."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.errors import Refused
from catalog_review.core.jobs.models import UNFINISHED
from catalog_review.core.jobs.queue import cancel, enqueue
from catalog_review.transfer.exchange.models import Upload
from catalog_review.transfer.remote.harvesting.gathering import drop_waiting_pages
from catalog_review.transfer.remote.models import ListedRecord, Repository
from catalog_review.transfer.remote.network import check_address

_WHAT_IS_LISTED = ("url", "set_spec", "metadata_prefix")


@transaction.atomic
def save_repository(repository: Repository, manager: User) -> None:
    """A new or different list is harvested at once, from its beginning."""
    check_role(manager, Role.MANAGER)
    check_address(repository.url)
    listed = {name: getattr(repository, name) for name in _WHAT_IS_LISTED}
    if Repository.objects.filter(pk=repository.pk, **listed).exists():
        repository.save(update_fields=["name", "every_days"])
        return
    if repository.job:
        cancel(repository.job)
    repository.harvested_to = repository.job = repository.source = None
    repository.save()
    ListedRecord.objects.filter(repository=repository).delete()
    drop_waiting_pages(repository)
    start_harvest(repository, manager)


@transaction.atomic
def remove_repository(repository: Repository, manager: User) -> None:
    """What was harvested stays in the catalogue."""
    check_role(manager, Role.MANAGER)
    if repository.job:
        cancel(repository.job)
    drop_waiting_pages(repository)
    repository.delete()


@transaction.atomic
def start_harvest(repository: Repository, user: User | None, everything: bool = False) -> None:
    repository = Repository.objects.select_for_update().get(pk=repository.pk)
    if repository.job and repository.job.unfinished:
        raise Refused(f"{repository} is being harvested already.")
    repository.upload = Upload.objects.create(created_by=user)
    repository.job = enqueue(
        "remote.harvest", {"everything": everything}, title=f"Harvesting {repository}", user=user
    )
    repository.save(update_fields=["job", "upload"])


def start_due_harvests() -> None:
    scheduled = Repository.objects.filter(every_days__gt=0).exclude(job__state__in=UNFINISHED)
    for repository in scheduled.select_related("job"):
        last = repository.job
        if not last or timezone.now() - last.created_at >= timedelta(days=repository.every_days):
            start_harvest(repository, None)
