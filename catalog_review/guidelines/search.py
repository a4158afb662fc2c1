"""Searching the guide. It is small enough to read through for each query."""

from typing import NamedTuple

from catalog_review.catalog.ranking import Query
from catalog_review.catalog.snippets import snippet
from catalog_review.catalog.words import words_of
from catalog_review.guidelines.contents import Page


class Match(NamedTuple):
    page: Page
    pieces: list[tuple[str, bool]]


def search(pages: list[Page], wanted: str) -> list[Match]:
    """Pages with every word or quoted phrase, best first. “pronoun” also finds “pronouns”."""
    query = Query.parse(wanted)
    scored = []
    for page in pages:
        words = words_of(page.rendered.text)
        title, text = " ".join(["", *words_of(page.title)]), " ".join(["", *words])
        counts = [(title.count(f" {one}"), text.count(f" {one}")) for one in query.phrases]
        if counts and all(map(any, counts)):
            found = Query(tuple({word for word in words if word.startswith(tuple(query.words))}))
            pieces = snippet(page.rendered.text, found) or [(page.rendered.summary, False)]
            in_title, in_text = map(sum, zip(*counts, strict=True))
            scored.append(((in_title, in_text), Match(page, pieces)))
    return [match for _, match in sorted(scored, key=lambda pair: pair[0], reverse=True)]
