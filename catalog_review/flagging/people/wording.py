"""Put a person's name beside the words that mention them."""

import re

from django.db import models

from catalog_review.catalog.words import words_of
from catalog_review.flagging.people.names import ALL_TITLES
from classifiers.languages import ENGLISH

_PAIRED = re.compile(rf"(\w+)\.?\s+{ENGLISH.any_of('conjunction')}\s+$")
_POSSESSIVE = re.compile(r"['’]s?(?!\w)")


class Style(models.TextChoices):
    NAME_FIRST = "name-first"
    WORDING_FIRST = "wording-first"


def has_name(text: str, start: int, end: int, name: str) -> bool:
    """Whether the name is in text[start:end] or next to it."""
    reach, words = len(name) + 6, words_of(name)
    before, after = text[max(0, start - reach) : start], text[end : end + reach]
    around = " ".join(words_of(before + text[start:end] + after))
    if set(words) <= set(words_of(text[start:end])) or f" {' '.join(words)} " in f" {around} ":
        return True
    # "Orde, Edith (Mrs John)" and "Mrs John (Edith) Orde"
    is_in_aside = before.endswith("(") and words[0] in words_of(before)
    return is_in_aside or (after.startswith((" (", " [")) and words[:1] == words_of(after)[:1])


def with_name(text: str, place: tuple[int, int], name: str, style: str) -> str:
    start, end = place
    possessive = found[0] if (found := _POSSESSIVE.match(text, end)) else ""
    style = Style.WORDING_FIRST if len(possessive) == 1 else style
    new = in_place_of(text, place, name, style, possessive)
    return text[:start] + new + text[end + len(possessive) :]


def in_place_of(
    text: str, place: tuple[int, int], name: str, style: str, possessive: str = ""
) -> str:
    """The words at this place, with the name added."""
    before, old = text[: place[0]], text[slice(*place)]
    if style == Style.WORDING_FIRST or _must_lead(old, before):
        return f"{old}{possessive} [{name}]"
    if f" {old} ".casefold() in f" {name} ".casefold():
        return name + possessive
    return f"{name}{possessive} ({old})"


def _must_lead(old: str, before: str) -> bool:
    """As in "Mr and Mrs John Reid", the index entry "Reid, Mrs", and a quotation."""
    paired = _PAIRED.search(before[-30:])
    is_paired = bool(paired and paired[1].lower() in ALL_TITLES)
    is_quoted = before.count('"') % 2 == 1 or before.rfind("“") > before.rfind("”")
    return "," in old or is_paired or is_quoted
