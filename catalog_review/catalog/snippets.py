"""Excerpts of search results, with the matching words marked."""

import re

from catalog_review.catalog.ranking import Query
from catalog_review.catalog.words import words_of
from catalog_review.core.text.excerpts import bounds

BEFORE, LENGTH = 70, 240
_WORD = re.compile(r"[^\W_]+")


def snippet(text: str, query: Query) -> list[tuple[str, bool]]:
    """Pieces of text around the first match, and whether each one matches. Empty if none does."""
    wanted = query.words
    found = (word for word in _WORD.finditer(text) if wanted.intersection(words_of(word[0])))
    first = next(found, None)
    if first is None:
        return []
    at = max(first.start(), BEFORE)
    start, end = bounds(text, at, at + LENGTH - 2 * BEFORE, BEFORE)
    pieces = [("…" if start else "", False)]
    for word in _WORD.finditer(text, start, end):
        if wanted.intersection(words_of(word[0])):
            pieces += [(text[start : word.start()], False), (word[0], True)]
            start = word.end()
    return [*pieces, (text[start:end] + ("…" if end < len(text) else ""), False)]
