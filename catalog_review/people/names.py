"""Which mentions may be grouped. A wrong merge does more harm than a missed one."""

import re
from functools import lru_cache
from typing import NamedTuple

from catalog_review.catalog.words import words_of
from catalog_review.people.models import Naming
from classifiers.default.lexicon.gendered import ROLES
from classifiers.default.lexicon.people import PARTICLES, SURE_TITLES, TITLES
from classifiers.dictionary import word_set

_RANKS = {word for word, (_, group) in ROLES.items() if group == "rank"}
_ADDRESSES = {word for word, (_, group) in ROLES.items() if group == "address"}
ALL_TITLES = frozenset({*_RANKS, *_ADDRESSES, *SURE_TITLES, *TITLES, "fraulein"})
# With one of these, even a full name may be her husband's, so she is never grouped with him.
_WIVES_TITLES = word_set("mrs mme madam madame frau senora signora lady princess countess baroness")
_FORENAME_TITLES = _RANKS | word_set("sir dame uncle aunt brother sister")
_SPELLED_OUT = {
    "prof": "professor",
    "dr": "doctor",
    "rev": "reverend",
    "revd": "reverend",
    "capt": "captain",
    "col": "colonel",
    "mme": "madame",
    "mlle": "mademoiselle",
}
_RELATIVES = {word for word, (_, group) in ROLES.items() if group == "kin"} | word_set(
    "spouse partner parent cousin sibling grandchild twin"
)
# These are relatives only when they are somebody's.
_OWNED_CHILD = re.compile(r"\b(?:his|her|their|s)\b.* (?:child|baby)$")
_GROUPS = word_set("family children people men women al crowd couple")
_BREAK = re.compile(r"[\s.]+")
_NUMERAL = re.compile(r"[ivx]+")


class Name(NamedTuple):
    naming: Naming
    # Equal for "Reid, Anne" and "Miss Anne Reid".
    key: str
    surname: str
    # A forename is spelled out, which is enough to group mentions from different fonds.
    distinctive: bool


@lru_cache(maxsize=50_000)
def read_name(wording: str) -> Name:
    titles, parts = _titles_and_parts(wording)
    proper = [part for part in parts if part not in PARTICLES] or parts or [""]
    whole = " ".join(titles + parts)
    if len(proper) == 1 or "of" in parts:
        has_surname = titles and (titles[-1] not in _FORENAME_TITLES or "of" in parts)
        naming = Naming.TITLE_AND_SURNAME if has_surname else Naming.ONE_NAME
        return Name(naming, whole, proper[-1], False)
    if len(proper[0]) == 1 or _NUMERAL.fullmatch(proper[-1]) or len(proper[-1]) == 1:
        return Name(Naming.FULL_NAME, whole, proper[-1], False)
    wife = ["mrs"] if _WIVES_TITLES.intersection(titles) else []
    return Name(Naming.FULL_NAME, " ".join(wife + parts), proper[-1], True)


def naming_of_unnamed(wording: str) -> Naming | None:
    """None for several people, such as "her colleagues", since no one name would do."""
    words = words_of(wording) or [""]
    last = words[-1]
    if last in _RELATIVES or _OWNED_CHILD.search(" ".join(words)):
        return Naming.UNNAMED_RELATIVE
    is_plural = last.endswith(("s", "men")) and not last.endswith("ss")
    return None if is_plural or last in _GROUPS else Naming.UNNAMED


def as_evidence(word: str) -> str:
    """One spelling for counting, wherever in a sentence the word stood."""
    lower = word.lower()
    return lower.capitalize() if lower in _ADDRESSES or lower in _RANKS else lower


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
