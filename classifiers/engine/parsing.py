"""Find each text's names and pronouns, mark them for the patterns, and run the rules."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import attrgetter, itemgetter

import numpy as np

from classifiers.codes import FEMININE, MASCULINE
from classifiers.contract import MAN, WOMAN
from classifiers.engine.batch import Batch, Text
from classifiers.engine.gender import GenderLinker, is_titled_woman
from classifiers.engine.language import Language
from classifiers.engine.names import Name, find_names
from classifiers.engine.pronouns import find_pronouns
from classifiers.engine.rules import Match, find_matches

_NO_WORDS = np.zeros(0, dtype=int)
_PARTS: dict[str, Callable[[Name], list[int]]] = {
    "name_word": lambda name: name.given + name.surname,
    "name_title": lambda name: name.titles,
    "last_title": lambda name: name.titles[-1:],
    "given_name": lambda name: name.given,
    "first_given_name": lambda name: name.given[:1],
    "main_name": lambda name: (name.surname or name.given)[-1:],
}


@dataclass(slots=True)
class Parse:
    text: Text
    names: list[Name]
    # The position and the gender code of each pronoun.
    pronouns: list[tuple[int, str]]
    matches: list[Match]

    def partial_name_at(self, words: range) -> Name | None:
        """The name that these words are, if it is partial."""
        number = bisect_left(self.names, words.start, key=attrgetter("first"))
        name = self.names[number] if number < len(self.names) else None
        is_whole = name and (name.first, name.stop) == (words.start, words.stop)
        return name if is_whole and name and name.is_partial else None


def parse(
    language: Language, batch: Batch, tagged: np.ndarray = _NO_WORDS, near: np.ndarray = _NO_WORDS
) -> list[Parse]:
    """A tagger took the words at `tagged` for parts of names, and those at `near` nearly so."""
    all_names = find_names(language, batch, tagged)

    def mark_names(label: str, applies: Callable[[Name], object]) -> None:
        batch.mark_ranges([(name.first, name.stop) for name in all_names if applies(name)], label)

    mark_names("name", bool)
    mark_names("partial_name", attrgetter("is_partial"))
    mark_names("titled_name", attrgetter("titles"))
    mark_names("inverted_name", lambda name: name.order == "inverted")
    mark_names("peer_name", lambda name: name.order == "peer")
    for mark, positions in _PARTS.items():
        batch.mark([at for name in all_names for at in positions(name)], mark)

    names = batch.by_text(all_names, attrgetter("first"))
    pronouns = batch.by_text(find_pronouns(language, batch, names).items(), itemgetter(0))
    linker, generic = GenderLinker(language, batch), language.find("generic_pronoun", batch)
    husbands = language.find("husbands_name_form", batch)
    in_full: set[int] = set()
    possible_names = []
    for text, own_names, own_pronouns, own_near in zip(
        batch.texts, names, pronouns, batch.by_text(near.tolist(), int), strict=True
    ):
        if own_names:
            linker.assign_codes(text, own_names, [p for p in own_pronouns if p[0] not in generic])
            for name in own_names:
                name.is_husbands = name.first in husbands
            in_full.update(_given_in_full(batch, own_names))
        if own_near:
            named = {batch.words[at].lower for n in own_names for at in n.given + n.surname}
            possible_names += [at for at in own_near if batch.words[at].lower not in named]
    mark_names("feminine_name", lambda name: name.code == FEMININE)
    mark_names("masculine_name", lambda name: name.code == MASCULINE)
    mark_names("name_given_in_full", lambda name: name.first in in_full)
    batch.mark(possible_names, "possible_name")

    matches = batch.by_text(find_matches(batch, language.kinds.values()), attrgetter("head.start"))
    return list(map(Parse, batch.texts, names, pronouns, matches))


def _given_in_full(batch: Batch, names: list[Name]) -> Iterator[int]:
    """The start of each partial name whose owner the text also names in full."""
    if not (partial := [name for name in names if name.is_partial]):
        return
    known: set[tuple[str, bool]] = set()
    for name in (name for name in names if not name.is_partial):
        words = [batch.words[at].lower for at in name.given + name.surname]
        if not name.is_husbands:
            known.update((word, is_titled_woman(name)) for word in words)
        if name.code == FEMININE and not name.titles:
            known.add((words[-1], True))
    for name in partial:
        for at in _PARTS["main_name"](name):
            if (batch.words[at].lower, is_titled_woman(name)) in known:
                yield name.first


def name_key(batch: Batch, name: Name) -> str:
    """The surname and what the text says of gender, as "John Gow" does not say who "Mrs Gow" is."""
    is_woman = name.code == FEMININE
    has_only_initials = name.given and all(batch.words[at].shape == "initials" for at in name.given)
    if not name.surname or name.is_husbands or (is_woman and has_only_initials):
        return ""
    is_man = name.code == MASCULINE and name.is_partial and bool(name.titles)
    return batch.words[name.surname[-1]].lower + WOMAN * is_woman + MAN * is_man
