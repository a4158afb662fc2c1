"""What can be known of a word by itself. It is worked out once and remembered."""

import re
from dataclasses import dataclass
from functools import cache
from struct import Struct
from zlib import crc32

import numpy as np

from classifiers.default.lexicon import gendered, people, places
from classifiers.default.lexicon.forenames import ALSO_FORENAMES, FORENAMES
from classifiers.dictionary import is_common_word, parts_of_speech

# Every word gets one letter, so that the grammar of names is a regular expression:
#   T sure title      t other title      I initials       R Roman numeral   A capitals
#   F known forename  N other proper     C common word    K never a name
#   L place           H head, as Street  p particle       Q "[?]"           s "'s"
#   & and             o of               w lower case     d digits          | break
#   M a forename or a month, until its neighbours are seen       (space) passed over
# Commas, colons, semicolons, full stops, brackets and quotes stand for themselves; "-" is the rest.
_LETTER_BY_TEXT = {
    **{mark: mark for mark in ",;:.()"},
    **dict.fromkeys(("", "\n"), "|"),
    **dict.fromkeys("!?", "."),
    **dict.fromkeys("'\"‘’“”", '"'),
    **dict.fromkeys(("'s", "’s"), "s"),
    **dict.fromkeys(("and", "&"), "&"),
    "of": "o",
    "[?]": "Q",
}
FUNCTION_TAGS = frozenset(("DT", "IN", "CC", "TO", "PRP", "PRP$", "WDT", "WP", "WRB", "MD", "EX"))
_NEVER_NAMES = places.CALENDAR | places.BEFORE_PLACE | places.DOCUMENTS
_LISTED = people.OCCUPATIONS.union(
    gendered.PRONOUNS,
    gendered.ROLES,
    gendered.JOB_TITLES,
    gendered.GENERIC_MAN,
    gendered.OTHER_GENDERED,
    map(str.lower, gendered.DEGREES),
)
_FORENAME = crc32(b"forename")
_MOST_REMEMBERED = 150_000
_INITIALS = re.compile(r"(?:\w\.-?)*\w\.?")
_NUMERAL = re.compile(r"[IVX]{2,5}\.?")


@dataclass(slots=True)
class Word:
    text: str
    # In lower case, without a final full stop.
    lower: str
    letter: str
    # Part of speech, or "" where the dictionary lacks the word.
    tag: str
    # The word list that it is in, if any, and the gender code that it is evidence for.
    group: str
    gender: str
    # For array steps: hashes, then the letter and the length, as the constants below name them.
    columns: bytes


LOWER, LETTER, TAG, GROUP, ENDING, WORDING, PLAIN, SKELETON, CHARACTER, LENGTH = COLUMNS = range(10)
_pack = Struct(f"={len(COLUMNS)}I").pack
JOB_GROUPS = ("job", "gendered-job")


def stable_hash(text: str) -> int:
    return crc32(text.encode())


def describe(text: str, as_letter: str = "") -> Word:
    """`as_letter` overrules the word's letter, where its neighbours show what it is."""
    lower = text.lower()
    if not text.isalpha():
        lower = lower.replace("[", "").replace("]", "").removesuffix(".") or text
        # Half of a surrogate pair cannot be hashed.
        lower = lower.encode(errors="replace").decode()
    tags = parts_of_speech()
    tag = tags.get(lower, "")
    group, gender = _group(text, lower)
    letter = as_letter or _LETTER_BY_TEXT.get(text) or _letter(text, lower, tag, group)
    known = tags.get(text, "") if letter in "FNCLH" else ""
    of_letter, of_tag, of_group, wording, plain, skeleton = _class_hashes(letter, tag, known, group)
    if letter == "F":
        # All forenames look alike, so that none can be treated differently from another.
        own, ending = _FORENAME, of_letter
    else:
        own, ending = crc32(lower.encode()), crc32((letter + lower[-3:]).encode())
    columns = _pack(
        own,
        of_letter,
        of_tag,
        of_group,
        ending,
        wording or own,
        plain or own,
        skeleton or own,
        ord(letter),
        len(text),
    )
    return Word(text, lower, letter, tag, group, gender, columns)


