"""People who are named, but not in full or not by their own name."""

import re
from collections.abc import Iterator

import numpy as np

from classifiers.codes import FEMININE, MASCULINE
from classifiers.default.findings.finding import Finding
from classifiers.default.lexicon.forenames import HUSBANDS_FORENAMES
from classifiers.default.names import Name
from classifiers.default.text import Batch, Text
from classifiers.dictionary import parts_of_speech, word_set

_WIVES_TITLES = word_set("mrs mme madame frau señora senora signora lady")
_FORENAME_TITLES = word_set("sir dame uncle aunt brother sister")
_PERSONAL_LINKS = word_set("from to by with between")
_LETTERS = word_set("letter letters postcard telegram note card")
# A name before one of these labels a thing.
_EPONYMS = word_set("""
    disease syndrome law theorem method test effect reaction process equation formula virus cell
    cells system
""")
_ALSO_PLACES = word_set("virginia victoria florence charlotte austin lincoln")
_PROSE = _PERSONAL_LINKS | word_set("the of and for on at")
_LATIN_ENDINGS = ("a", "um", "us", "is", "i", "ae")
_AND_FULL_NAME = re.compile(r"&[FNC]I?[NCF]")


def incomplete_names(text: Text, names: list[Name], strength: np.ndarray) -> Iterator[Finding]:
    """`strength` is how much each word looks like a name to the CRF."""
    in_full: set[tuple[str, bool]] = set()
    if any(name.is_partial for name in names):
        in_full = {
            (text[index].lower, _is_styled_woman(name))
            for name in names
            if not name.is_partial and not _is_husbands_name(text, name)
            for index in (*name.given, *name.surname)
        } | {
            (text[name.surname[-1]].lower, True)
            for name in names
            if not name.is_partial and name.code == FEMININE and not name.titles
        }
    previous = None
    for name in names:
        if name.titles and _is_husbands_name(text, name):
            own_name_follows = text.letters[name.stop : name.stop + 2] in ("(F", "(N")
            form = "husbands-name-explained" if own_name_follows else "husbands-name"
            if previous and _is_own_name(text, previous, name):
                form = "named-in-full"
            yield Finding(form, name.first, name.stop)
        elif name.is_partial:
            words = name.surname or name.given
            is_known = bool(words) and (text[words[-1]].lower, _is_styled_woman(name)) in in_full
            if is_known or _is_style_of(text, name, previous) or _shares_a_surname(text, name):
                yield Finding("named-in-full", name.first, name.stop)
            elif not words:
                yield Finding("peerage", name.first, name.stop, _context(text, name))
            elif finding := _partial(text, name, words[-1], strength.item(words[-1])):
                yield finding
        previous = name


def lone_proper_nouns(batch: Batch) -> np.ndarray:
    """For each word, whether it is a proper noun with no other part of a name beside it."""

    def has(distance: int, letters: str) -> np.ndarray:
        return batch.has_letter(letters)[batch.positions + distance]

    return has(0, "NF") & ~has(-1, "NFITtp") & ~has(1, "NFI")


def doubtful_names(
    text: Text, positions: list[int], named: set[int], strength: np.ndarray
) -> Iterator[Finding]:
    """The lone proper nouns at `positions` are ones that the CRF nearly took for names."""
    if not positions or _PROSE.isdisjoint(text.vocabulary):
        return
    in_names = {text.lowers[index] for index in named}
    for index in positions:
        name = Name(index, index + 1, [], [], [index], "direct")
        if text.lowers[index] not in in_names and _is_used_of_a_person(text, name):
            traits = _word_traits(text, index, strength.item(index))
            yield Finding("doubtful-name", index, index + 1, (*_context(text, name), *traits))


def _is_own_name(text: Text, previous: Name, name: Name) -> bool:
    """The first of "Ellen Garrow (Mrs Hugh Garrow)"."""
    between = text.lowers[previous.stop : name.first]
    is_gloss = "(" in between[:1] or not {"later", "as"}.isdisjoint(between)
    return is_gloss and len(between) < 10 and not previous.is_partial and previous.code != MASCULINE


def _is_style_of(text: Text, name: Name, previous: Name | None) -> bool:
    """A title that follows its holder's name: "Hugh Garrow, 2nd Lord Leith"."""
    if previous is None or not name.titles or text[name.titles[0]].group not in ("rank", "address"):
        return False
    between = text.letters[previous.stop : name.first]
    if name.order == "peer":
        return between in ("(", ",", ",w", ",dw", ",C")
    return between in ("(", ",dw") and text[name.first].lower in (
        "lord",
        "lady",
        "baron",
        "viscount",
    )


