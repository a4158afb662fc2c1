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
