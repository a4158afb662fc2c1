"""The lists written here are fictional."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from rdflib import Graph

from catalog_review.core.formats import spreadsheet
from catalog_review.core.formats.records import FormatError
from catalog_review.flagging.terms.files.columns import WRITTEN, as_sheet
from catalog_review.flagging.terms.files.notation import expand
from catalog_review.flagging.terms.files.reading import AMBIGUOUS, open_list, read_terms
from catalog_review.flagging.terms.models import TermList
from catalog_review.flagging.terms.starter import install_starter_list

PAIRS = [("crone", "Age"), ("dotard", "Age"), ("yokel", "Place")]
PREFIXES = """
@prefix : <http://example.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix d: <http://data.europa.eu/c4p/ontology#> .
@prefix dct: <http://purl.org/dc/terms/> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
"""
DE_BIAS = """
:age a skos:Concept; xl:prefLabel [xl:literalForm "Age"@en], [xl:literalForm "Leeftijd"@nl] .
:c1 a skos:Concept; dct:title "Crone / Hag"@en; dct:description "Belittles."@en;
  d:hasBiasCategory :age; d:hasContentiousTerm :t1, :t2, :t3; d:hasSuggestedTerm :a1 .
:c2 a skos:Concept; dct:description "Kleinerend."@nl; d:hasSuggestedTerm :a2, :a3 .
:t1 a d:ContentiousTerm; xl:literalForm "Crone"@en; d:isAmbiguous false .
:t2 a d:ContentiousTerm; xl:literalForm "Hag"@en; owl:deprecated true .
:t3 a d:ContentiousTerm; xl:literalForm "Old"@en; d:excludedFromDetection true .
:t4 a d:ContentiousTerm; xl:literalForm "Besje"@nl; d:hasContentiousIssue :c2;
  d:isAmbiguous true; d:hasSuggestionNote :s1 .
