"""Queries and the orderings of their results. Free of Django, so that audits can rate them."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from catalog_review.catalog.words import words_of

ORDERINGS = {
    "relevance": "Best match first",
    "catalogue": "Catalogue order",
    "date": "Oldest first",
    "title": "By title",
    "balanced": "Balanced: groups in turn",
}

_TERM = re.compile(r'["“”„]([^"“”„]+)["“”]|(\S+)')


@dataclass(frozen=True)
class Query:
    """Every phrase must occur. A phrase is one word, or several if quoted or joined (A/1/2)."""

    phrases: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> "Query":
        spelled = (" ".join(words_of(quoted or bare)) for quoted, bare in _TERM.findall(text))
        return cls(tuple(dict.fromkeys(phrase for phrase in spelled if phrase)))

    @cached_property
    def words(self) -> list[str]:
        return sorted({word for phrase in self.phrases for word in phrase.split()})

    def matches(self, words: str) -> bool:
        padded = f" {words} "
        return bool(self.phrases) and all(f" {phrase} " in padded for phrase in self.phrases)


@dataclass(frozen=True, slots=True)
class Hit:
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
    """A phrase in the title counts most, then how densely the text uses it."""
    title, text = f" {' '.join(words_of(hit.title))} ", f" {hit.words} "
    length = math.log(2 + len(text))
    return sum(
        (f" {phrase} " in title) + math.log1p(text.count(f" {phrase} ")) / length
        for phrase in query.phrases
    )


def _in_turn(hits: Sequence[Hit]) -> list[Hit]:
    groups: dict[str, list[Hit]] = defaultdict(list)
    for hit in hits:
        groups[hit.group].append(hit)
    return [hit for turn in zip_longest(*groups.values()) for hit in turn if hit]
