import csv
import html
import io
import re

import pytest
from django.urls import reverse

from catalog_review.catalog import search, search_results
from catalog_review.catalog.ranking import Query
from catalog_review.core.formats.records import FieldRecord
from catalog_review.flagging.review.filters import QueueFilter
from catalog_review.flagging.review.queue import Queue
from tests.factories import make_fonds
from tests.review.support import raise_flags


@pytest.fixture
def fonds(db):
    secret = FieldRecord("biography", "Kept at the harbour office.", internal=True)
    made = make_fonds(
        children=[
            {"title": "=Harbour dues, by the chairman"},
            {"title": "Diary of Miss Orr", "scope": "Visits to two harbours."},
            {"title": "Letter from Miss Orr", "biography": secret},
            {"title": "Harbourmaster, to the chairman"},
            {"title": "Plan of the Hárbour board"},
        ]
    )
    make_fonds("Other papers", ["Harbour board, by Miss Orr"])
    raise_flags()
    return made


def link(page, words):
    return html.unescape(re.search(rf'href="([^"]*)">{words}<', page.text)[1])


@pytest.mark.parametrize("most_listed", [1, 5000])
def test_the_queue_of_a_search_has_the_units_that_it_finds(
    fonds, archivist, volunteer, monkeypatch, most_listed
):
    monkeypatch.setattr(search_results, "MOST_LISTED", most_listed)
    flagged = set(QueueFilter(archivist, {}).flags().values_list("unit", flat=True))

    for user in archivist, volunteer:
        for typed in (
            "harbour",
            '"harbour board"',
            '"board harbour"',
            "orr harbours",
            "harbour-boards",
            "%",
            "office",
        ):
            found = {hit.id for hit in search.search(user, Query.parse(typed)).hits}
            asked = QueueFilter(user, {"q": typed})
            queued = {visit.flags[0].unit_id for visit in Queue(asked).visits()}
            assert queued == {flag.unit_id for flag in asked.flags()} == found & flagged, typed


def test_review_and_download_go_past_the_first_window(fonds, client_as, archivist, monkeypatch):
    monkeypatch.setattr(search, "WINDOW", 1)
    monkeypatch.setattr(search_results, "ENTRIES_PER_READ", 1)
    client = client_as(archivist)
    page = client.get(reverse("catalog:search"), {"q": "harbour", "fonds": fonds.pk})

    queue = client.get(link(page, "Review these results"))
    sheet = client.get(link(page, "CSV")).getvalue().decode("utf-8-sig")

    assert len(queue.context["rows"]) == 3 and "q=harbour" in queue.context["start"]
    rows = list(csv.DictReader(io.StringIO(sheet)))
    assert [(row["excerpt"], row["public"]) for row in rows] == [
        ("'=Harbour dues, by the chairman", "yes"),
        ("Visits to two harbours.", "yes"),
        ("Kept at the harbour office.", "no"),
        ("Plan of the Hárbour board", "yes"),
    ]


def test_a_volunteer_downloads_only_public_text(fonds, client_as, volunteer):
    sheet = client_as(volunteer).get(reverse("catalog:search_download"), {"q": "harbour"})
    text = sheet.getvalue().decode()

    assert "Harbour board, by" in text and "office" not in text and "Letter" not in text


@pytest.mark.parametrize("most_listed", [1, 5000])
def test_every_result_can_be_read_in_turn(fonds, client_as, volunteer, monkeypatch, most_listed):
    monkeypatch.setattr(search_results, "MOST_LISTED", most_listed)
    client, seen = client_as(volunteer), []
    queue = client.get(reverse("review:index"), {"q": "harbour", "fonds": fonds.pk})

    page = client.get(link(queue, "Read every result, flagged or not"), follow=True)
    while "urls" in page.context:
        seen.append(page.context["field"].current.text)
        page = client.get(page.context["urls"]["next"], follow=True)

    assert seen == [
        "=Harbour dues, by the chairman",
        "Visits to two harbours.",
        "Plan of the Hárbour board",
    ]
    assert "last result" in page.text and "results" not in page.context["start"]
