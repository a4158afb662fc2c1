"""Each place where a bulk revision would replace words, and whether it is safe to."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db.models import prefetch_related_objects
from django.utils.html import format_html
from django.utils.safestring import SafeString

from catalog_review.catalog.models import Field
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.core.text.excerpts import excerpt
from catalog_review.core.text.markup import carried
from catalog_review.core.text.markup import places_in as marked_places
from catalog_review.flagging.analysis.flags import KINDS_OFFERED_A_NAME
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.review.grouping import Group
from catalog_review.flagging.review.rewording import places_in
from classifiers.contract import Description
from classifiers.languages import ENGLISH
from classifiers.terms import settings_of
from classifiers.terms.fitting import fitted
from classifiers.terms.listed import HEADING_FIELDS

_REACH = 90
_ARTICLE = re.compile(r"an?\s+(?=\S)", re.IGNORECASE)
_DETERMINER = re.compile(r"(?i:an?|the|one|his|her|their)\s|[A-Z]\w+ [A-Z]")
_LONGEST_QUOTATION = 1500
_QUOTATION = re.compile(
    r"""(?<!\w)(?:["“„](?=\S)[^"“”]+["”“]|«[^«»]+»|['‘](?=[^\s\d])(?:[^'‘’]|['’](?=\w))++['’])"""
)
_WORD_BEFORE = re.compile(r"\b(?P<word>\w+)(?P<joined>(?: (?:of|for|in|on|and|the))*)[ -]\Z")
_WORD_AFTER = re.compile(r"(?:['’]s?)?(?: (?:of|for|and|the))*[ -](\w+)")


@dataclass(frozen=True)
class Occurrence:
    text: str
    # Where the flagged words start, which identifies the occurrence in its text.
    at: int
    # What is replaced. It may take in a neighbour, as when "a" becomes "an".
    start: int
    end: int
    wording: str
    # "name", "title", "quotation", or "" for plain prose.
    setting: str
    fits: bool
    # Why it starts unticked.
    caution: str

    def html(self) -> SafeString:
        around = excerpt(self.text, (self.start, self.end), _REACH)
        return format_html(
            "{}<del>{}</del> <ins>{}</ins>{}",
            around.before,
            around.marked,
            self.wording,
            around.after,
        )


def places_of_phrase(
    field: Field, flags: Sequence[Flag], fingerprint: str
) -> list[tuple[int, int]]:
    """In order, and none inside another."""
    same = [flag for flag in flags if flag.fingerprint == fingerprint]
    places: list[tuple[int, int]] = []
    for start, end in sorted(place for flag in same for place in places_in(field.current, flag)):
        if not places or start >= places[-1][1]:
            places.append((start, end))
    return places


def occurrences_in(
    groups: Sequence[Group], fingerprint: str, wording: str
) -> list[list[Occurrence]]:
    """For each group's text, the occurrences that the wording would change."""
    fields = [group.fields[0] for group in groups]
    places = [places_of_phrase(g.fields[0], g.flags_of_first, fingerprint) for g in groups]
    prefetch_related_objects([field for field in fields if field.markup], "imported")
    descriptions = list(map(_description, fields))
    found = []
    for group, own, settings in zip(groups, places, settings_of(descriptions, places), strict=True):
        text = group.fields[0].current.text
        flags = (flag for flag in group.flags if flag.fingerprint == fingerprint)
        asks_for_name = any(flag.kind in KINDS_OFFERED_A_NAME for flag in flags)
        occurrences = [
            _occurrence(group, place, wording, setting, asks_for_name)
            for place, setting in zip(own, settings, strict=True)
        ]
        found.append([one for one in occurrences if text[one.start : one.end] != one.wording])
    return found


def _description(field: Field) -> Description:
    text, imported = field.current.text, field.imported if field.markup else None
    markup = carried(field.markup, imported.text, text) if imported else ""
    return Description(text, ELEMENTS[field.element], markup=tuple(marked_places(markup)))


def _is_quoted(text: str, start: int, end: int) -> bool:
    """Wider than the matcher's test, since a needless untick costs less than a hidden flag."""
    near = _QUOTATION.finditer(text, max(start - _LONGEST_QUOTATION, 0), end + _LONGEST_QUOTATION)
    return any(found.start() < start and end < found.end() for found in near)


def _is_among_capitals(text: str, start: int, end: int) -> bool:
    """As in "the Study of Negro Life". A sentence's first capital shows nothing."""
    if not text[start:end].split()[-1].istitle():
        return False
    before = _WORD_BEFORE.search(text, max(start - _REACH, 0), start)
    after = _WORD_AFTER.match(text, end)
    if after and after[1].istitle():
        return True
    if not (before and before["word"].istitle()):
        return False
    opens_sentence = text[: before.start()].rstrip(" ")[-1:] in ".!?\n"
    return not (
        opens_sentence and (before["joined"] or ENGLISH.is_common_word(before["word"].lower()))
    )


def _occurrence(
    group: Group, place: tuple[int, int], wording: str, setting: str, asks_for_name: bool
) -> Occurrence:
    """A flag that asks for a fuller name is meant to change a name."""
    text, at = group.fields[0].current.text, place[0]
    if not setting or (asks_for_name and setting == "name"):
        setting = "quotation" if _is_quoted(text, *place) else ""
    # A flag may take in its article, which the new words then need as well.
    if (article := _ARTICLE.match(text, *place)) and not _DETERMINER.match(wording):
        place = article.end(), place[1]
    fit = fitted(text, *place, wording)
    if not fit and text[place[0]].isupper() and wording.islower():
        wording = wording[0].upper() + wording[1:]
    if setting:
        caution = f"In a {setting}"
    elif any(ELEMENTS[field.element] in HEADING_FIELDS for field in group.fields):
        caution = "In a heading"
    elif not asks_for_name and _is_among_capitals(text, *place):
        caution = "Perhaps in a name or title"
    else:
        caution = "" if fit else "May not fit the sentence"
    return Occurrence(text, at, *(fit or (*place, wording)), setting, bool(fit), caution)


def revised(text: str, occurrences: Collection[Occurrence]) -> str:
    pieces, done = [], 0
    for one in sorted(occurrences, key=lambda one: one.start):
        if one.start >= done:
            pieces += [text[done : one.start], one.wording]
            done = one.end
    return "".join([*pieces, text[done:]])
