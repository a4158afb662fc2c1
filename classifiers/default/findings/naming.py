"""People who are named, but not in full or not by their own name."""

from collections.abc import Iterator, Sequence

from classifiers.codes import FEMININE
from classifiers.default.findings.finding import Finding
from classifiers.default.lexicon.forenames import HUSBANDS_FORENAMES
from classifiers.default.names import Name
from classifiers.default.text import Text
from classifiers.dictionary import word_set

_WIVES_TITLES = word_set("mrs mme madame frau señora senora signora lady")
_FORENAME_TITLES = word_set("sir dame uncle aunt brother sister")
_PERSONAL_LINKS = word_set("from to by with between")


def incomplete_names(text: Text, names: list[Name], strength: Sequence[float]) -> Iterator[Finding]:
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
    for name in names:
        if name.titles and _is_husbands_name(text, name):
            own_name_follows = text.letters[name.stop : name.stop + 2] in ("(F", "(N")
            form = "husbands-name-explained" if own_name_follows else "husbands-name"
            yield Finding(form, name.first, name.stop)
        elif name.order == "peer":
            if not any(0 < name.first - other.stop < 5 for other in names[:50]):
                yield Finding("peerage", name.first, name.stop, _context(text, name))
        elif name.is_partial:
            word = (name.surname or name.given)[-1]
            if (text[word].lower, _is_styled_woman(name)) in in_full:
                yield Finding("named-in-full", name.first, name.stop)
            elif finding := _partial(text, name, word, strength[word]):
                yield finding


def _is_styled_woman(name: Name) -> bool:
    return name.code == FEMININE and bool(name.titles)


def _is_husbands_name(text: Text, name: Name) -> bool:
    if name.is_partial or not any(text[i].lower in _WIVES_TITLES for i in name.titles):
        return False
    shares_it = text[name.first - 1].letter == "&" and text[name.first - 2].letter in "Tt"
    return shares_it or text[name.given[0]].lower in HUSBANDS_FORENAMES


def _partial(text: Text, name: Name, word: int, strength: float) -> Finding | None:
    traits = _context(text, name)
    sureness = f"strength {min(max(round(strength / 1.5), -1), 4)}"
    if "Q" in text.letters[name.first : name.stop]:
        return Finding("name-not-known", name.first, name.stop)
    if name.titles:
        title = text[name.titles[-1]]
        if title.group == "rank" and text[word].letter == "F":
            return Finding("regnal-name", name.first, name.stop, traits)
        is_forename = title.lower in _FORENAME_TITLES and name.order == "direct"
        form = "title-and-forename" if is_forename else "title-and-surname"
        if title.letter == "t" and title.lower != "professor":
            form = form if is_forename else "rank-and-surname"
        return Finding(form, name.first, name.stop, (f"title {title.lower}", sureness))
    if not _is_used_of_a_person(text, name):
        return None
    kind_of_word = f"word {text[word].letter}"
    return Finding("lone-name", name.first, name.stop, (*traits, sureness, kind_of_word))


def _is_used_of_a_person(text: Text, name: Name) -> bool:
    """A heading in a box list may be a place, a firm or a topic. A sentence shows more."""
    before, after = text[name.first - 1], text[name.stop]
    if before.letter in "CLHAtK" and before.lower not in _PERSONAL_LINKS and before.tag != "IN":
        return False
    if after.letter in "CLHA":
        return False
    return (
        after.letter == "s"
        or before.lower in _PERSONAL_LINKS
        or after.lower in ("to", "et")
        or after.tag in ("VBD", "VBZ")
        or text.letters.count("w", max(0, name.first - 8), name.stop + 8) >= 3
    )


def _context(text: Text, name: Name) -> tuple[str, ...]:
    before, after = text[name.first - 1], text[name.stop]
    return (
        f"before {before.lower if before.letter in 'wo&K' else before.letter}",
        f"after {after.lower if after.letter in 'wo&K' else after.letter}",
        f"tag before {before.tag[:2] if before.letter == 'w' else before.letter}",
        f"tag after {after.tag if after.letter == 'w' else after.letter}",
    )
