"""Expand the shorthand of glossaries, such as "old maid(s)", into the forms that it means."""

import re
from os.path import commonprefix
from typing import NamedTuple

from rapidfuzz import fuzz

from classifiers.languages import ENGLISH

_MOST_FORMS = 32
_BULLET = re.compile(r"^(?:[-*•–]|\d{1,4}[.)])\s+")
# What each ending replaces. With none of those, it is added: gypsy(ies), zingaro/a, Sklave/in.
_ENDINGS = {
    **dict.fromkeys("s es ed ing n en r ne le te ère x ish ism ness ly".split(), ()),
    "e": ("a", "o"),
    "ies": ("y", "ie"),
    "ves": ("fe", "f"),
    "men": ("man",),
    "ess": ("o",),
    "a": ("o", "e", "um"),
    "i": ("o", "e", "a", "us"),
    "in": ("e",),
    "innen": ("e", "en"),
    "se": ("x", "r"),
    "euse": ("eur", "eux"),
    "rice": ("eur", "ore"),
    "trice": ("teur", "tore"),
    "ve": ("f",),
    "esse": ("e",),
}
_ENDING = "|".join(sorted(_ENDINGS, key=len, reverse=True))
# An ending after a slash, a gender star or a middle dot. "Man/men" is two words.
_MARKED_ENDING = re.compile(
    rf"(?<=\w{{3}})(?:(?: ?/ ?-|, -|·)([^\W\d_]+)|/(?!men\b)((?:{_ENDING})(?:/(?:{_ENDING}))*)"
    r"|[*:_](in|innen|r|n))\b"
)
# The (n) of "scold (n)" is for "noun".
_SPACED_ENDING = re.compile(rf" \((?!n\))(-[^\W\d_]+|{_ENDING})\)")
_BRACKETS = re.compile(r"\(([^()]*)\)")
_PART_OF_SPEECH = re.compile(r"(?:noun|verb|adj(?:ective)?|slang)\b|\w+\.$", re.IGNORECASE)
_NO_LIST = re.compile(r"\d|&|\band\b|\b(?:of|for|in|the)$")
_ALSO = re.compile(r"(?:also(?: spel(?:t|led))?|or|pl|plural|sing|singular|fem|f|var)[.:]*\s+(.+)")


class Notation(NamedTuple):
    forms: list[str]
    # Words in brackets that say which sense is meant, as in "scold (noun)".
    qualifiers: list[str]


def expand(cell: str) -> Notation:
    forms: list[str] = []
    qualifiers: list[str] = []
    for part in _split(_BULLET.sub("", cell).replace("[", "(").replace("]", ")"), r"[;|\n]"):
        part = _MARKED_ENDING.sub(lambda found: f"(-{''.join(found.groups(''))})", part)
        for listed in _split(_SPACED_ENDING.sub(r"(\1)", part), r"\s/|/\s"):
            for phrase in _at_commas(listed):
                for alternative in _at_slashes(phrase):
                    forms += _without_brackets(alternative, qualifiers)
    tidied = (" ".join(form.split()) for form in forms)
    return Notation(list(dict.fromkeys(filter(None, tidied))), list(dict.fromkeys(qualifiers)))


def _split(text: str, separator: str) -> list[str]:
    """At separators that are not in brackets."""
    parts = re.split(rf"(?:{separator})(?![^()]*\))", text)
    return [part.strip() for part in parts if part.strip()]


def _alike(one: str, other: str) -> bool:
    """Whether they look like forms of one term."""
    ones, others = (_BRACKETS.sub("", text).casefold().split() for text in (one, other))
    if len(ones) != len(others):
        return fuzz.ratio("".join(ones), "".join(others)) >= 80
    return all(map(_words_alike, ones, others))


def _words_alike(one: str, other: str) -> bool:
    shared = len(commonprefix([one, other]))
    return shared >= max(3, min(len(one), len(other)) / 2) or fuzz.ratio(one, other) >= 60


def _at_commas(text: str) -> list[str]:
    """Not "Poets, Manx", "deaf, dumb and blind" or "lepers, care of"."""
    if inverted := re.fullmatch(r"([^,]+), (the)", text, re.IGNORECASE):
        return [f"{inverted[2]} {inverted[1]}"]
    if len(either := _split(text, r"\sor\s")) == 2 and _alike(*either):
        return either
    parts = _split(text, r",(?!\d)")
    if not parts or (_NO_LIST.search(parts[-1]) and not _alike(parts[0], parts[-1])):
        return [text]
    listed = all(part[0].islower() or _alike(parts[0], part) for part in parts[1:])
    return parts if listed or len(parts) > 2 else [text]


def _at_slashes(text: str) -> list[str]:
    """In "medicine man/woman" the slash joins two words, and in "old maid/spinster" two terms."""
    parts = _split(text, r"(?<!\d)/|/(?!\d)")
    if len(parts) < 2 or any(" " in part for part in parts[1:-1]):
        return parts
    (*before, first), (last, *after) = parts[0].split(), parts[-1].split()
    words = [first, *parts[1:-1], last]
    if (before and after) or "".join(after).startswith("(") or not _interchangeable(first, last):
        return parts
    return [" ".join([*before, word, *after]) for word in words]


def _interchangeable(one: str, other: str) -> bool:
    both = {one.casefold(), other.casefold()}
    persons = ENGLISH.words("person", "people")
    return _alike(one, other) or (one + other).isupper() or both <= persons


def _without_brackets(text: str, qualifiers: list[str]) -> list[str]:
    done: list[str] = []
    waiting = [text]
    while waiting and len(done) < _MOST_FORMS:
        form = waiting.pop()
        if found := _BRACKETS.search(form):
            before, after = form[: found.start()], form[found.end() :]
            waiting += reversed(_readings(before, found[1].strip(), after, qualifiers))
        else:
            done.append(form)
    return done


def _readings(before: str, inside: str, after: str, qualifiers: list[str]) -> list[str]:
    options = _split(inside, "[/,;]")
    is_label = _PART_OF_SPEECH.match(inside)
    if before[-1:].isalnum() and not is_label and not any(" " in option for option in options):
        # In "gyps(y/ies)" the stem is no form, and in "native(s/ness)" it is.
        bare = [] if len(options) > 1 and options[0] in ("y", "o", "man", "fe") else [before]
        inflected = [
            before + option if after[:1].isalnum() or not bare else _with_ending(before, option)
            for option in options
        ]
        return [form + after for form in bare + inflected]
    if after[:1].isalnum() or (after.lstrip()[:1].isalnum() and not before.strip()):
        return [before + after, *(before + option + after for option in options)]
    if also := _ALSO.fullmatch(inside):
        return [before + after, *_split(also[1], "[/,;]")]
    if options and all(_alike(before, option) for option in options):
        return [before + after, *(option + after for option in options)]
    if after.lstrip()[:1].isalnum() and not is_label:
        return [before + after, *(before + option + after for option in options)]
    qualifiers += filter(None, [inside])
    return [before + after]


def _with_ending(stem: str, ending: str) -> str:
    ending = ending.lstrip("-")
    last = stem.split()[-1]
    if ending not in _ENDINGS and _alike(last, ending):
        return stem.removesuffix(last) + ending
    replaced = next(filter(stem.endswith, _ENDINGS.get(ending, ())), "")
    return stem.removesuffix(replaced) + ending