:s1 a d:SuggestionNote; rdf:value "Take care."@en, "Wees voorzichtig."@nl .
:a1 a d:SuggestedTerm; xl:literalForm "older woman"@en .
:a2 a d:SuggestedTerm; xl:literalForm "oudere"@nl .
:a3 a d:SuggestedTerm; xl:literalForm "oudere vrouw"@nl .
"""


@pytest.fixture
def opened(tmp_path):
    def layout_of(text, encoding="utf-8"):
        path = tmp_path / "terms"
        path.write_bytes(text.encode(encoding))
        return open_list(path)

    return layout_of


def as_guessed(layout, language=""):
    return read_terms(layout, layout.guess, "Mine", language)


def sure(layout, *attributes):
    assert not layout.doubt
    return guessed(layout, *attributes)


def guessed(layout, *attributes):
    terms = as_guessed(layout).all_terms
    return sorted(tuple(getattr(term, name) for name in attributes) for term in terms)


@pytest.mark.parametrize(
    ("name", "count", "categories"),
    [
        ("duke/lexicons.csv", 179, 8),
        ("rma-tool-2024/reparative-metadata-lexicon.csv", 192, 9),
        ("rma-tool-2024/LCSH-lexicon.csv", 427, 3),
        ("michigan/terms-LGBTQ.txt", 8, 1),
        ("michigan/terms-nativeAmerican.txt", 52, 1),
        ("michigan/terms-philippines.txt", 104, 1),
    ],
)
def test_published_lists_are_read_whole(shared, name, count, categories):
    layout = open_list(shared / "lexicons" / name)
    read = as_guessed(layout)
    assert (layout.doubt, read.expanded, list(read.terms)) == ("", {}, [""])
    assert len(read.all_terms) + read.repeated == count
    assert len({term.category for term in read.all_terms}) == categories
    assert all(term.wording == term.wording.strip("\ufeff \t") for term in read.all_terms)


@pytest.mark.parametrize(
    ("language", "count"), [("en", 188), ("nl", 154), ("de", 161), ("fr", 74), ("it", 60)]
)
def test_de_bias_s_csv_gives_its_language_and_advice_but_no_button(shared, language, count):
    layout = open_list(shared / "terms" / f"vocabulary_{language}.csv")
    read = as_guessed(layout)
    terms = read.terms[language]
    assert (layout.doubt, read.expanded, len(terms)) == ("", {}, count)
    assert all(term.explanation and not term.suggestion for term in terms)
    assert sum(bool(term.advice) for term in terms) > 0.9 * count


def test_the_shared_cases(shared):
    def case(name):
        return open_list(shared / "cases" / "term-lists" / f"terms-{name}")

    replacements = sure(case("avoid-use.csv"), "wording", "suggestion")
    assert replacements == sure(case("preferred-first.csv"), "wording", "suggestion")
    assert [wording for wording, suggestion in replacements if suggestion] == [
        *("bondsman", "dotard", "old maid")
    ]
    glossary = sure(case("glossary-notation.csv"), "forms", "explanation")
    assert [len(forms) for forms, explanation in glossary if explanation] == [2, 2, 1, 2]
    assert sure(case("skos.ttl"), "forms") == [(("spinster", "old maid"),)]
    thesaurus = case("homosaurus-like.csv")
    assert thesaurus.doubt
    assert guessed(thesaurus, "wording") == [("Inverts",), ("Sapphists",)]


@pytest.mark.parametrize(
    "text",
    [
        "term,category\ncrone,Age\ndotard,Age\nyokel,Place\n",
        "Our list\n\nCategory;TERM\r\nAge;crone \r\n;\r\nAge;dotard\r\nPlace;yokel",
        "No.,Outdated term(s),Type,Category\n1,crone,noun,Age\n2,dotard,,Age\n3,yokel,,Place\n",
        "Age,Place\ncrone,yokel\ndotard,\n",
        "Our list\n\nAge\tPlace\n<b>crone</b>&nbsp;\tyokel\ndotard\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_tables_as_people_save_them(opened, text, encoding):
    assert sure(opened(text, encoding), "wording", "category") == PAIRS


@pytest.mark.parametrize(
    "text",
    [
        "Instead of,Try\ncrone,older woman",
        "Use,Don’t use\nolder woman,crone",
        "Preferred;Use for\nolder woman;crone",
        "Terms to avoid,Suggested alternatives,Source\ncrone,“older woman”,Ours",
        "Old term,New term\ncrone,older woman",
        "Harmful language,Replace with\ncrone,older woman",
        "Vermijd;Gebruik\ncrone;older woman",
        "Begriff;Alternative\ncrone;older woman",
    ],
)
def test_the_wording_to_use_is_never_a_term(opened, text):
    assert sure(opened(text), "forms", "suggestion") == [(("crone",), "older woman")]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("crone,older woman\ndotard,older person\nyokel,\n", "crone"),
        ("crone -> older woman\ndotard -> older person\n", "crone"),
        ("crone,Age\ndotard,Age\nyokel,Place\n", "crone"),
        ("Age,Class,Checked\ncrone,yokel,x\ndotard,,x\n", "crone"),
        ("Term,Status\ncrone,avoid\nolder woman,preferred\n", "crone"),
        ("crone\ndotard,older person\nyokel\n", "crone"),
        ("Label,Category\ncrone,Age\n", "crone"),
        ("Term,Use for\nolder woman,crone\n", "crone"),
        ("Preferred term,Variants\nolder woman,crone\n", "crone"),
        ("One,Two,Three\ncrone,older woman,x\ndotard,older person,y\n", "crone"),
        ("category\n" + "Age\n" * 10, "Age"),
        ("These are the words that we have agreed to look for.\n", "These"),
        (PREFIXES + ':a skos:prefLabel "older people"; skos:hiddenLabel "crones" .', "crones"),
    ],
)
def test_an_unclear_layout_is_a_guess(opened, text, first):
    layout = opened(text)
    assert layout.doubt
    assert guessed(layout, "wording")[0][0].split()[0] == first


@pytest.mark.parametrize("heading", ["", "Terms\n", "# Ours\n", "Words to avoid\n"])
def test_a_plain_list_keeps_its_first_line_and_its_commas(opened, heading):
    layout = opened(f"{heading}Poets, Manx\ncrone,\n\nword\nné\n", "cp1252")
    assert sure(layout, "wording") == [("Poets, Manx",), ("crone",), ("né",), ("word",)]
    assert as_guessed(layout).kept_whole == ["Poets, Manx"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no terms"),
        ("term\n", "no terms"),
        ("crone\ndotard*\n", "Line 2: .* wildcard"),
        ("crone\n???\n", "Line 2: .* no word"),
        (f"crone\n{'long ' * 50}\n", "Line 2: .* longer than"),
        ("term,language\ncrone,en\nhag,Elvish\n", "Line 3: “Elvish” is not a language"),
        ("term,priority\ncrone,urgent\n", "Line 2: A priority is high, medium or low"),
        ('{"@context": "context.json"}', "JSON is not read"),
        (PREFIXES + ':a skos:prefLabel "crone', "not valid SKOS"),
        (PREFIXES + ":a :b :c .", "no SKOS concepts"),
        ("term" + ",x" * 300, "at most 200 columns"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(opened, text, cause):
    with pytest.raises(FormatError, match=cause):
        as_guessed(opened(text))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("old maid(s)", "old maid|old maids"),
        ("colo(u)red", "colored|coloured"),
        ("fishwife(ves)", "fishwife|fishwives"),
        ("gyps(y/ies)", "gypsy|gypsies"),
        ("dotard (-s)", "dotard|dotards"),
        ("crone / hag; biddy", "crone|hag|biddy"),
        ("Fishwife, Fishwives", "Fishwife|Fishwives"),
        ("fishwife (pl. fishwives)", "fishwife|fishwives"),
        ("medicine man/woman", "medicine man|medicine woman"),
        ("old maid/spinster", "old maid|spinster"),
        ("scold (n)", "scold"),
        ("old maid (old people)", "old maid"),
        ("aged, the", "the aged"),
        ("aged, care of", "aged, care of"),
        ("deaf, dumb and blind", "deaf, dumb and blind"),
        ("3. crone", "crone"),
        ("Sklave/-in", "Sklave|Sklavin"),
        ("Zwerg*innen", "Zwerg|Zwerginnen"),
        ("vieillard·e(s)", "vieillard|vieillards|vieillarde|vieillardes"),
        ("zoppo/a", "zoppo|zoppa"),
        ("slaaf (slaven)", "slaaf|slaven"),
    ],
)
def test_glossary_forms(written, meant):
    assert expand(written).forms == meant.split("|")


@given(st.lists(st.sampled_from([*"()[]/,;-*·: ", "crone", "s", "in", " or ", "the"])).map("".join))
def test_any_notation_gives_distinct_tidy_forms(written):
    forms = expand(written).forms
    assert forms == list(dict.fromkeys(" ".join(form.split()) for form in forms if form))


def test_subject_headings_are_taken_as_written(opened):
    headings = [("Crones (Folklore)",), ("Crones--History",)]
    assert sure(opened("Crones--History\nCrones (Folklore)"), "wording") == headings


@pytest.mark.parametrize(
    ("cell", "suggestion", "advice"),
    [
        ("person who is older", "person who is older", ""),
        ("n/a", "", ""),
        ("use with caution", "", "use with caution"),
        ("Give her age.", "", "Give her age."),
        ("elder; older woman", "", "Possible wording: elder; older woman."),
        ('"elder\nolder woman"', "", "Possible wording: elder; older woman."),
    ],
)
def test_only_one_plain_wording_becomes_a_suggestion(opened, cell, suggestion, advice):
    layout = opened(f"term,suggestion\ncrone,{cell}\n")
    assert sure(layout, "suggestion", "advice") == [(suggestion, advice)]


@pytest.mark.parametrize("syntax", ["turtle", "nt", "xml", "pretty-xml"])
def test_de_bias_s_graph_in_each_syntax(opened, syntax):
    layout = opened(Graph().parse(data=PREFIXES + DE_BIAS).serialize(format=syntax))
    assert sure(layout, "forms", "category", "explanation", "suggestion", "advice") == [
        (
            ("Besje",),
            "Mine",
            f"Kleinerend.\n{AMBIGUOUS}",
            "",
            "Possible wording: oudere; oudere vrouw.\nWees voorzichtig.",
        ),
        (("Crone",), "Age", "Belittles.", "older woman", ""),
    ]
    dutch = as_guessed(layout, "nl")
    assert (list(dutch.terms), dutch.left_out) == (["nl"], 1)
    with pytest.raises(FormatError, match=r"no terms in French.* Dutch, English"):
        as_guessed(layout, "fr")


def test_a_workbook_s_like_sheets_are_read_and_its_others_named(tmp_path):
    book = Workbook()
    book.active.append(["About this list"])
    for word in ("crone", "dotard"):
        sheet = book.create_sheet(word)
        sheet.append(["Term", "Notes"])
        sheet.append([word, "Belittles."])
    book.save(tmp_path / "terms.xlsx")
    layout = open_list(tmp_path / "terms.xlsx")
    assert sure(layout, "wording") == [("crone",), ("dotard",)]
    assert "not read: “Sheet”" in layout.remarks[0]


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_downloaded_list_reads_back_the_same(db, tmp_path, kind):
    install_starter_list()
    path, starter = tmp_path / f"terms.{kind}", TermList.objects.get(is_starter=True)
    with path.open("wb") as out:
        spreadsheet.write(out, kind, [as_sheet(starter)])

    layout = open_list(path)
    assert sure(layout, *WRITTEN) == sorted(starter.terms.values_list(*WRITTEN))
    assert list(as_guessed(layout).terms) == ["en"]


def test_spellings_to_check_are_reported_if_the_character_set_was_assumed(opened):
    assert "Check these spellings: “nŽe”" in opened("crone\nnée\n", "mac_roman").remarks[0]


@pytest.mark.parametrize(
    "column", ["priority\ncrone,High\nyokel,", "usually harmful\ncrone,yes\nyokel,"]
)
def test_a_term_has_medium_priority_unless_its_file_says_otherwise(opened, column):
    assert sure(opened(f"term,{column}\n"), "wording", "priority") == [
        ("crone", "high"),
        ("yokel", "medium"),
    ]
