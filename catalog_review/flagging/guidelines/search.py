"""Searching the guide. It is small enough to read through for each query."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from catalog_review.catalog.ranking import Query
from catalog_review.catalog.snippets import snippet
from catalog_review.catalog.words import words_of
from catalog_review.flagging.guidelines.contents import Page
from catalog_review.flagging.guidelines.examples import Shown


class PageMatch(NamedTuple):
    page: Page
    pieces: list[tuple[str, bool]]


def search(
    pages: list[Page], examples: Mapping[str, Sequence[Shown]], wanted: str
) -> list[PageMatch]:
    """Pages with every word or quoted phrase, best first. “marr” also finds “married”."""
    query = Query.parse(wanted)
    scored = []
    for page in pages:
        text = " ".join([page.rendered.text, *(one.text for one in examples.get(page.slug, ()))])
        title, words = words_of(page.title), words_of(text)
        counts = [(_count(forms, title), _count(forms, words)) for forms in query.terms]
        if counts and all(map(any, counts)):
            begun = tuple(word for word in words if word.startswith(tuple(query.words)))
            pieces = snippet(text, Query((begun,))) or [(page.rendered.summary, False)]
            in_title, in_text = map(sum, zip(*counts, strict=True))
            scored.append(((in_title, in_text), PageMatch(page, pieces)))
    return [match for _, match in sorted(scored, key=lambda pair: pair[0], reverse=True)]


def _count(forms: Sequence[str], words: Sequence[str]) -> int:
    text = " ".join(["", *words])
    return max(text.count(f" {form}") for form in forms)
