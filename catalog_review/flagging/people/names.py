"""Parse names into keys for grouping mentions. A wrong merge does more harm than a missed one."""

import re
from functools import lru_cache
from typing import NamedTuple

from catalog_review.catalog.words import words_of
from catalog_review.flagging.people.models import Naming
from classifiers.languages import ENGLISH


def _listed(*names: str) -> frozenset[str]:
    """The words of these lists, spelt as `_tokens` spells them."""
    return frozenset("".join(words_of(word)) for word in ENGLISH.words(*names))


ALL_TITLES = _listed("rank", "address", "listed_sure_title", "listed_title")
_CAPITALISED = ENGLISH.words("rank", "address")
# With one of these, even a full name may be her husband's, so she is never grouped with him.
_WIVES_TITLES = _listed("wife_title")
_FORENAME_TITLES = _listed("rank", "forename_title")
_PARTICLES = _listed("listed_particle")
_SPELLED_OUT = ENGLISH.tables["titles_in_full"]
_BEFORE_A_SEAT = _listed("before_a_seat")
_CHILDREN = _listed("child_of_someone")
_RELATIVES = _listed("kin", "one_relative") - _CHILDREN
_OWNERS = _listed("owner_pronoun", "possessive_ending")
_GROUPS = _listed("group_of_people")
_BREAK = re.compile(r"[\s.]+")
_NUMERAL = re.compile(r"[ivx]+")


class ComparableName(NamedTuple):
    naming: Naming
    # Equal for "Reid, Anne" and "Miss Anne Reid".
    key: str
    surname: str
    # A forename is spelled out, which is enough to group mentions from different fonds.
    distinctive: bool


@lru_cache(maxsize=50_000)
def read_name(wording: str) -> ComparableName:
    titles, parts = _titles_and_parts(wording)
    proper = [part for part in parts if part not in _PARTICLES] or parts or [""]
    whole = " ".join(titles + parts)
    has_seat = not _BEFORE_A_SEAT.isdisjoint(parts)
    if len(proper) == 1 or has_seat:
        has_surname = titles and (titles[-1] not in _FORENAME_TITLES or has_seat)
        naming = Naming.TITLE_AND_SURNAME if has_surname else Naming.ONE_NAME
        return ComparableName(naming, whole, proper[-1], False)
    if len(proper[0]) == 1 or _NUMERAL.fullmatch(proper[-1]) or len(proper[-1]) == 1:
        return ComparableName(Naming.FULL_NAME, whole, proper[-1], False)
    wife = ["mrs"] if _WIVES_TITLES.intersection(titles) else []
    return ComparableName(Naming.FULL_NAME, " ".join(wife + parts), proper[-1], True)


def naming_of_unnamed(wording: str) -> Naming | None:
    """None for several people, such as "her colleagues", since no one name would do."""
    words = words_of(wording) or [""]
    last = words[-1]
    if last in _RELATIVES or (last in _CHILDREN and not _OWNERS.isdisjoint(words)):
        return Naming.UNNAMED_RELATIVE
    return None if ENGLISH.singulars(last) or last in _GROUPS else Naming.UNNAMED


def as_evidence(word: str) -> str:
    """One spelling for counting, wherever in a sentence the word stood."""
    lower = word.lower()
    return lower.capitalize() if lower in _CAPITALISED else lower


def _titles_and_parts(wording: str) -> tuple[list[str], list[str]]:
    surname, *rest = [_tokens(piece) for piece in wording.split(",")]
    # "Reid, John, Mrs" is read as "Mrs John Reid".
    tokens = [token for piece in reversed(rest) for token in piece] + surname
    count = 0
    while count < len(tokens) - 1 and tokens[count] in ALL_TITLES:
        count += 1
    return [_SPELLED_OUT.get(title, title) for title in tokens[:count]], tokens[count:]


def _tokens(text: str) -> list[str]:
    return [token for piece in _BREAK.split(text) if (token := "".join(words_of(piece)))]
