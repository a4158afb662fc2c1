"""Searching the guide. It is small enough to read through for each query."""

import re
import tomllib
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import NamedTuple

from catalog_review.catalog.ranking import Query
from catalog_review.catalog.snippets import snippet
from catalog_review.catalog.words import words_of
from catalog_review.flagging.guidelines.contents import Page
from catalog_review.flagging.guidelines.examples import Shown

# As alike as "honors" and "honours".
CLOSE_SPELLING = 0.87
_COMPOUND = re.compile(r"\w+(?:[-‐‑]\w+)+")


class PageMatch(NamedTuple):
    page: Page
    pieces: list[tuple[str, bool]]


def search(
    pages: list[Page], examples: Mapping[str, Sequence[Shown]], wanted: str
) -> list[PageMatch]:
    """Pages with every word or quoted phrase, best first."""
    texts = [
        " ".join([page.rendered.text, *(one.text for one in examples.get(page.slug, ()))])
        for page in pages
    ]
    spellings = _spellings(" ".join([*texts, *(page.title for page in pages)]))
    terms = [_widened(forms, spellings) for forms in Query.parse(wanted).terms]
    scored = []
    for page, text in zip(pages, texts, strict=True):
        title, words = _spelled(page.title), _spelled(text)
        counts = [(_count(forms, title), _count(forms, words)) for forms in terms]
        if counts and all(map(any, counts)):
            pieces = snippet(text, Query(tuple(terms))) or [(page.rendered.summary, False)]
            in_title, in_text = map(sum, zip(*counts, strict=True))
            # "Miss" is more likely the title than the verb.
            as_typed = any(re.search(rf"\b{re.escape(word)}\b", text) for word in wanted.split())
            scored.append(((in_title, as_typed, in_text), PageMatch(page, pieces)))
    return [match for _, match in sorted(scored, key=lambda pair: pair[0], reverse=True)]


def _spellings(text: str) -> dict[str, set[str]]:
    """How the guide spells each word: "nonbinary" as two."""
    spellings = {word: {word} for word in words_of(text)}
    for parts in map(words_of, _COMPOUND.findall(text)):
        spellings.setdefault("".join(parts), set()).add(" ".join(parts))
    return spellings


def _widened(forms: Sequence[str], spellings: Mapping[str, Collection[str]]) -> tuple[str, ...]:
    """A word that the guide lacks is taken as the start of one, or else as a misspelling."""
    typed = forms[0]
    if " " in typed:
        return *forms, *(form.replace(" ", "") for form in forms)
    synonyms = [synonym for form in forms for synonym in _synonyms().get(form, ())]
    known = [form for form in forms if form in spellings]
    if typed not in spellings and not synonyms:
        begun = [word for word in spellings if word.startswith(typed)]
        known += begun or get_close_matches(typed, list(spellings), cutoff=CLOSE_SPELLING)
    return tuple({*synonyms, *(spelling for word in known for spelling in spellings[word])})


@cache
def _synonyms() -> dict[str, list[str]]:
    listed = tomllib.loads(Path(__file__).with_name("synonyms.toml").read_text(encoding="utf-8"))
    return {word: [_spelled(other).strip() for other in others] for word, others in listed.items()}


def _spelled(text: str) -> str:
    return f" {' '.join(words_of(text))} "


def _count(forms: Sequence[str], spelled: str) -> int:
    return sum(spelled.count(f" {form} ") for form in forms)
