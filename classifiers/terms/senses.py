"""Judge words by their context, with the rule engine and its grammar of names."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

import numpy as np

from classifiers.contract import Description
from classifiers.embedded_html import Rendered
from classifiers.engine.names import find_names
from classifiers.engine.patterns import Pattern
from classifiers.terms.vocabulary import Entry, vocabulary

NAME, TITLE, QUOTATION = "name", "title", "quotation"
# The classes of terms/context.toml that show a setting. The last that matches applies.
_SETTINGS = {"term_in_name": NAME, "term_in_title": TITLE}
# The engine's words do not show whether a straight mark opens or closes.
_QUOTED = re.compile(
    r"""(?<!\w)["“„«](?=\S)[^"“”\n]{1,400}["”“»]|(?<!\w)['‘]\w[^\n]{0,120}?['’](?!\w)"""
)
_NOTHING_TAGGED = np.zeros(0, dtype=int)


class Sense(Enum):
    HARMFUL = auto()
    MILD = auto()
    # Nothing shows which sense it has.
    DOUBTFUL = auto()
    OTHER = auto()


class Place(NamedTuple):
    # Which of the descriptions it is in.
    number: int
    start: int
    end: int
    entry: Entry | None = None


class Reading(NamedTuple):
    sense: Sense
    setting: str
    is_in_personal_name: bool


def read_in_context(descriptions: Sequence[Description], places: Sequence[Place]) -> list[Reading]:
    """Where several places start at one word, the patterns see the last."""
    if not places:
        return []
    language = vocabulary()
    batch = language.tokenize(descriptions)
    names = find_names(language, batch, _NOTHING_TAGGED)
    batch.mark_ranges([(name.first, name.stop) for name in names], "name")
    ranges = []
    for place in places:
        text = batch.texts[place.number]
        starts = batch.tokens.starts[text.first : text.stop]
        first = max(int(starts.searchsorted(place.start, "right")) - 1, 0)
        ranges.append((text.first + first, text.first + int(starts.searchsorted(place.end))))
    batch.mark_ranges(ranges, "term")
    firsts = np.array([first for first, _ in ranges])

    def matching(pattern: Pattern, among: Sequence[int]) -> list[int]:
        return np.compress(pattern.ends(batch, firsts.take(among)) > 0, among).tolist()

    everywhere = range(len(places))
    senses, settings = [Sense.HARMFUL] * len(places), _in_quotation_marks(descriptions, places)
    by_entry = defaultdict(list)
    for index, place in enumerate(places):
        if place.entry:
            by_entry[place.entry].append(index)
    for entry, own in by_entry.items():
        doubtful = set(own).difference(matching(entry.when, own)) if entry.when else ()
        mild, other = matching(entry.low_when, own), matching(entry.unless, own)
        for sense, found in ((Sense.MILD, mild), (Sense.DOUBTFUL, doubtful), (Sense.OTHER, other)):
            for index in found:
                senses[index] = sense
    for name, setting in _SETTINGS.items():
        for index in matching(language.patterns[name], everywhere):
            settings[index] = setting
    for index in matching(language.patterns["term_in_capitalised_name"], everywhere):
        number, start, end, _ = places[index]
        # Text that is all in capitals shows no names.
        if not descriptions[number].text[start:end].isupper():
            settings[index] = settings[index] or NAME
    personal = set(matching(language.patterns["term_in_personal_name"], everywhere))
    return [Reading(senses[at], settings[at], at in personal) for at in everywhere]


def _in_quotation_marks(descriptions: Sequence[Description], places: Sequence[Place]) -> list[str]:
    @cache
    def marks(number: int) -> list[int]:
        return [at for found in _QUOTED.finditer(descriptions[number].text) for at in found.span()]

    settings = []
    for number, start, end, _ in places:
        text, count = descriptions[number].text, bisect(marks(number), start)
        if count % 2 == 0:
            settings.append("")
        else:
            opening, closing = marks(number)[count - 1 : count + 1]
            is_title = text[opening + 1].isupper() and text[start].isupper()
            settings.append(
                TITLE if is_title and closing - opening > end - start + 4 else QUOTATION
            )
    return settings


def settings_of(
    descriptions: Sequence[Description], places: Sequence[Sequence[Sequence[int]]]
) -> list[list[str]]:
    """For each start and end in each text: "name", "title", "quotation", or "" for plain prose."""
    rendered = list(map(Rendered, descriptions))
    moved = [
        Place(number, rendered[number].offset_of(start), rendered[number].offset_of(end))
        for number, own in enumerate(places)
        for start, end in own
    ]
    readings = read_in_context([one.description for one in rendered], moved)
    settings = (NAME if one.is_in_personal_name else one.setting for one in readings)
    return [[next(settings) for _ in own] for own in places]
