import pytest
from lxml import etree

from catalog_review.catalog.models import Fonds, Source, Unit
from catalog_review.core.files.models import StoredFile
from catalog_review.core.formats import registry
from catalog_review.core.formats.markup import oai as envelope
from catalog_review.core.formats.records import ReadLog
from catalog_review.core.jobs.queue import retry
from catalog_review.flagging.review.models import Assignment
from catalog_review.flagging.terms.models import TermList
from catalog_review.transfer.remote.harvesting import gathering
from catalog_review.transfer.remote.harvesting.repositories import save_repository, start_harvest
from catalog_review.transfer.remote.models import Repository
from tests.exchange.helpers import exported, load, rewrite

from .loopback import Response, work
from .test_harvesting import ALL, on_second_page, titles


@pytest.fixture(params=["oai_dc", "marc21"])
def repository(oai, manager, request):
    repository = Repository(name="Oake library", url=oai.url, metadata_prefix=request.param)
    save_repository(repository, manager)
    return repository


def live_fonds():
    return list(
        Fonds.objects.filter(withdrawn=False).order_by("pk").values_list("title", "unit_count")
    )


def test_an_address_is_one_fonds_and_one_file_through_later_harvests(
    oai, repository, archivist, tmp_path
):
    assert (work().state, live_fonds()) == ("done", [("Oake library", 5)])
    rewrite("Papers of B", "Papers of Bea", archivist)
    del oai.records["C"]
    start_harvest(repository, None, everything=True)
    assert work().result["withdrawn"] == 1

    oai.now = "2026-02-01T09:00:00Z"
    oai.put("D", "Deeds")
    oai.put("E", None)
    oai.put("F", "Papers of E and F")
    start_harvest(repository, None)
    result = work().result

    assert (result["created"], result["updated"], result["withdrawn"]) == (1, 1, 1)
    assert titles() == ["Deeds", "Papers of A", "Papers of Bea", "Papers of E and F"]
    assert live_fonds() == [("Oake library", 4)]
    assert Fonds.objects.count() == Source.objects.count() == 1
    # The file, and for undoing its last import the one before with its units.
    assert StoredFile.objects.count() == 3
    sent = exported(tmp_path)["Oake library.xml"]
    assert b"Papers of Bea" in sent and b"Papers of C" not in sent and b"Papers of D" not in sent


def test_the_pages_before_a_broken_one_are_imported(oai, repository):
    on_second_page(oai, Response("<OAI-PMH>&"))
    job = work()
    assert (job.state, titles()) == ("failed", ALL[:2])
    retry(job)
    assert (work().state, live_fonds()) == ("done", [("Oake library", 5)])


@pytest.fixture
def pages(repository, monkeypatch):
    """A harvest as the first release stored it: a source and a fonds for each page."""
    with monkeypatch.context() as first_release:
        first_release.setattr(gathering, "FORMATS", ())
        work()
    assert [count for _, count in live_fonds()] == [2, 2, 1]
    return list(Fonds.objects.order_by("pk"))


def test_records_move_in_from_pages_with_their_history(oai, repository, pages, archivist, tmp_path):
    rewrite("Papers of A", "Papers of Ann", archivist)
    rewrite("Papers of D", "Papers of Dee", archivist)
    oai.now = "2026-02-01T09:00:00Z"
    oai.put("A", "Papers of A")
    oai.put("C", None)
    expected = ["Papers of Ann", "Papers of B", "Papers of Dee", "Papers of E"]
    for everything in (False, True):
        start_harvest(repository, None, everything)
        assert (work().state, titles(), Unit.objects.count()) == ("done", expected, 5)
        sent = b"".join(exported(tmp_path / str(everything)).values())
        assert all(title.encode() in sent for title in expected)
    assert live_fonds() == [("Oake library", 4)]


def test_a_page_that_is_assigned_or_excepted_stays_a_fonds(repository, pages, archivist):
    Assignment.objects.create(fonds=pages[0], reviewer=archivist)
    TermList.objects.create(name="Fictional").except_fonds.add(pages[1])
    start_harvest(repository, None, everything=True)
    assert (work().state, titles()) == ("done", ALL)
    assert [page.units.count() for page in pages[:2]] == [2, 2]
    assert live_fonds()[2] == ("Oake library", 1)


def test_a_file_put_in_place_of_the_gathered_one_loses_no_unit(oai, repository):
    work()
    load("Title\n" + "\n".join(ALL), "list.csv", replaces=Source.objects.get())
    oai.now = "2026-02-01T09:00:00Z"
    oai.put("F", "Photographs")
    start_harvest(repository, None)
    assert (work().state, titles()) == ("done", [*ALL, "Photographs"])


@pytest.mark.parametrize("name", ["aspace-oai_dc.xml", "meuse-oai_dc.xml"])
def test_real_records_read_the_same_when_gathered(shared, tmp_path, name):
    page, joined = shared / "catalogues" / "oai" / name, tmp_path / "joined.xml"
    with joined.open("wb") as out:
        envelope.write_reply((xml or b"" for _, xml in envelope.records_of(page)), "a&b", out)
    before, after = (
        [(unit.identifier, unit.fields) for unit in registry.read(path, "oai_dc", ReadLog())]
        for path in (page, joined)
    )
    assert before and after == before
    tags = [[n.tag for n in etree.parse(p).iterfind(".//{*}record//*")] for p in (page, joined)]
    assert tags[0] == tags[1]
