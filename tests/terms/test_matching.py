import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifiers.codes import CODES
from classifiers.contract import Description
from classifiers.terms import ListedTerm, TermMatcher
from classifiers.terms.fitting import fitted


def term(*forms, category="Test", **details):
    return ListedTerm(forms, category, "Listed.", **details)


def found(text, *terms, fonds=(), language=""):
    listed = [term(one) if isinstance(one, str) else one for one in terms]
    matcher = TermMatcher(listed)
    spans = matcher.spans(Description(text, language=language), fonds)
    assert matcher.may_match(text) or not spans
    return [text[span.start : span.end] for span in spans]


@pytest.mark.parametrize(
    ("listed", "text", "expected"),
    [
        ("mrs.", "From Mrs Orde, MRS. Vane and mrs Pim", ["Mrs", "MRS", "mrs"]),
        ("master", "His mastery as a schoolmaster", []),
        ("master", "The master's log; a (Master).", ["master", "Master"]),
        ("master", "At https://example.org/a-master?x=master the master", ["master"]),
        ("master", "www.master.example, master@example.org, example.org/master", []),
        ("master", "[https://example.org/] Master", ["Master"]),
        ("head hunter", "A head-hunter, a Head\nhunter", ["head-hunter", "Head\nhunter"]),
        ("father of", "Her father. Of these, father\n\nof", []),
        ("mrs john", "Mrs. John Orde", ["Mrs. John"]),
        ("Poets, Manx", "Poets, Manx; poets Manx", ["Poets, Manx", "poets Manx"]),
        ("Wales--History--1900-", "Wales -- History — 1900-", ["Wales -- History — 1900"]),
        ("P.I.", "Manila, P.I., by A.P.I. and pi", ["P.I"]),
        ("lame", "Gold lamé and lame\u0301", []),
        ("Héta", "😀 İ ß HE\u0301TA", ["HE\u0301TA"]),
        ("savages", "sav\u00adages", ["sav\u00adages"]),
        ("蛮族", "北方の蛮族について", ["蛮族"]),
    ],
)
def test_whole_words_match_in_any_case_outside_addresses(listed, text, expected):
    assert found(text, listed) == expected


def test_the_quick_test_reads_through_html_and_passes_over_other_texts():
    assert found("A head<i>hunter</i>", "headhunter") and found("A caf&eacute;", "café")
    assert not TermMatcher([term("head hunter")]).may_match("The head of the loch")


def test_the_longest_term_wins_within_a_category_only():
    terms = ["slave", "runaway slave", term("slave", category="Other")]
    assert found("A runaway slave", *terms) == ["runaway slave", "slave"]


def test_a_phrase_with_the_term_excepts_only_that_phrase():
    fat = term("fat", except_phrases=("fat cattle",))
    spans = TermMatcher([fat]).spans(Description("Fat Cattle and a fat drover"))
    assert [span.start for span in spans] == [17]


def test_any_other_phrase_excepts_the_term_nearby():
    blackface = term("blackface", except_phrases=("ewes",))
    assert found("Ewes of the Blackface kind", blackface) == []
    assert found("Blackface and Cheviot ewes", blackface) == []
    assert found(f"Ewes {'and so on ' * 5} blackface", blackface) == ["blackface"]


def test_a_word_in_an_address_excepts_nothing():
    listed = term("master", except_phrases=("ship",))
    assert found("The master, at https://example.org/ship", listed) == ["master"]
    assert found("The master of the ship", listed) == []


def test_exceptions_by_fonds_and_language():
    muse = term("muse", except_fonds=frozenset([7]), language="en")
    assert found("His muse", muse, fonds=[8]) == ["muse"]
    assert found("His muse", muse, fonds=[7]) == []
    assert found("Lettres de la muse du poète", muse) == []
    assert found("Muse", muse, language="fre") == []
    assert found("Muse", "muse", language="fre") == ["Muse"]


def test_a_category_never_has_one_of_the_ten_codes():
    spans = TermMatcher([term("x", category=code) for code in CODES]).spans(Description("x"))
    assert len(spans) == len(CODES)
    assert {span.code for span in spans}.isdisjoint(CODES)


WORDS = st.sampled_from(["ox", "Ox", "oxen", "box", "éox", "ÉOX", "12"])


@given(st.lists(st.tuples(WORDS, st.sampled_from([" ", ", ", "-", "\n", "’ "]))), WORDS)
def test_one_word_is_found_wherever_a_plain_search_finds_it(pieces, word):
    text = "".join(map("".join, pieces))
    assert found(text, word) == re.findall(rf"(?<!\w){word}(?!\w)", text, re.IGNORECASE)


