"""Every entry of the shipped vocabulary, tried on its own examples beside all the others."""

from collections import Counter

import pytest

from catalog_review.flagging.terms.models import TermList
from catalog_review.flagging.terms.starter import starter_terms
from classifiers.contract import Description
from classifiers.terms import TermMatcher, code_for, term_words
from classifiers.terms.vocabulary import vocabulary
from classifiers.topics import TERM_TOPICS


@pytest.fixture(scope="module")
def search():
    terms = list(starter_terms().values())
    for term in terms:
        term.term_list = TermList(is_starter=True, language="en")
    matcher = TermMatcher(term.as_listed() for term in terms)

    def search(*texts, field="Scope and Contents"):
        return matcher.search([Description(text, field) for text in texts], [()] * len(texts))

    return search


def entries_of(topic):
    return [entry for entry in vocabulary().entries if entry.topic == topic]


@pytest.mark.parametrize("topic", TERM_TOPICS.values())
def test_each_entry_flags_its_examples_with_its_own_reason(search, topic):
    cases = [(entry, example) for entry in entries_of(topic) for example in entry.flags]
    assert {entry for entry, _ in cases} == set(entries_of(topic)) != set()
    wrong = []
    for (entry, example), spans in zip(cases, search(*(one.text for _, one in cases)), strict=True):
        end = len(example.before + example.words)
        own = [s for s in spans if s.end == end and s.reason.startswith(entry.why)]
        if [(s.code, s.priority) for s in own] != [(code_for(topic), entry.priority)]:
            wrong.append(
                (example.text, [(example.text[s.start : s.end], s.priority) for s in spans])
            )
    assert wrong == []


def test_no_entry_flags_its_harmless_examples(search):
    cases = [(entry, one.text) for entry in vocabulary().entries for one in entry.leaves]
    found = zip(cases, search(*(text for _, text in cases)), strict=True)
    assert [
        text
        for (entry, text), spans in found
        if any(span.reason.startswith(entry.why) or span.priority != "low" for span in spans)
    ] == []


def test_each_suggestion_reads_well_in_its_first_example(search):
    entries = [entry for entry in vocabulary().entries if entry.use]
    revised = []
    for entry, [span, *_] in zip(entries, search(*(e.flags[0].text for e in entries)), strict=True):
        text = entry.flags[0].text
        revised.append(text[: span.start] + span.suggestion + text[span.end :])
    assert [(e.reads, r) for e, r in zip(entries, revised, strict=True) if e.reads != r] == []


def test_each_form_has_one_entry_and_each_entry_a_short_reason_and_advice():
    entries = vocabulary().entries
    forms = Counter(words for e in entries for words in {tuple(term_words(f)) for f in e.forms})
    assert [words for words, count in forms.items() if count > 1] == []
    assert [
        entry.forms[0]
        for entry in entries
        if not (entry.why.endswith(".") and entry.advice.endswith("."))
        or len(entry.why + entry.advice) > 300
    ] == []


def flagged(search, text, **options):
    [spans] = search(text, **options)
    return [(text[span.start : span.end], span.priority, span.suggestion) for span in spans]


@pytest.mark.parametrize(
    ("text", "revised"),
    [
        ("Portrait of a negro.", "Portrait of a Black person."),
        ("A negro woman and child", "A Black woman and child"),
        ("NEGROES AT WORK", "BLACK PEOPLE AT WORK"),
        ("Letter about a <b>slave</b> girl", "Letter about a <b>slave</b> girl"),
        ("A slave woman", "An enslaved woman"),
        ("Slaves sold in 1821", "Enslaved people sold in 1821"),
        ("Lists of Slaves Sold", "Lists of Enslaved People Sold"),
        ("Two slave owners met", "Two enslavers met"),
        ("The slaves' names", "The enslaved people's names"),
        ("Ann Reid, Negro, teacher", "Ann Reid, Black, teacher"),
        ("Series A slaves", "Series A enslaved people"),
    ],
)
def test_a_suggestion_fits_its_sentence(search, text, revised):
    [[span]] = search(text)
    assert (
        text[: span.start] + span.suggestion + text[span.end :] if span.suggestion else text
    ) == revised


@pytest.mark.parametrize(
    "text",
    [
        "Slave quarters at the mill",
        "The Negro in the army",
        "A leper colony",
        "A whites-only clinic",
        "Negro and white pupils",
        "A gypsy camp",
    ],
)
def test_where_no_wording_is_safe_there_is_advice_and_no_suggestion(search, text):
    [[span]] = search(text)
    assert (span.priority, span.suggestion) == ("medium", "")


@pytest.mark.parametrize(
    ("text", "priority"),
    [
        ("Minutes of the Society for the Relief of Negro Slaves", "low"),
        ("Debates on the Fugitive Slave Act", "low"),
        ("He ran the West Kelder Lunatic Asylum.", "low"),
        ("A copy of “Songs of the Gypsies”", "low"),
        ("Ann Reid: The Gypsy in Modern Fiction", "low"),
        ("He often spoke at meetings on the Study of Negro Life.", "low"),
        ("A copy of <i>Among the Savages</i>", "low"),
        ('The register calls them "imbeciles".', "low"),
        ("A copy of “The Darkie's Dream”", "high"),
        ("Map of Squaw Creek", "high"),
    ],
)
def test_in_a_name_title_or_quotation_only_a_slur_is_queued(search, text, priority):
    [spans] = search(text)
    assert {(span.priority, span.suggestion) for span in spans} == {(priority, "")}
    assert all("add context" in span.reason for span in spans)


def test_a_changed_heading_is_flagged_as_a_heading_only(search):
    new = [("Slaves", "medium", "Enslaved persons")]
    assert flagged(search, "Slaves -- Virginia", field="Access Point") == new
    assert flagged(search, "Slaves--Virginia--History") == new
    assert flagged(search, "Ohio; Aged.", field="Access Point") == [
        ("Aged", "medium", "Older people")
    ]
    assert flagged(search, "Slaveholders", field="Access Point") == [("Slaveholders", "medium", "")]
    assert flagged(search, "Aged cheese", field="Access Point") == []
    assert flagged(search, "Aged", field="Title") == []