@cache
def _class_hashes(letter: str, tag: str, known: str, group: str) -> tuple[int, ...]:
    """The columns that a word shares with others like it. Zero stands for the word itself."""
    # Bias is learnt from three views, each more general than the last.
    wording = ""
    plain = group or ("" if letter in "wCKHo&" else letter)
    skeleton = group or ("" if tag in FUNCTION_TAGS else letter + tag[:2] * (letter == "w"))
    if group in ("person", "people", "sex"):
        # The rules tell pictured women from women as a topic. The bare word must not count.
        wording = plain = skeleton = "wNN"
    tagged = letter if letter == "F" else f"{letter}{tag}/{known}"
    return tuple(map(stable_hash, (letter, tagged, group, wording, plain, skeleton)))


class _Remembered(dict[str, Word]):
    def __missing__(self, piece: str) -> Word:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        text = piece.rstrip(" ") or piece
        word = self[piece] = describe(text) if text == piece else self[text]
        return word


# Quicker than lru_cache, which reorders its entries at every look-up.
recall = _Remembered().__getitem__


def columns_of(words: list[Word]) -> np.ndarray:
    packed = np.frombuffer(b"".join([word.columns for word in words]), dtype=np.uint32)
    return packed.reshape(-1, len(COLUMNS)).T


def head_of(lower: str) -> str:
    """The word that a compound is a kind of: great-aunt, son-in-law, vice-chairman."""
    return lower.removesuffix("-in-law").rpartition("-")[2]


def _group(text: str, lower: str) -> tuple[str, str]:
    if lower.isalpha() and lower not in _LISTED and not lower.endswith(people.OCCUPATION_ENDINGS):
        return "", ""
    if lower in gendered.PRONOUNS:
        return ("", "") if text == "HE" else ("pronoun", gendered.PRONOUNS[lower])
    if text.replace(".", "") in gendered.DEGREES:
        return "degree", ""
    if lower in ("ms", "mx", "miss", "count", "fr") and not text.istitle():
        return "", ""
    if lower == "lady" and text.islower():
        return "person", gendered.ROLES[lower][0]
    for form in (lower, head_of(lower)) if "-" in lower else (lower,):
        if form in gendered.GENERIC_MAN:
            return "generic", ""
        if form in gendered.OTHER_GENDERED:
            return "gendered", ""
        if form in gendered.JOB_TITLES:
            return "gendered-job", ""
        if form in gendered.ROLES:
            gender, group = gendered.ROLES[form]
            return group, gender
        if form in people.OCCUPATIONS or form.endswith(people.OCCUPATION_ENDINGS):
            return "job", ""
    return "", ""


def _letter(text: str, lower: str, tag: str, group: str) -> str:
    if not text[0].isalpha():
        if text[0].isdigit():
            return "d"
        return " " if text.isspace() or text[-1] in "[]" else "-"
    if lower in people.PARTICLES and (text.islower() or lower in ("de", "van", "von", "du", "la")):
        return "p"
    if text.islower() or (not text.istitle() and text == text.swapcase()):
        return "w"
    if (text.isupper() and _NUMERAL.fullmatch(text)) or lower in ("jr", "jnr", "sr", "snr"):
        return "R"
    if text.isupper() and _INITIALS.fullmatch(text):
        return "I"
    if group == "address" or (lower in people.SURE_TITLES and text.istitle()):
        return "T"
    if text.isupper() and len(text) < 4:
        return "K" if tag in FUNCTION_TAGS and len(text) > 2 else "A"
    if group == "rank" or lower in people.TITLES:
        return "t"
    if lower in ALSO_FORENAMES:
        return "M"
    if lower in FORENAMES or lower.partition("-")[0] in FORENAMES:
        return "F"
    if lower in places.PLACES or lower.endswith(places.PLACE_ENDINGS):
        return "L"
    if lower in places.HEADS:
        return "H"
    if tag in FUNCTION_TAGS or lower in _NEVER_NAMES:
        return "K"
    if group or (all(map(_is_ordinary, lower.split("-"))) if "-" in lower else _is_ordinary(lower)):
        return "C"
    if parts_of_speech().get(text) == "JJ" or lower in people.PEOPLES:
        return "C"
    return "A" if text.isupper() else "N"


def _is_ordinary(lower: str) -> bool:
    return is_common_word(lower) or (lower.endswith("s") and is_common_word(lower[:-1]))
