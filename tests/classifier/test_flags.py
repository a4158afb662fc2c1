"""Every kind of flag, and what must stay quiet. All examples are fictional."""

import pytest

from classifiers.codes import BIAS_CODES, GENERALIZATION, OMISSION, STEREOTYPE

LIFE = "Biographical / Historical"

FLAGS = [
    (
        "Letter from Mrs John Tarbet about the harvest.",
        OMISSION,
        "husbands-name",
        "Mrs John Tarbet",
    ),
    ("Gift of Mr. and Mrs. K. Oyelaran.", OMISSION, "husbands-name", "Mrs. K. Oyelaran"),
    ("Tarbet, Mrs. William", OMISSION, "husbands-name", "Tarbet, Mrs. William"),
    ("Receipt signed by Miss Garrow.", OMISSION, "title-and-surname", "Miss Garrow"),
    ("Notes of a talk by Dr Young, 1931.", OMISSION, "title-and-surname", "Dr Young"),
    ("Postcard sent by Professor Anquetil.", OMISSION, "title-and-surname", "Professor Anquetil"),
    ("Letter from Garrow to Ellen Tarbet about rents.", OMISSION, "partial-name", "Garrow"),
    ("Includes a draft of Tarbet's lecture on tides.", OMISSION, "partial-name", "Tarbet"),
    ("Correspondents: Tarbet, Ellen; Garrow, [?]", OMISSION, "partial-name", "Garrow, [?]"),
    ("Diary kept by Hugh Garrow on a tour with his wife.", OMISSION, "unnamed-person", "his wife"),
    ("Letters to Hugh Garrow from his sister.", OMISSION, "unnamed-person", "his sister"),
    ("Report by Hugh Garrow and his colleagues.", OMISSION, "unnamed-person", "his colleagues"),
    (
        "Recipes of Ellen Garrow, wife of Hugh Garrow.",
        STEREOTYPE,
        "defined-by-relation",
        "wife of Hugh Garrow",
    ),
    (
        "Hugh Garrow was the son of Peter Garrow, a miller.",
        OMISSION,
        "paternal-lineage",
        "son of Peter Garrow",
    ),
    ("Photograph of two women standing by a gate.", STEREOTYPE, "gender-from-image", "two women"),
    (
        "In 1902 he married Ellen Tarbet.",
        STEREOTYPE,
        "one-sided-marriage",
        "he married Ellen Tarbet",
    ),
    ("Hugh Garrow was an engineer. He was knighted in 1920.", STEREOTYPE, "honours", "knighted"),
    (
        "Ellen Garrow was a devoted wife and mother.",
        STEREOTYPE,
        "family-home-looks",
        "devoted wife and mother",
    ),
    (
        "She was known as a charming young woman.",
        STEREOTYPE,
        "family-home-looks",
        "charming young woman",
    ),
    ("Each reader must show his ticket.", GENERALIZATION, "generic-he", "his"),
    ("An essay on the future of mankind.", GENERALIZATION, "generic-man", "mankind"),
    ("Minutes signed by the chairman.", GENERALIZATION, "gendered-job-title", "chairman"),
    ("Notes on the workmanship.", "Generalization", "gendered-word", "workmanship"),
]


@pytest.mark.parametrize(("text", "code", "kind", "words"), FLAGS)
def test_flag_has_its_kind_and_covers_exactly_the_words(spans, text, code, kind, words):
    span = spans(text, code)[words]
    assert span.kind == kind
    assert f"“{words}”" in span.reason
    assert 0 < span.score < 1


@pytest.mark.parametrize(
    ("word", "neutral"),
    [
        ("firemen", "firefighters"),
        ("Vice-Chairman", "Vice-Chair"),
        ("congressmen", "members of Congress"),
        ("salesmen", "salespeople"),
        ("headmistress", "head teacher"),
        ("seamstresses", "tailors"),
        ("COWBOYS", "CATTLE HERDERS"),
    ],
)
def test_job_title_comes_with_a_neutral_word(spans, word, neutral):
    assert spans(f"Notes from the {word}, 1950.", GENERALIZATION)[word].suggestion == neutral


def test_a_suggestion_can_replace_its_whole_span(spans):
    found = spans("Two men and a young woman standing by a gate.", STEREOTYPE)
    assert {words: span.suggestion for words, span in found.items()} == {
        "Two men": "Two people",
        "a young woman": "a young person",
    }


@pytest.mark.parametrize(
    "title",
    [
        "Women and Employment",
        "Women in Science, 1975-1980",
        "Men's Glee Club",
        "Photographs: Women and Work",
        "League of Women Voters",
        "Kellogg",
        "Ypsilanti, 1954",
        "Ford Motor Company",
        "Lansing, Michigan",
        "Springfield, MA",
        "Martin Luther King Jr. Day",
        "English, General",
        "Queen Street improvements",
        "Plans for a 5-man hut, with drawings",
        "Letter from Mrs Ellen Tarbet",
        "Letter from H. J. Garrow",
        "Growth of male and female lambs",
        "Isle of Man ferry timetables",
    ],
)
def test_headings_and_full_names_are_not_flagged(spans, title):
    assert spans(title, *BIAS_CODES, field="Title") == {}


@pytest.mark.parametrize(
    "text",
    [
        "Ellen Tarbet was born in 1901. Tarbet studied law, and she taught until 1960.",
        "Papers of Ellen Garrow (Mrs Hugh Garrow).",
        "Each reader must show his or her ticket.",
        "Hugh Garrow, the librarian, must have lost his ticket.",
    ],
)
def test_fair_wording_is_not_flagged(spans, text):
    assert spans(text, *BIAS_CODES, field=LIFE) == {}


def test_both_parents_are_not_lineage_through_the_father(spans):
    text = "Hugh Garrow was the son of Peter Garrow, a miller, and Ellen Tarbet."
    assert "paternal-lineage" not in {s.kind for s in spans(text, *BIAS_CODES).values()}
