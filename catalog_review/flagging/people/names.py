"""Parse names into keys for grouping mentions. A wrong merge does more harm than a missed one."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from catalog_review.catalog.words import words_of
from catalog_review.flagging.people.models import Naming
from classifiers.codes import FEMININE, MASCULINE, UNKNOWN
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
_SUFFIXES = _listed("name_suffix")
_CONJUNCTIONS = _listed("conjunction")
_FORENAMES_IN_FULL = ENGLISH.tables["forenames_in_full"]
_BRACKETED = re.compile(r"\(([^()]*)\)")
_BREAK = re.compile(r"[\s.]+")
_NUMERAL = re.compile(r"[ivx]+")
_GENERATION = re.compile("i{2,3}|iv")


class ComparableName(NamedTuple):
    naming: Naming
    # Equal for "Reid, Anne" and "Miss Anne Reid".
    key: str
    surname: str
    # A forename is spelled out, which is enough to group mentions from different fonds.
    distinctive: bool


class Husband(NamedTuple):
    surname: str
    given: tuple[str, ...]
    # As in "Jr" and "III".
    generation: str

    def could_be(self, other: "Husband") -> bool:
        """Whether nothing in this name, which may be the shorter, rules the other out."""
        if self.surname != other.surname or self.generation not in ("", other.generation):
            return False
        if self.given and not (other.given and other.given[0].startswith(self.given[0])):
            return False
        pairs = zip(self.given, other.given, strict=False)
        return all(a == b or b[0] == a or a[0] == b for a, b in pairs)


@lru_cache(maxsize=50_000)
def read_name(wording: str) -> ComparableName:
    titles, parts = _titles_and_parts(wording)
    proper = [p for p in parts if p not in _PARTICLES and p not in _SUFFIXES] or parts or [""]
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


@lru_cache(maxsize=50_000)
def read_husband(wording: str) -> Husband:
    """The man in "John Orde" and in "Mrs John Orde" alike."""
    _, parts = _titles_and_parts(wording)
    generation = parts.pop() if len(parts) > 1 and _is_generation(parts[-1]) else ""
    *given, surname = [part for part in parts if part not in _PARTICLES] or [""]
    in_full = tuple(_FORENAMES_IN_FULL.get(name, name) for name in given)
    return Husband(surname, in_full, generation.replace("n", ""))


def has_wife_title(wording: str) -> bool:
    return not _WIVES_TITLES.isdisjoint(_titles_and_parts(wording)[0])


def gender_in(evidence: Iterable[str]) -> str:
    """The code that most of these pronouns, titles and roles support."""
    codes = Counter(ENGLISH.groups.get(word.lower(), ("", ""))[1] for word in evidence)
    if codes[FEMININE] == codes[MASCULINE]:
        return UNKNOWN
    return FEMININE if codes[FEMININE] > codes[MASCULINE] else MASCULINE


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
    wording = _BRACKETED.sub(_title_as_piece, wording)
    surname, *rest = [_tokens(piece) for piece in wording.split(",")]
    last = [piece for piece in rest if len(piece) == 1 and _is_generation(piece[0])]
    # "Reid, John, Jr, Mrs" is read as "Mrs John Reid Jr".
    pieces = [*(piece for piece in reversed(rest) if piece not in last), surname, *last]
    tokens = [token for piece in pieces for token in piece]
    if len(tokens) > 3 and tokens[1] in _CONJUNCTIONS and {tokens[0], tokens[2]} <= ALL_TITLES:
        # "Dr and Mrs John Reid" is flagged for her.
        del tokens[:2]
    count = 0
    while count < len(tokens) - 1 and tokens[count] in ALL_TITLES:
        count += 1
    return [_SPELLED_OUT.get(title, title) for title in tokens[:count]], tokens[count:]


def _title_as_piece(bracketed: re.Match[str]) -> str:
    """As in "Reid, John (Mrs)" and "Reid (Mrs John)"."""
    has_title = not ALL_TITLES.isdisjoint(_tokens(bracketed[1])[:1])
    return f", {bracketed[1]}" if has_title else bracketed[0]


def _is_generation(part: str) -> bool:
    return part in _SUFFIXES or bool(_GENERATION.fullmatch(part))


def _tokens(text: str) -> list[str]:
    return [token for piece in _BREAK.split(text) if (token := "".join(words_of(piece)))]
