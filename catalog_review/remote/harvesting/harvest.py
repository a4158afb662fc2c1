"""One harvest: each page is fetched and kept before the next is asked for."""

from dataclasses import asdict, dataclass, replace
from datetime import datetime

from django.db.models import Exists, OuterRef
from django.utils import timezone

from catalog_review.database import batched
from catalog_review.errors import Refused
from catalog_review.exchange.importing.intake import prepare
from catalog_review.exchange.importing.outcome import totals_of
from catalog_review.exchange.importing.pipeline import UNDER_WAY, run_import, withdraw_oai_records
from catalog_review.exchange.merging.wording import digest
from catalog_review.exchange.models import Import
from catalog_review.files.storage import store_file
from catalog_review.formats.oai import OaiError
from catalog_review.formats.records import FormatError
from catalog_review.jobs.run import Run
from catalog_review.remote.harvesting import gathering, protocol
from catalog_review.remote.models import ListedRecord, Repository, WaitingPage
from catalog_review.remote.network import patience

MOST_RESTARTS = 2


@dataclass(frozen=True)
class Place:
    """How far the harvest has got. It is the job's cursor."""

    # The first request's arguments.
    arguments: dict[str, str]
    token: str = ""
    pages: int = 0
    records: int = 0
    total: int = 0
    began: str = ""
    finished: bool = False
    restarts: int = 0
    # A digest of an earlier page, by which a list that runs in a circle is noticed.
    landmark: int = 0


def harvest(run: Run) -> dict[str, int]:
    repository = Repository.objects.filter(job=run.job).first()
    if not repository or not repository.upload:
        raise Refused("A newer harvest has replaced this one, or its address has been removed.")
    saved = run.cursor.get("place")
    with patience(run):
        place = Place(**saved) if saved else Place(_first_arguments(run, repository))
    _import_files(run, repository)
    try:
        with patience(run):
            while not place.finished:
                place = _fetch(run, repository, place)
                _import_files(run, repository)
    except (Refused, FormatError):
        # Some repositories always break at the same page. What came before it is worth having.
        _import_gathered(run, repository)
        raise
    _import_gathered(run, repository)
    if refused := repository.upload.imports.filter(state=Import.State.FAILED).first():
        raise Refused(
            f"{refused.name} was refused. {' '.join(refused.messages)} "
            "The next harvest will ask for the same records again."
        )
    totals = totals_of(repository.upload)
    # An empty list is more likely a fault there than an archive with nothing left in it.
    if "from" not in place.arguments and place.records:
        totals["withdrawn"] += _withdraw_unlisted(run, repository)
    with run.step():
        if place.began:
            began = datetime.fromisoformat(place.began)
            Repository.objects.filter(job=run.job).update(harvested_to=began)
    return totals


def _import_files(run: Run, repository: Repository) -> None:
    files = Import.objects.filter(upload=repository.upload).order_by("pk")
    for file in files.filter(state__in=UNDER_WAY):
        run_import(run, file)


def _import_gathered(run: Run, repository: Repository) -> None:
    gathering.gather(run, repository)
    _import_files(run, repository)
    gathering.remember_source(run, repository)


def _first_arguments(run: Run, repository: Repository) -> dict[str, str]:
    prefix = repository.metadata_prefix or protocol.richest_format(repository.url)
    with run.step():
        Repository.objects.filter(job=run.job).update(metadata_prefix=prefix)
    arguments = {"metadataPrefix": prefix}
    if repository.set_spec:
        arguments["set"] = repository.set_spec
    if repository.harvested_to and not run.payload["everything"]:
        pattern = "%Y-%m-%dT%H:%M:%SZ" if protocol.has_times(repository.url) else "%Y-%m-%d"
        arguments["from"] = repository.harvested_to.strftime(pattern)
    return arguments


def _fetch(run: Run, repository: Repository, place: Place) -> Place:
    arguments = {"resumptionToken": place.token} if place.token else place.arguments
    try:
        with protocol.ask(repository.url, "ListRecords", arguments) as reply:
            place = _after(place, reply)
            page = _page(run, repository, reply, place.pages) if reply.identifiers else None
    except OaiError as error:
        # Tokens expire, and importing a record twice changes nothing.
        if error.code != "badResumptionToken" or place.restarts >= MOST_RESTARTS:
            raise
        return Place(place.arguments, restarts=place.restarts + 1)
    with run.step({"place": asdict(place)}, done=place.records, total=place.total):
        if page:
            page.save()
            _note_listed(repository, reply.identifiers)
    return place


def _after(place: Place, reply: protocol.Reply) -> Place:
    # Some repositories use one token for every page, so the records count as well.
    mark = digest("page", reply.resumption_token, *reply.identifiers)
    if mark == place.landmark:
        raise Refused("The repository keeps sending the same page, so its list has no end.")
    pages = place.pages + 1
    return replace(
        place,
        token=reply.resumption_token,
        finished=not reply.resumption_token,
        pages=pages,
        records=place.records + len(reply.identifiers),
        total=reply.list_size or place.total,
        began=place.began or (reply.sent_at.isoformat() if reply.sent_at else ""),
        landmark=mark if pages.bit_count() == 1 else place.landmark,
    )


def _page(
    run: Run, repository: Repository, reply: protocol.Reply, number: int
) -> Import | WaitingPage:
    """Unsaved. A page of finding aids is a source of its own, and is imported at once."""
    with reply.path.open("rb") as stream:
        if gathering.is_gathered(repository, reply):
            return WaitingPage(repository=repository, file=store_file(stream))
        page = prepare(f"{repository.file_stem}, {timezone.localdate()}, page {number}.xml", stream)
    page.upload, page.job = repository.upload, run.job
    return page


def _note_listed(repository: Repository, identifiers: list[str]) -> None:
    now = timezone.now()
    by_key = {digest(identifier): identifier for identifier in identifiers}
    ListedRecord.objects.bulk_create(
        [
            ListedRecord(repository=repository, key=key, identifier=identifier, listed_at=now)
            for key, identifier in by_key.items()
        ],
        batch_size=500,
        update_conflicts=True,
        update_fields=["listed_at"],
        unique_fields=["repository", "key"],
    )


def _withdraw_unlisted(run: Run, repository: Repository) -> int:
    """Withdraw what a complete list no longer has, unless another address still lists it."""
    elsewhere = ListedRecord.objects.filter(key=OuterRef("key")).exclude(repository=repository)
    unlisted = ListedRecord.objects.filter(repository=repository, listed_at__lt=run.job.created_at)
    gone = list(unlisted.exclude(Exists(elsewhere)).values_list("identifier", flat=True))
    count = sum(withdraw_oai_records(run, batch) for batch in batched(gone, 500))
    with run.step():
        unlisted.delete()
    return count
