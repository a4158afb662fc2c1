import pytest
from django.urls import reverse

from catalog_review.catalog.models import Source, Unit
from catalog_review.core.formats.markup.oai import LEFT_OUT
from catalog_review.core.jobs.queue import cancel, retry
from catalog_review.transfer.exchange.models import Import
from catalog_review.transfer.remote.harvesting import harvest
from catalog_review.transfer.remote.harvesting.repositories import save_repository, start_harvest
from catalog_review.transfer.remote.models import ListedRecord, Repository
from tests.exchange.helpers import changed, load

from .loopback import Response, work, work_after_waiting
from .test_harvesting import ALL, on_second_page, titles

both_formats = pytest.mark.parametrize("prefix", ["oai_ead", "oai_dc"])
both_buttons = pytest.mark.parametrize("everything", [False, True])


@pytest.fixture
def prefix():
    return ""


@pytest.fixture
def repository(atom, manager, prefix):
    repository = Repository(name="Fictional AtoM", url=f"{atom.url}/;oai", metadata_prefix=prefix)
    save_repository(repository, manager)
    return repository


def again(repository, everything=False):
    start_harvest(repository, None, everything)
    job = work()
    assert job.state == "done", job.error
    return job.result


def edit_while_listing(atom, name, title):
    """It moves to the end of the list, so the record after the first page slips onto that page."""
    waiting = {"ListRecords"}

    def intercept(request):
        if "resumptionToken" in request.query and request.query["verb"][0] in waiting:
            waiting.remove(request.query["verb"][0])
            atom.put(name, title)
        return atom.answer(request)

    atom.intercept = intercept


@both_buttons
def test_a_fonds_that_has_left_the_cache_stays_and_is_named(
    atom, repository, archivist, client_as, everything
):
    work()
    atom.put("1", "Letters", parent="B")
    atom.uncached.add("B")
    assert (changed(again(repository, everything)), titles()) == ({}, ALL)
    page = client_as(archivist).get(reverse("remote:index")).text
    assert "did not supply 1 record: oai:fictional.example:archive_B" in page
    assert "no new or changed" not in page

    atom.uncached.clear()
    result = again(repository)
    assert (changed(result), result["unavailable"]) == ({"created": 1}, 0)


def test_a_fonds_that_was_never_cached_arrives_once_it_is(atom, repository):
    atom.uncached.add("A")
    assert (work().result["unavailable"], titles()) == (1, ALL[1:])
    atom.uncached.clear()
    assert (changed(again(repository)), titles()) == ({"created": 1}, ALL)


def test_an_empty_cache_is_a_failure_that_names_the_remedy(atom, repository):
    atom.uncached.update("ABCDE")
    job = work()
    assert job.state == "failed" and "cache:xml-representations" in job.error
    assert Repository.objects.get().harvested_to is None
    atom.uncached.clear()
    retry(job)
    assert (work().state, titles()) == ("done", ALL)


def test_a_cache_that_has_been_emptied_withdraws_nothing(atom, repository):
    work()
    atom.uncached.update("ABCDE")
    start_harvest(repository, None)
    assert (work().state, titles()) == ("failed", ALL)


@pytest.mark.parametrize("by_earlier_release", [False, True])
def test_fetching_changes_leaves_out_what_a_manager_withdrew(atom, repository, by_earlier_release):
    work()
    Unit.objects.filter(title="Papers of A").update(withdrawn=True)
    if by_earlier_release:
        ListedRecord.objects.update(datestamp="", checksum="")
    for _ in range(2):
        again(repository)
        assert titles() == ALL[1:]


def test_a_saved_page_says_that_a_record_was_left_out(db, atom):
    atom.uncached.add("B")
    records = atom.record("A", "oai_ead") + atom.record("B", "oai_ead")
    [file] = load(atom.reply(f"<ListRecords>{records}</ListRecords>").body)["files"]
    assert (file["created"], file["messages"]) == (1, [LEFT_OUT])


def test_fetching_changes_finds_what_was_edited_added_or_deleted_below_a_fonds(atom, repository):
    atom.put("1", "Letters of a wife", parent="A")
    atom.put("2", "Diary", parent="B")
    work()
    atom.put("1", "Letters of Ann, a wife")
    atom.put("2", None)
    atom.put("3", "Maps", parent="C")

    assert changed(again(repository)) == {"created": 1, "updated": 1, "withdrawn": 1}
    assert titles() == ["Letters of Ann, a wife", "Maps", *ALL]
    assert Repository.objects.get().upload.imports.count() == 3
    assert (again(repository)["units"], Source.objects.count()) == (0, 5)


@both_formats
def test_fetching_changes_withdraws_what_was_deleted_without_a_word(atom, repository):
    work()
    atom.put("C", None)
    assert (changed(again(repository)), titles()) == ({"withdrawn": 1}, [*ALL[:2], *ALL[3:]])
    atom.put("C", "Papers of C")
    again(repository)
    assert titles() == ALL


@both_formats
def test_a_record_that_slips_past_a_page_is_fetched(atom, repository):
    edit_while_listing(atom, "A", "Papers of A")
    assert (work().state, titles(), len(atom.asked("GetRecord"))) == ("done", ALL, 1)


def test_a_change_that_slips_past_a_page_is_fetched(atom, repository):
    Repository.objects.update(metadata_prefix="oai_dc")
    work()
    for name in "ABCD":
        atom.put(name, f"Papers of {name}, revised")
    edit_while_listing(atom, "A", "Papers of A, revised")
    assert changed(again(repository)) == {"updated": 4}


@both_formats
def test_a_record_that_slips_past_every_list_is_not_withdrawn(atom, repository):
    work()
    atom.names = lambda prefix: list("ABDE")
    assert (changed(again(repository, everything=True)), titles()) == ({}, ALL)


@both_formats
def test_a_new_name_for_the_repository_leaves_one_of_each_record(atom, repository):
    work()
    atom.host = "fictional.example:renamed"
    again(repository, everything=True)
    assert titles() == ALL


def test_a_page_that_was_fetched_but_not_imported_is_not_taken_as_unchanged(
    atom, repository, monkeypatch
):
    with monkeypatch.context() as stopped:
        stopped.setattr(harvest, "run_import", lambda run, file: None)
        on_second_page(atom, Response(status=500))
        cancel(work())
    assert Import.objects.exists() and not titles()
    again(repository)
    assert titles() == ALL


def test_asking_for_single_records_goes_on_after_a_fault(atom, repository):
    def intercept(request):
        is_second = request.query["verb"] == ["GetRecord"] and len(atom.asked("GetRecord")) == 2
        return Response(status=503) if is_second else atom.answer(request)

    work()
    atom.put("A", None)
    atom.put("B", None)
    atom.intercept = intercept
    start_harvest(repository, None)
    assert (work().state, titles()) == ("queued", ALL)
    assert (work_after_waiting().result["withdrawn"], titles()) == (2, ALL[2:])