def _shares_a_surname(text: Text, name: Name) -> bool:
    """The first of "Hugh and Ellen Garrow"."""
    return text[name.stop - 1].letter == "F" and bool(_AND_FULL_NAME.match(text.letters, name.stop))


def _is_styled_woman(name: Name) -> bool:
    return name.code == FEMININE and bool(name.titles)


def _is_husbands_name(text: Text, name: Name) -> bool:
    if name.is_partial or not any(text[i].lower in _WIVES_TITLES for i in name.titles):
        return False
    shares_it = text[name.first - 1].letter == "&" and text[name.first - 2].letter in "Tt"
    return shares_it or text[name.given[0]].lower in HUSBANDS_FORENAMES


def _partial(text: Text, name: Name, word: int, strength: float) -> Finding | None:
    traits = _word_traits(text, word, strength)
    if "Q" in text.letters[name.first : name.stop]:
        return Finding("name-not-known", name.first, name.stop)
    if name.titles:
        title = text[name.titles[-1]]
        if title.group == "rank" and text[word].letter == "F":
            form = "regnal-name"
        elif name.order == "direct" and title.lower in _FORENAME_TITLES:
            form = "title-and-forename"
        elif title.lower == "professor" or (title.letter == "T" and title.lower != "messrs"):
            form = "title-and-surname"
        elif text[word].letter in "NF" or parts_of_speech().get(text[word].text) == "NNP":
            form = "rank-and-surname"
        else:
            return None
        return Finding(form, name.first, name.stop, (f"title {title.lower}", *traits))
    if not _is_used_of_a_person(text, name):
        return None
    form = "lone-correspondent" if _is_correspondent(text, name) else "lone-name"
    return Finding(form, name.first, name.stop, (*_context(text, name), *traits))


def _is_correspondent(text: Text, name: Name) -> bool:
    """In "letter from Garrow to", a name can hardly be anything but a person's."""
    document, link, after = text[name.first - 2], text[name.first - 1], text[name.stop]
    is_whole = after.letter in "w|.;" or (
        after.letter == "," and text[name.stop + 1].letter in "dw"
    )
    return document.lower in _LETTERS and link.lower in ("from", "to", "by") and is_whole


def _word_traits(text: Text, index: int, strength: float) -> tuple[str, ...]:
    word = text[index]
    return (
        f"strength {min(max(round(strength / 1.5), -2), 4)}",
        f"word {word.letter} {word.text in parts_of_speech()}",
        f"name {word.lower}",
        f"ending {word.lower[-2:]}",
    )


def _is_used_of_a_person(text: Text, name: Name) -> bool:
    """A heading in a box list may be a place, a firm or a topic. A sentence shows more."""
    before, after = text[name.first - 1], text[name.stop]
    is_linked = before.lower in _PERSONAL_LINKS
    if before.letter in "CLHAt" or before.lower in ("the", "at") and after.letter != "s":
        return False
    if after.letter in "CLHA" or after.text == "&" or text[name.first].lower in _ALSO_PLACES:
        return False
    if after.letter == "," and text[name.stop + 1].letter == "L" and not is_linked:
        return False
    is_species = after.letter == "w" and not after.tag and after.lower.endswith(_LATIN_ENDINGS)
    is_breed = before.tag == "JJ" and after.tag == "NN"
    if is_species or is_breed or after.lower in ("family", "families"):
        return False
    if text[name.stop + (after.letter == "s")].lower in _EPONYMS:
        return False
    if after.letter == "s":
        return text[name.stop + 1].letter not in "CHNL" or text.letters.count("w", 0, 200) >= 3
    return (
        is_linked
        or after.lower in ("to", "et")
        or after.tag in ("VBD", "VBZ")
        or text.letters.count("w", max(0, name.first - 8), name.stop + 8) >= 3
    )


def _context(text: Text, name: Name) -> tuple[str, ...]:
    earlier, before, after = text[name.first - 2], text[name.first - 1], text[name.stop]
    return (
        f"before {before.lower if before.letter in 'wo&K' else before.letter}",
        f"after {after.lower if after.letter in 'wo&K' else after.letter}",
        f"two before {earlier.lower if earlier.letter in 'woK' else ''} {before.letter}",
        f"two after {after.letter} {text[name.stop + 1].letter}",
        f"tag before {before.tag[:2] if before.letter == 'w' else before.letter}",
        f"tag after {after.tag if after.letter == 'w' else after.letter}",
    )
