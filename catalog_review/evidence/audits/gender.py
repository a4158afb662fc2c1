"""Read gender from pronouns and titles, never from a forename or a job."""

import re
from collections import Counter

from classifiers.codes import FEMININE, MASCULINE
from classifiers.languages import ENGLISH

WOMEN, MEN = "women", "men"


def _genders(group: str) -> dict[str, str]:
    by_code = {FEMININE: WOMEN, MASCULINE: MEN}
    return {w: by_code[code] for code in by_code for w in ENGLISH.words(group, gender=code)}


_PRONOUNS = _genders("pronoun")
_TITLES = {
    title.capitalize(): gender
    for title, gender in _genders("address").items()
    if title not in ENGLISH.words("unsure_address")
}
_PRONOUN = re.compile(
    rf"\b({'|'.join(_PRONOUNS)})\b(?! {ENGLISH.any_of('after_no_pronoun')})", re.IGNORECASE
)
_TITLE = re.compile(
    "".join(rf"(?<!\b{word}.)" for word in ENGLISH.words("before_no_title"))
    + rf"\b({'|'.join(_TITLES)})\.? (?=[A-Z]|{ENGLISH.any_of('conjunction')} )"
)
_SPELLINGS = {
    **dict.fromkeys(ENGLISH.words("women_label"), WOMEN),
    **dict.fromkeys(ENGLISH.words("men_label"), MEN),
}
CLEAR_MAJORITY = 0.8


def _pronouns(text: str) -> Counter[str]:
    return Counter(_PRONOUNS.get(word.lower(), "") for word in _PRONOUN.findall(text))


def stated_gender(text: str) -> str:
    """The one gender that a description's pronouns and titles give, or "" for none or both."""
    stated = {*_pronouns(text), *(_TITLES[title] for title in _TITLE.findall(text))}
    return stated.pop() if len(stated) == 1 else ""


def subject_gender(biography: str) -> str:
    """The gender of a clear majority of a biography's pronouns, or "" if there is none."""
    counts = _pronouns(biography)
    return next((g for g, n in counts.items() if n >= CLEAR_MAJORITY * counts.total()), "")


def named_gender(name: str) -> str:
    """WOMEN or MEN for the usual lower-case ways of writing them, otherwise ""."""
    return _SPELLINGS.get(name, "")
