"""Queries and the orderings of their results. Free of Django, so that audits can rate them."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from catalog_review.catalog.words import words_of
from classifiers.languages import ENGLISH

ORDERINGS = {
    "relevance": "Best match first",
    "catalogue": "Catalogue order",
    "date": "Oldest first",
    "title": "By title",
    "balanced": "Balanced: groups in turn",
}

# "Mrs" is no plural of "Mr".
_SHORTEST_NOUN = 3
_LONGEST_COMPOUND = 4
_TERM = re.compile(r'["“”„]([^"“”„]+)["“”]|(\S+)')


@dataclass(frozen=True)
class Query:
    """Every term must occur in one of its forms.

    Quoted or joined words (A/1/2) are one phrase. Unquoted words have their singular and plural.
    """

    terms: tuple[tuple[str, ...], ...]

    @classmethod
    def parse(cls, text: str) -> "Query":
        terms = []
        for quoted, bare in _TERM.findall(text):
            if phrase := " ".join(words_of(quoted or bare)):
                terms.append(_in_either_number(phrase) if bare else (phrase,))
        return cls(tuple(dict.fromkeys(terms)))

    @cached_property
    def words(self) -> set[str]:
        return {word for forms in self.terms for form in forms for word in form.split()}

    @cached_property
    def spaced(self) -> list[list[str]]:
        """The forms between spaces, as they stand in a text that is padded likewise."""
        return [[f" {form} " for form in forms] for forms in self.terms]

    def matches(self, words: str) -> bool:
        padded = f" {words} "
        return bool(self.terms) and all(any(map(padded.count, forms)) for forms in self.spaced)


class Hit(NamedTuple):
    """A matching record. Ids ascend in catalogue order; `words` is words_of(text), joined."""

    id: int
    title: str
    words: str
    year: int | None = None
    group: str = ""


def ordered(hits: Sequence[Hit], query: Query, ordering: str) -> list[Hit]:
    hits = sorted(hits, key=lambda hit: hit.id)
    if ordering == "catalogue":
        return hits
    if ordering == "date":
        return sorted(hits, key=lambda hit: (hit.year is None, hit.year or 0))
    if ordering == "title":
        return sorted(hits, key=lambda hit: words_of(hit.title))
    best_first = sorted(hits, key=lambda hit: -_relevance(hit, query))
    return _in_turn(best_first) if ordering == "balanced" else best_first


def _relevance(hit: Hit, query: Query) -> float:
    """A term in the title counts most, then how densely the text uses it."""
    title, text = f" {' '.join(words_of(hit.title))} ", f" {hit.words} "
    length, relevance = math.log(4 + len(hit.words)), 0.0
    for forms in query.spaced:
        relevance += any(map(title.count, forms)) + math.log1p(sum(map(text.count, forms))) / length
    return relevance


def _in_either_number(phrase: str) -> tuple[str, ...]:
    """Any one part of a compound may change: ex-wives, mothers-in-law, women's."""
    words = phrase.split()
    if len(words) > _LONGEST_COMPOUND or not all(map(str.isalpha, words)):
        return (phrase,)
    forms = (
        " ".join([*words[:at], form, *words[at + 1 :]])
        for at, word in enumerate(words)
        for form in _either_number(word)
    )
    return tuple(dict.fromkeys(forms))


def _either_number(word: str) -> tuple[str, ...]:
    """A form that is no word finds nothing, and does no harm."""
    if len(word) < _SHORTEST_NOUN:
        return (word,)
    singulars = [form for form in ENGLISH.singulars(word) if len(form) >= _SHORTEST_NOUN]
    return word, *singulars, *ENGLISH.plurals(word)


def _in_turn(hits: Sequence[Hit]) -> list[Hit]:
    groups: dict[str, list[Hit]] = defaultdict(list)
    for hit in hits:
        groups[hit.group].append(hit)
    return [hit for turn in zip_longest(*groups.values()) for hit in turn if hit]
