"""A stretch of words that has the form of a known kind of bias."""

from dataclasses import dataclass


@dataclass(slots=True)
class Finding:
    # A key of reasons.FORMS, which gives its kind, its codes and its reasons.
    form: str
    first: int
    stop: int
    # What the SVMs may weigh about it besides its form.
    traits: tuple[str, ...] = ()
    suggestion: str = ""


def in_case_of(word: str, replacement: str) -> str:
    """The replacement, with the capitals that the word has."""
    if word.isupper():
        return replacement.upper()
    return replacement[:1].upper() + replacement[1:] if word[0].isupper() else replacement