@pytest.mark.parametrize(
    ("text", "priority"),
    [
        ("Admissions to Kelder Lunatic Asylum", "low"),
        ("Notes on the Lunatic Paupers Act", "low"),
        ("The Society for the Relief of the Lunatic Poor", "low"),
        ("Admissions to the lunatic asylum", "medium"),
        ("Lunatic at large, Kelder Hospital", "medium"),
        ("Kelder Hospital. Lunatic patients", "medium"),
        ("LETTER FROM A LUNATIC SCHOOL MASTER", "medium"),
    ],
)
def test_a_term_in_the_name_of_a_body_or_law_is_one_step_lower(text, priority):
    [span] = TermMatcher([term("lunatic")]).spans(Description(text))
    assert (span.priority, "name of a body" in span.reason) == (priority, priority == "low")


@pytest.mark.parametrize(
    ("language", "listed", "text", "expected"),
    [
        ("", "dotard", "Two dotards", ["dotards"]),
        ("en", "fishwife", "The fishwives", ["fishwives"]),
        ("en", "maid of all work", "Two maids of all work", ["maids of all work"]),
        ("en", "tame", "They tamed it in tamer days", []),
        ("en", "conquer", "They conquered it", ["conquered"]),
        ("en", "dotards", "One dotard", []),
        ("nl", "slaaf", "Twee slaven en een slavin", ["slaven", "slavin"]),
        ("nl", "zigeuner", "Een zigeunerwagen op de hei", ["zigeunerwagen"]),
        ("nl", "ras", "Gras op het terras van twee rassen", ["rassen"]),
        (
            "de",
            "Häuptling",
            "Zwei Häuptlinge und ein Stammeshäuptling",
            ["Häuptlinge", "Stammeshäuptling"],
        ),
        ("de", "Rasse", "Die Terrasse an der Hauptstrasse", []),
        ("de", "Drittes Reich", "Akten aus dem Dritten Reich", ["Dritten Reich"]),
        ("fr", "gitan", "Une gitane et deux gitans", ["gitane", "gitans"]),
        ("fr", "peuple primitif", "Les peuples primitifs", ["peuples primitifs"]),
        ("it", "zingaro", "Una zingara con gli zingari", ["zingara", "zingari"]),
        ("it", "nano", "Ritratto di Ermenegilda Nano con un nano", ["nano"]),
        ("it", "nano", "Notes on the history of the nano and its makers", []),
    ],
)
def test_inflections_and_compounds_match(language, listed, text, expected):
    assert found(text, term(listed, language=language)) == expected


def test_a_suggestion_in_another_language_is_offered_only_for_the_listed_form():
    matcher = TermMatcher([term("zingaro", language="it", suggestion="rom")])
    listed, inflected = matcher.spans(Description("Parla a zingaro e alle zingare del paese"))
    assert (listed.suggestion, inflected.suggestion) == ("rom", "")
    assert inflected.reason.endswith("use: rom.")


@pytest.mark.parametrize(
    ("text", "priorities"),
    [
        ("An Indian woman of Maine", ["medium"]),
        ("An Indian affair", ["low"]),
        ("Drawn in Indian ink", []),
    ],
)
def test_another_list_s_term_is_judged_by_the_senses_that_ship(text, priorities):
    spans = TermMatcher([term("Indian")]).spans(Description(text))
    assert [span.priority for span in spans] == priorities


def test_an_ordinary_word_in_a_person_s_name_is_passed_over_but_a_listed_name_is_not():
    assert found("Letter from John Crank to a crank", "crank") == ["crank"]
    assert found("Letter from John Garrow", "Garrow") == ["Garrow"]


@pytest.mark.parametrize(
    ("text", "suggestion", "revised"),
    [
        ("Portrait of a [negro].", "Black", "Portrait of a Black person."),
        ("A [negro] church", "Black person", "A Black church"),
        ("He was an [alderman].", "councillor", "He was a councillor."),
        ("[Chairman] of the board", "chair", "Chair of the board"),
        ("Then [he] is paid.", "they", "Then they are paid."),
        ("Then [he] signs it.", "they", None),
        ("Letter from [his wife] to Ann", "Rose Orde", "Letter from Rose Orde to Ann"),
        ("Letter from [Mrs John Waters]", "Edith Waters", "Letter from Edith Waters"),
    ],
)
def test_wording_is_fitted_to_its_place(text, suggestion, revised):
    start, end, text = text.index("["), text.index("]") - 1, re.sub(r"[][]", "", text)
    fit = fitted(text, start, end, suggestion)
    assert (fit and text[: fit[0]] + fit[2] + text[fit[1] :]) == revised
