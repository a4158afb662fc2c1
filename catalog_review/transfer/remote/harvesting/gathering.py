"""Combine the records of one address into one file, if their format has no tree.

That file is one source and one fonds. A later harvest makes its next version.
"""

import tempfile
from collections import deque
from collections.abc import Iterator
from typing import IO

from django.db.models import Q

from catalog_review.catalog.models import Fonds, Source, Unit
from catalog_review.core.database import batched
from catalog_review.core.files.models import StoredFile
from catalog_review.core.files.storage import local_copy, release
from catalog_review.core.formats import registry
from catalog_review.core.formats.markup import oai
from catalog_review.core.formats.records import FormatError, ReadLog
from catalog_review.core.jobs.run import Run
from catalog_review.core.text.wording import digest
from catalog_review.flagging.analysis.models import Policy
from catalog_review.flagging.projects.scope import Membership
from catalog_review.flagging.review.models import Assignment
from catalog_review.flagging.terms.models import Term, TermList
from catalog_review.transfer.exchange.importing.intake import prepare
from catalog_review.transfer.exchange.importing.pipeline import withdraw_oai_records
from catalog_review.transfer.exchange.models import Import, OaiRecord
from catalog_review.transfer.remote.harvesting.protocol import Reply
from catalog_review.transfer.remote.models import Repository

FORMATS = ("oai_dc", "marcxml", "mods", "eac")


def is_gathered(repository: Repository, reply: Reply) -> bool:
    """False for a page with a fault too: imported by itself, it holds up no others."""
    try:
        format = registry.detect(reply.path)
        if format == "oai":
            # It has only deletions, which must not overtake the pages before them.
            return repository.waiting_pages.exists()
        if format not in FORMATS or not all(reply.identifiers) or _renews_page_in_use(reply):
            return False
        deque(registry.read(reply.path, format, ReadLog()), maxlen=0)
    except FormatError:
        return False
    return True


def _renews_page_in_use(reply: Reply) -> bool:
    """A page that is a fonds stays one while an assignment, policy, project or exception has it."""
    in_use = Q(pk__in=Assignment.objects.values("fonds")) | Q(pk__in=Policy.objects.values("fonds"))
    in_use |= Q(pk__in=Membership.objects.values("fonds"))
    for excepting in (TermList, Term):
        in_use |= Q(pk__in=excepting.except_fonds.through.objects.values("fonds"))
    pages = Fonds.objects.filter(in_use, source__name__regex=r", page \d+\.xml$")
    return any(
        OaiRecord.objects.filter(key__in=keys, unit__fonds__in=pages).exists()
        for keys in batched(map(digest, reply.identifiers), 500)
    )


def gather(run: Run, repository: Repository) -> None:
    """Turn the waiting pages and the records that were here before into one waiting import."""
    pages = [page.file for page in repository.waiting_pages.select_related("file").order_by("pk")]
    if not pages:
        return
    remember_source(run, repository)
    source = _source_to_continue(repository)
    with tempfile.TemporaryFile() as spool, tempfile.TemporaryFile() as joined:
        latest = _Latest(spool)
        for identifier, record in _still_in(source) if source else ():
            latest.put(identifier, record)
        for page in pages:
            run.progress(run.job.done)
            for identifier, record in _records_in(page):
                latest.put(identifier, record)
        oai.write_reply(latest.records(), repository.url, joined)
        item = prepare(f"{repository.file_stem}.xml", joined, source)
    # Before the import, or a new record with a similar title might continue a deleted one.
    item.withdrawn = withdraw_oai_records(run, latest.deleted())
    item.upload, item.job = repository.upload, run.job
    with run.step():
        item.save()
        drop_waiting_pages(repository)


def remember_source(run: Run, repository: Repository) -> None:
    """Note which source the gathered file became, for the next harvest to continue."""
    gathered = Import.objects.filter(
        upload=repository.upload, name=f"{repository.file_stem}.xml", source__isnull=False
    )
    if item := gathered.last():
        with run.step():
            # Another address may have lost all its records to this one.
            Repository.objects.filter(source=item.source).update(source=None)
            Repository.objects.filter(job=run.job).update(source=item.source)
        repository.source = item.source


def drop_waiting_pages(repository: Repository) -> None:
    for page in list(repository.waiting_pages.select_related("file")):
        page.delete()
        release(page.file)


class _Latest:
    """The last version of each record, on disk, in the order in which the records first came."""

    def __init__(self, spool: IO[bytes]) -> None:
        self.spool = spool
        # The offset and length of each record. A deleted one has no length.
        self.extents: dict[str, tuple[int, int]] = {}

    def put(self, identifier: str, record: bytes | None) -> None:
        self.extents[identifier] = self.spool.tell(), self.spool.write(record or b"")

    def deleted(self) -> list[str]:
        return [identifier for identifier, (_, length) in self.extents.items() if not length]

    def records(self) -> Iterator[bytes]:
        for offset, length in self.extents.values():
            self.spool.seek(offset)
            yield self.spool.read(length)


def _source_to_continue(repository: Repository) -> Source | None:
    """None if a person has replaced it by a file with other units, which would be withdrawn."""
    source = Source.objects.filter(pk=repository.source_id or 0, format__in=FORMATS).first()
    live = Unit.objects.filter(fonds__source=source, withdrawn=False)
    return None if live.exclude(extra__has_key="oai_identifier").exists() else source


def _still_in(source: Source) -> Iterator[tuple[str, bytes | None]]:
    """Not those that were withdrawn, or that another source has had a newer version of."""
    live = OaiRecord.objects.filter(unit__fonds__source=source, unit__withdrawn=False)
    keys = set(live.values_list("key", flat=True))
    return (found for found in _records_in(source.file) if digest(found[0]) in keys)


def _records_in(file: StoredFile) -> Iterator[tuple[str, bytes | None]]:
    with local_copy(file) as path:
        yield from oai.records_of(path)
