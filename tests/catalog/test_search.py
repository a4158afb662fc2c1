import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from catalog_review.catalog import search as searching
from catalog_review.catalog.models import SearchEntry
from catalog_review.catalog.privacy import restrict
from catalog_review.catalog.ranking import Query
from catalog_review.catalog.revisions import revise
from catalog_review.catalog.search import search
from catalog_review.catalog.search_index import BLOCK
from catalog_review.catalog.words import words_of
from catalog_review.core.database import on_postgresql
from catalog_review.core.formats.records import FieldRecord
from tests.factories import field_with, make_fonds


def found(user, text, **options):
    return [hit.title for hit in search(user, Query.parse(text), **options).hits]


def every_window(user, text, **options):
    titles, after = [], 0
    while after is not None:
        results = search(user, Query.parse(text), "catalogue", after=after, **options)
        titles += [hit.title for hit in results.hits]
        after = results.next_window
    return titles


@pytest.fixture
def papers(db):
    return make_fonds(
        children=[
            {"title": "Diary", "scope": "Kept by Zoë O’Neill-Brandt", "reference_code": "AB/1/2"},
            {"title": "Letters", "scope": "From Brandt to O'Neill", "reference_code": "AB/2/1"},
            {"title": "Deeds", "note": FieldRecord("note", "Donor is litigious", internal=True)},
            {"title": "Unpublished will", "draft": True},
            {"title": "מכתבים", "scope": "東京大学 Straße"},
        ]
    )


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("ZOE", ["Diary"]),
        ("diary zoë", ["Diary"]),
        ("o'neill brandt", ["Diary", "Letters"]),
        ("“neill brandt”", ["Diary"]),
        ('"diary kept"', []),
        ("ab/2/1", ["Letters"]),
        ("bran", []),
        ("letter", ["Letters"]),
        ("diaries", ["Diary"]),
        ('"letter"', []),
        ("מכתבים", ["מכתבים"]),
        ("京大 strasse", ["מכתבים"]),
        ("diary OR letters", []),
        ("diary* \" ' % _ \\ & ! (", ["Diary"]),
        ("***", []),
    ],
)
def test_matches_are_the_same_on_either_database(papers, archivist, text, titles):
    assert found(archivist, text, ordering="catalogue") == titles


def test_singular_and_plural_find_each_other(archivist):
    pairs = """
        woman:women wife:wives midwife:midwives grandchild:grandchildren person:people lady:ladies
        thief:thieves life:lives wharf:wharves hero:heroes census:censuses thesis:theses foot:feet
        memorandum:memoranda appendix:appendices alumna:alumnae son-in-law:sons-in-law
        ex-serviceman:ex-servicemen chairman's:chairmen's
    """
    forms = [pair.split(":") for pair in pairs.split()]
    make_fonds("Words", ["Mr", "Mrs", "Law in sons", *(form for pair in forms for form in pair)])
    for pair in [*forms, ["Mr"], ["Mrs"]]:
        for form in pair:
            assert found(archivist, form, ordering="catalogue") == pair
            assert found(archivist, f'"{form}"') == [form]


@pytest.mark.parametrize(("text", "title"), [("litigious", "Deeds"), ("will", "Unpublished will")])
def test_volunteers_do_not_find_internal_text(papers, archivist, volunteer, text, title):
    assert (found(archivist, text), found(volunteer, text)) == ([title], [])


def test_earlier_wording_is_found_until_it_is_restricted(papers, archivist, manager):
    field = field_with("Diary")
    first = field.current
    revise(field, "Journal", author=archivist, reason="Her word", based_on=first.pk)

    assert search(archivist, Query.parse("diary")).only_in_earlier_wording == {field.unit_id}
    assert search(archivist, Query.parse("journal")).only_in_earlier_wording == set()
    restrict(first, manager=manager)
    assert (found(archivist, "diary"), found(archivist, "journal")) == ([], ["Journal"])


def test_the_end_of_a_huge_description_is_searched(archivist):
    make_fonds("Index", scope=" ".join(f"w{number}" for number in range(150_000)))
    assert found(archivist, "w149999") == ["Index"]


def test_windows_reach_every_match(archivist, monkeypatch):
    monkeypatch.setattr(searching, "WINDOW", 4)
    make_fonds(children=[f"Map {number}" for number in range(10)])
    assert every_window(archivist, "map") == [f"Map {number}" for number in range(10)]


def test_orderings(archivist):
    make_fonds(
        "One", [{"title": "Notes", "scope": "On a map", "year_from": 1700}, "Map b", "Map a"]
    )
    make_fonds("Two", [{"title": "Map c", "year_from": 1650}])

    assert found(archivist, "map") == ["Map b", "Map a", "Map c", "Notes"]
    assert found(archivist, "map", ordering="balanced") == ["Map b", "Map c", "Map a", "Notes"]
    assert found(archivist, "map", ordering="date") == ["Map c", "Notes", "Map b", "Map a"]
    assert found(archivist, "map", ordering="title") == ["Map a", "Map b", "Map c", "Notes"]


def test_windows_reach_matches_in_distant_blocks_and_keep_to_a_fonds(archivist, monkeypatch):
    monkeypatch.setattr(searching, "WINDOW", 3)
    one = make_fonds("One", [f"Old map {number}" for number in range(7)])
    make_fonds("Two", ["Old map 7", "Map of old"])
    entries = list(SearchEntry.objects.order_by("pk"))
    SearchEntry.objects.all().delete()
    # Either side of three boundaries, with an empty block among them.
    first = (entries[-1].pk // BLOCK + 1) * BLOCK
    steps = [-3, -2, -1, 0, 1, BLOCK - 1, BLOCK, *range(3 * BLOCK - 1, 3 * BLOCK + 3)]
    for entry, step in zip(entries, steps, strict=True):
        entry.pk = first + step
    SearchEntry.objects.bulk_create(reversed(entries))

    for fonds_id, count in [(None, 8), (one.pk, 7)]:
        titles = every_window(archivist, '"old map"', fonds_id=fonds_id)
        assert titles == [f"Old map {number}" for number in range(count)]


def test_a_search_reads_the_index_and_never_the_whole_table(archivist):
    make_fonds(children=[f"Map {number}" for number in range(2000)])
    with CaptureQueriesContext(connection) as asked:
        search(archivist, Query.parse("map 7"))
    with connection.cursor() as cursor:
        explain = "EXPLAIN" if on_postgresql() else "EXPLAIN QUERY PLAN"
        cursor.execute(f"{explain} {asked[-1]['sql'].split('; ')[-1]}")
        plan = str(cursor.fetchall())
    assert ("Index Scan on catalog_search " if on_postgresql() else "VIRTUAL TABLE INDEX") in plan


@given(st.text(st.characters(max_codepoint=127)))
def test_plain_text_is_spelled_as_it_is_beside_an_accent(text):
    assert [*words_of(text), "e"] == words_of(f"{text} é")
