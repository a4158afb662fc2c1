from django.db.models import Q

from catalog_review.catalog.models import Source
from catalog_review.core.formats.records import FormatError
from catalog_review.core.jobs.models import State
from catalog_review.core.jobs.queue import enqueue
from catalog_review.core.jobs.registry import job, outcome_of, periodic
from catalog_review.core.jobs.run import Run
from catalog_review.core.sqlite import syncing_later
from catalog_review.transfer.exchange.importing.intake import read_again, unpack
from catalog_review.transfer.exchange.importing.pipeline import (
    UNDER_WAY,
    end_import,
    run_import,
    withdraw_source,
)
from catalog_review.transfer.exchange.job_outcomes import import_outcomes
from catalog_review.transfer.exchange.models import Import

outcome_of("exchange.import")(import_outcomes)


@job("exchange.import", "Importing")
@syncing_later()
def import_upload(run: Run) -> None:
    """One file after another, while other workers classify what is already stored."""
    waiting = Import.objects.filter(job=run.job, state__in=UNDER_WAY).order_by("pk")
    after = 0
    while item := waiting.filter(pk__gt=after).first():
        after = item.pk
        try:
            members = unpack(item)
        except FormatError as error:
            end_import(run, item, Import.State.FAILED, str(error))
            continue
        if members is None:
            run_import(run, item)
            continue
        with run.step():
            for member in members:
                member.upload, member.job, member.asks_first = item.upload, run.job, item.asks_first
            Import.objects.bulk_create(members, 500)
            end_import(run, item, Import.State.DONE, f"Files unpacked: {len(members):,}.")


@job("exchange.complete", "Completing a cancelled import")
def complete(run: Run) -> None:
    run_import(run, Import.objects.get(pk=run.payload["import"]))


@job("exchange.read_again", "Reading the imported files again")
def read_all_again(run: Run) -> None:
    """A migration asks for this when readers have come to keep more of a file."""
    with run.step():
        read_again(Source.objects.filter(is_being_removed=False), None, "Reading again")


@job("exchange.withdraw", "Withdrawing a file")
def withdraw(run: Run) -> None:
    withdraw_source(run, Source.objects.get(pk=run.payload["source"]))


@periodic
def complete_cancelled_imports() -> None:
    """Cancelling stops before the next file. A file that is half stored is stored to its end."""
    abandoned = Q(job=None) | Q(job__state=State.CANCELLED)
    for item in Import.objects.filter(abandoned, state=Import.State.STORING):
        item.job = enqueue("exchange.complete", {"import": item.pk}, routine=True)
        item.save(update_fields=["job"])
