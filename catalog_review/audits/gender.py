"""The gender that a text states. A forename or a job states none."""

import re
from collections import Counter

WOMEN, MEN = "women", "men"

_PRONOUNS = {
    **dict.fromkeys(["she", "her", "hers", "herself"], WOMEN),
    **dict.fromkeys(["he", "him", "his", "himself"], MEN),
}
_TITLES = {
    **dict.fromkeys(["Mrs", "Miss", "Lady", "Dame", "Madame", "Mme", "Mlle"], WOMEN),
    **dict.fromkeys(["Mr", "Sir", "Lord", "Monsieur"], MEN),
}
# "Ms" is left out because catalogues also write it for "manuscript", and "Her Majesty's
# Stationery Office" says nothing of the people whom a record is about.
_PRONOUN = re.compile(rf"\b({'|'.join(_PRONOUNS)})\b(?! Majesty)", re.IGNORECASE)
_TITLE = re.compile(rf"(?<!Notre.)(?<!Our )\b({'|'.join(_TITLES)})\.? (?=[A-Z]|and |& )")
_SPELLINGS = {
    **dict.fromkeys(["women", "woman", "female", "feminine", "f", "w"], WOMEN),
    **dict.fromkeys(["men", "man", "male", "masculine", "m"], MEN),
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
