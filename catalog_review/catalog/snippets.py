"""The words around a search match."""

import re

from catalog_review.catalog.ranking import Query
from catalog_review.catalog.words import words_of

BEFORE, LENGTH = 70, 240
_WORD = re.compile(r"[^\W_]+")


def snippet(text: str, query: Query) -> list[tuple[str, bool]]:
    """Pieces of text around the first match, and whether each one matches. Empty if none does."""
    wanted = query.words
    found = (word for word in _WORD.finditer(text) if wanted.intersection(words_of(word[0])))
    first = next(found, None)
    if first is None:
        return []
    start = (
        text.find(" ", first.start() - BEFORE, first.start()) + 1 if first.start() > BEFORE else 0
    )
    start = max(start, first.start() - BEFORE)
    end = min(len(text), max(text.find(" ", start + LENGTH, start + 2 * LENGTH), start + LENGTH))
    pieces = [("…" if start else "", False)]
    for word in _WORD.finditer(text, start, end):
        if wanted.intersection(words_of(word[0])):
            pieces += [(text[start : word.start()], False), (word[0], True)]
            start = word.end()
    return [*pieces, (text[start:end] + ("…" if end < len(text) else ""), False)]
