"""A line break, capitals, or HTML and entities never hide a name or a term."""

import html
import random
import re

import pytest

from classifiers.contract import Description, Span
from classifiers.embedded_html import Rendered
from classifiers.terms import ListedTerm, TermMatcher

TYPED = [
    str.upper,
    lambda words: words.replace(" ", "\n"),
    lambda words: words.replace(" ", "&nbsp;"),
    lambda words: words.replace(" ", "&amp;nbsp;"),
    lambda words: words.replace(" ", "</b> <b>", 1),
    lambda words: words.replace("e", "&#101;"),
]


@pytest.mark.parametrize("typed", TYPED)
@pytest.mark.parametrize("words", ["Mrs John Orde", "his wife"])
def test_a_name_is_found_however_it_is_typed(model, typed, words):
    text = f"<p>Letters of Hugh Garrow to <b>{typed(words)}</b> about rents.</p>"
    [prediction] = model.classify([Description(text)])
    high = {text[s.start : s.end] for s in prediction.spans if s.priority == "high"}
    assert high == {typed(words)}


@pytest.mark.parametrize("typed", TYPED)
def test_a_term_is_found_however_it_is_typed(typed):
    text = f"Notes &amp; queries on <b>{typed('feeble minded')}</b> pupils"
    matcher = TermMatcher([ListedTerm(("feeble minded",), "Disability", "Dated.")])
    assert [text[s.start : s.end] for s in matcher.spans(Description(text))] == [
        typed("feeble minded")
    ]


def test_a_name_may_be_wrapped_after_each_of_its_words(model):
    text = "From Mrs\nJohn\nA.\nOrde"
    [prediction] = model.classify([Description(text)])
    assert {text[s.start : s.end] for s in prediction.spans if s.kind} == {text[5:]}


def test_a_list_keeps_its_lines_and_honours_their_capitals(model):
    text = "Mrs Gow\nJohn Reid\nHugh Garrow OBE FRS"
    [prediction] = model.classify([Description(text)])
    assert {text[s.start : s.end] for s in prediction.spans if s.kind} == {"Mrs Gow"}


@pytest.mark.parametrize("seed", range(20))
def test_rendered_words_lead_back_to_their_source(seed):
    pieces = [
        "ab",
        "c",
        " ",
        "<i>",
        "</i>",
        "<br/>",
        "&eacute;",
        "&amp;",
        "<",
        "&",
        "<p class='x'>",
    ]
    source = "".join(random.Random(seed).choices(pieces, k=40))
    rendered = Rendered(Description(source))
    words = list(re.finditer(r"\w+", rendered.description.text))
    spans = rendered.restored(tuple(Span("", *word.span(), "") for word in words))
    for word, span in zip(words, spans, strict=True):
        own = source[span.start : span.end]
        assert html.unescape(re.sub("</?i>", "", own)) == word[0]
        assert not own.startswith("<") and not own.endswith(">")
