"""Pick the distinctive phrases of replaced wording, and search for them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Generic, TypeVar

from catalog_review.core.text.diff import between, matches
from classifiers.languages import ENGLISH

from ..meaning import FUNCTION_WORDS, is_capitalised

Phrase = tuple[str, ...]
Owner = TypeVar("Owner")

# File names and addresses join words with an underscore.
_WORD = re.compile(r"[^\W_]+")
_TITLES = ENGLISH.words("address", "listed_sure_title")
_MARRIED_TITLES = ENGLISH.words("married_title")
_CONTEXT, _LONGEST_PHRASE, _FEW_WORDS = 2, 8, 3


def folded(text: str) -> list[str]:
    """Words without case or accents, as an address made from a title has them."""
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text.casefold())


def distinctive_phrases(old: str, new: str, strict: bool = False) -> set[Phrase]:
    """Return the names that were replaced, and other replaced words with those around them.

    With `strict`, for wording that must not be seen at all, one telling word is enough.
    """
    words = _WORD.findall(old)
    before, after = ([word.casefold() for word in _WORD.findall(text)] for text in (old, new))
    staying = set(after)
    phrases = []
    for lost, _ in between(matches(before, after), len(before), len(after)):
        if staying.issuperset(before[lost.start : lost.stop]):
            continue
        stop = min(lost.stop + _CONTEXT, len(words))
        start = max(lost.start - _CONTEXT, 0)
        for first in range(start, stop, _LONGEST_PHRASE):
            first = max(min(first, stop - _LONGEST_PHRASE), start)
            phrases.append(words[first : min(first + _LONGEST_PHRASE, stop)])
        phrases += _names(words, lost, staying)
        phrases += [
            [words[n]]
            for n in (lost if strict else ())
            if len(words[n]) > 2
            and before[n] not in staying
            and before[n] not in FUNCTION_WORDS | _TITLES
            and (len(lost) <= _FEW_WORDS or (n and is_capitalised(words[n])))
        ]
    still_there = f" {' '.join(folded(new))} "
    found = {tuple(folded(" ".join(phrase))) for phrase in phrases}
    return {phrase for phrase in found if phrase and f" {' '.join(phrase)} " not in still_there}


def _names(words: list[str], lost: range, staying: set[str]) -> Iterator[list[str]]:
    """Yield each replaced part of a name with the word beside it, in either order."""
    for is_name, run in groupby(lost, lambda n: is_capitalised(words[n])):
        numbers = list(run)
        part = [words[n] for n in numbers][:_LONGEST_PHRASE]
        if not is_name or staying.issuperset(word.casefold() for word in part):
            continue
        beside = [words[n] for n in (numbers[0] - 1, numbers[-1] + 1) if 0 <= n < len(words)]
        for word in filter(is_capitalised, beside):
            yield from ([*part, word], [word, *part])
        if not any(map(is_capitalised, beside)) and len(part) > 1:
            yield from (part, [part[-1], *part[:-1]])
        untitled = [word for word in part if word.casefold() not in _TITLES]
        # "Mrs John Reid" is no reason to list her husband, but "Miss Ann Reid" is "Ann Reid".
        if part[0].casefold() not in _MARRIED_TITLES and 0 < len(untitled) < len(part):
            for name in [[*untitled, word] for word in filter(is_capitalised, beside)] or [
                untitled
            ]:
                yield from (name, [name[-1], *name[:-1]]) if len(name) > 1 else ()


class Phrases(Generic[Owner]):
    """Finds any of many phrases in one pass over a text."""

    def __init__(self) -> None:
        self._owners: dict[Phrase, Owner] = {}
        self._lengths: dict[str, set[int]] = defaultdict(set)

    def __bool__(self) -> bool:
        return bool(self._owners)

    def add(self, phrases: set[Phrase], owner: Owner) -> None:
        for phrase in phrases:
            self._owners.setdefault(phrase, owner)
            self._lengths[phrase[0]].add(len(phrase))

    def owner_in(self, text: str) -> Owner | None:
        """Return the owner of the first phrase that the text has."""
        words = folded(text) if self._owners else []
        for start, word in enumerate(words):
            for length in self._lengths.get(word, ()):
                if (phrase := tuple(words[start : start + length])) in self._owners:
                    return self._owners[phrase]
        return None
