"""The grammar of personal names: from the words that a tagger marked to whole names."""

from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from classifiers.codes import UNKNOWN
from classifiers.engine.batch import Batch
from classifiers.engine.language import Language

_TITLES = frozenset(("sure_title", "other_title"))
_PARTS = frozenset(("tagged_forename", "tagged_word", "forename", "proper_noun", "initials"))
_TAGGABLE = frozenset(("proper_noun", "capitalised", "place", "body_word", "capitals"))
# Classes of words that look like one thing, and the shape that they take instead.
_CORRECTIONS = {
    "initials_like_a_title": "initials",
    "saint_in_a_surname": "particle",
    "surname_after_saint": "tagged_word",
}


@dataclass(slots=True)
class Name:
    first: int
    stop: int
    # Positions of words. A lone word counts as a surname.
    titles: list[int]
    given: list[int]
    surname: list[int]
    # "direct", "inverted" (Surname, Forename) or "peer" (Duke of Argyll).
    order: str
    code: str = UNKNOWN
    evidence: list[int] = field(default_factory=list)
    # A woman named by her husband's name.
    is_husbands: bool = False

    @property
    def is_partial(self) -> bool:
        return not (self.given and self.surname)


def find_names(language: Language, batch: Batch, tagged: np.ndarray) -> list[Name]:
    """Complete the tagged words to names, and add those that their form alone makes certain."""
    view = _reshaped(language, batch, tagged)
    inverted, peers = (language.find(name, view) for name in ("inverted_order", "peer_form"))
    forms = language.find("name_form", view).items()
    view.mark_ranges(_without_overlaps(forms), "candidate")
    return [
        _parts(view, first, stop, "inverted" if first in inverted else "direct")
        if first not in peers
        else _parts(view, first, stop, "peer")
        for first, stop in language.find("personal_name", view).items()
    ]


def _reshaped(language: Language, batch: Batch, tagged: np.ndarray) -> Batch:
    """A copy in which the words of names have the shapes of names."""
    by_context = [
        position
        for first, stop in language.find("name_by_context", batch).items()
        for position in range(first, stop)
        if not batch.words[position].group
    ]
    tagged = np.setdiff1d(tagged, list(language.find("first_word_of_a_sentence", batch)))
    tagged = np.r_[tagged, by_context, list(language.find("name_by_markup", batch))].astype(int)
    view = batch.copy()
    view.mark(tagged[batch.has(frozenset(["forename"]), tagged)], "tagged_forename")
    view.mark(tagged[batch.has(_TAGGABLE, tagged)], "tagged_word")
    for name, shape in _CORRECTIONS.items():
        view.mark(list(language.find(name, batch)), shape)
    view.mark(list(language.find("name_by_position", view)), "tagged_word")
    return view


def _without_overlaps(ranges: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    kept: list[tuple[int, int]] = []
    for first, stop in ranges:
        if not kept or first >= kept[-1][1]:
            kept.append((first, stop))
    return kept


def _parts(view: Batch, first: int, stop: int, order: str) -> Name:
    titles, parts, unknown, commas = [], [], [], []
    for at in range(first, stop):
        classes = view.classes_at(at)
        if not _PARTS.isdisjoint(classes):
            parts.append(at)
        elif not _TITLES.isdisjoint(classes):
            titles.append(at)
        elif "unknown_mark" in classes:
            unknown.append(at)
        elif not classes.isdisjoint(("comma", "open_bracket")):
            commas.append(at)
    if order == "peer":
        return Name(first, stop, titles, [], [], order)
    if order == "inverted":
        count = bisect(parts, commas[0])
        given, surname = parts[count:], parts[:count]
    elif view.words[stop - 1].shape == "numeral" and len(parts + unknown) == 1:
        given, surname = parts, [stop - 1]
    elif unknown and unknown[-1] > parts[-1]:
        # The surname is the part that is marked as not known.
        given, surname = parts, []
    else:
        given, surname = parts[:-1], parts[-1:]
    return Name(first, stop, titles, given, surname, order)
