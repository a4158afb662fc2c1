"""Flags under the shipped model, as the rest of a fictional catalogue changes around them."""

import pytest

from catalog_review.core.jobs import queue
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.ledger import Act
from tests.exchange.helpers import C, ead, load, rewrite
from tests.factories import make_fonds, run_jobs

pytestmark = pytest.mark.django_db

LETTER = "Letter from Mr Gow about rents"


def flagged():
    run_jobs()
    return dict(Flag.objects.filter(current=True).values_list("matched", "priority"))


@pytest.mark.parametrize(
    ("details", "sibling", "expected"),
    [
        ({}, "Deeds", {"Mr Gow": "medium"}),
        ({"title": "John Gow papers"}, "Deeds", {}),
        ({"creator": "Gow, John, 1850-1920"}, "Deeds", {}),
        ({"subject": "Gow, John"}, "Deeds", {}),
        ({}, "Diary of John Gow", {"Mr Gow": "low"}),
        ({}, "Diary of Miss Ann Gow", {"Mr Gow": "medium"}),
    ],
)
def test_a_partial_name_is_judged_by_its_fonds(details, sibling, expected):
    make_fonds("Papers of John Gow, a stranger")
    make_fonds(children=[{"title": "Letters", "children": [LETTER]}, sibling], **details)
    assert flagged() == expected


def test_a_husbands_full_name_does_not_explain_his_wife():
    make_fonds("John Gow papers", ["Letter from Mrs Gow", "Card from Mrs John Gow"])
    assert flagged() == {"Mrs Gow": "medium", "Mrs John Gow": "high"}


@pytest.mark.parametrize(("place", "explained"), [("Deeds", {"Mr Gow": "low"}), ("Estate", {})])
def test_flags_follow_when_the_context_changes(archivist, place, explained):
    make_fonds("Estate", [LETTER, "Deeds"])
    assert flagged() == {"Mr Gow": "medium"}
    rewrite(place, f"{place} of John Gow", archivist)
    assert flagged() == explained
    rewrite(f"{place} of John Gow", place, archivist)
    assert flagged() == {"Mr Gow": "medium"}


def test_a_name_in_a_later_batch_reaches_an_earlier_one(monkeypatch):
    monkeypatch.setattr(queue, "UNITS_PER_JOB", 2)
    make_fonds("Estate", [LETTER, "Maps", "Plans", "Diary of John Gow"])
    assert flagged() == {"Mr Gow": "low"}


def test_a_decision_outlives_a_change_of_context(archivist):
    make_fonds("Estate", [LETTER])
    run_jobs()
    decide([Flag.objects.get().pk], "dismissed", Act(archivist))
    rewrite("Estate", "Estate of John Gow", archivist)
    run_jobs()
    rewrite("Estate of John Gow", "Estate", archivist)
    run_jobs()
    assert Flag.objects.get().status == "dismissed"


def note(text):
    return ead(C("Cuttings", more=f"<scopecontent><p>{text}</p></scopecontent>"))


@pytest.mark.parametrize("tag", ["title", "corpname", 'emph render="italic"'])
def test_what_the_source_marks_as_no_person_is_none_even_after_a_revision(archivist, tag):
    load(note("Reviews of Mrs. Orde by Miss Gow."))
    assert flagged().keys() == {"Mrs. Orde", "Miss Gow"}
    report = load(note(f"Reviews of <{tag}>Mrs. Orde</{tag.split()[0]}> by Miss Gow."))
    assert flagged().keys() == {"Miss Gow"} and not report["updated"]
    rewrite("Reviews of Mrs. Orde by Miss Gow.", "Two reviews of Mrs. Orde by Ann Gow.", archivist)
    assert flagged() == {}


@pytest.mark.parametrize(
    ("marked", "title", "is_flagged"),
    [
        ("<geogname>Tarbet (Scotland)</geogname>", "Letter from Tarbet about rents", False),
        ("<corpname>Tarbet Mills</corpname>", "Letter from Tarbet about rents", False),
        ("<title>Miss Tarbet</title>", "Miss Tarbet, 1931", False),
        ("<title>Death of a fireman</title>", "Reviews: Death of a fireman, 1931", False),
        ("<geogname>Tarbet (Scotland)</geogname>", "Letter from Miss Tarbet", True),
        ("<title>Miss Tarbet</title>", "Letter from Miss Tarbet", True),
        ("<title>Death of a fireman</title>", "Wages of a fireman", True),
        ("<title>Mrs John Orde</title>", "Mrs John Orde", True),
        ("<subject>Wages of firemen</subject>", "Wages of firemen", True),
    ],
)
def test_what_the_fonds_marks_as_no_person_is_none_elsewhere(marked, title, is_flagged):
    def has_flag(access_points):
        load(ead(C(title), C("Cuttings", more=access_points)))
        run_jobs()
        return Flag.objects.filter(current=True, element="title").exists()

    assert has_flag("")
    assert has_flag(f"<controlaccess>{marked}</controlaccess>") == is_flagged
    assert has_flag("")


@pytest.mark.parametrize("element", ["creator", "subject", "acquisition", "abstract", "note"])
def test_every_descriptive_field_is_read(element):
    make_fonds(**{element: "Orde, Mrs. John"}, context_note="The title says Mrs. Hugh Gow.")
    assert flagged() == {"Orde, Mrs. John": "high"}
