import pytest
from django.urls import reverse

from catalog_review.catalog.models import Fonds, Source
from catalog_review.core.jobs.runner import run_due
from catalog_review.transfer.exchange.importing.answers import go_ahead
from catalog_review.transfer.exchange.models import Import
from tests.exchange.helpers import ead, exported, load, rewrite
from tests.factories import unit_titled

BOX_LIST = "Box,Folder,Title\n1,1,Diary\n1,2,Maps\n"


@pytest.fixture
def rename(client_as, archivist):
    def post(**sent):
        fonds = Fonds.objects.get()
        address = reverse("reading:rename", args=[fonds.pk])
        return client_as(archivist).post(address, {"based_on": fonds.title, **sent})

    return post


def names():
    return list(Fonds.objects.values_list("title", "is_renamed"))


def test_a_renamed_list_is_found_by_its_next_versions(rename):
    load(BOX_LIST, "list.csv")
    rename(name="Oake  papers")
    rename(name="Oake family papers")

    load(BOX_LIST + "2,1,Deeds\n", "list.csv")
    load(BOX_LIST + "2,1,Deeds\n2,2,Wills\n", "list v3.csv", replaces=Source.objects.get())
    go_ahead(Import.objects.latest("pk"), None)
    run_due(kind="exchange.import")

    assert names() == [("Oake family papers", True)] and Fonds.objects.get().unit_count == 4
    rename(reset="yes")
    assert names() == [("list v3", False)]


def test_a_name_outlasts_the_title_and_stays_out_of_exports(rename, client_as, archivist, tmp_path):
    load(ead("Diary"))
    rename(name="Pilot collection")
    assert exported(tmp_path) == {"oake.xml": ead("Diary").encode()}

    load(ead("Diary", "Maps"))
    rewrite("Oake papers", "Ann Oake papers", archivist)

    assert names() == [("Pilot collection", True)]
    assert (
        "Pilot collection" in client_as(archivist).get(unit_titled("Maps").get_absolute_url()).text
    )
    rename(reset="yes")
    rewrite("Ann Oake papers", "Papers of Ann Oake", archivist)
    assert names() == [("Papers of Ann Oake", False)]


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({"name": " "}, "Give a name"),
        ({"name": "x" * 301}, "up to 300"),
        ({"name": "Mine", "based_on": "What I saw"}, "renamed “Oake papers” meanwhile"),
    ],
)
def test_refusals(rename, sent, cause):
    load(ead("Diary"))
    assert cause in rename(**sent).text and names() == [("Oake papers", False)]
