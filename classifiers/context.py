"""Judge a flag by the people, bodies, places and works that the rest of its fonds names."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace

from classifiers.codes import BIAS_CODES, NAME_CODES
from classifiers.contract import MAN, WOMAN, Markup, Priority, Span
from classifiers.languages import ENGLISH

# This ends the key of a body, a place or a work.
_THING = " (thing)"
_MOST_WORDS = 8
_REACH = 100
_WORD = re.compile(r"\w+")
# What parts a heading or a list. The full stop of "Mr." does not.
_BREAK = re.compile(r'[,;:()\[\]"“”\n]|--| [-–—] |(?<=[a-z]{4})\.')
# "Tarbet Mills" may be called "Tarbet".
_ENDS_A_BODY = ENGLISH.words("listed_body_word", "firm", "label_or_maker")


def keys_given(
    text: str, spans: Sequence[Span], markup: Iterable[Markup] = (), is_access_point: bool = False
) -> set[str]:
    """The keys of a text's full names, and of what it shows to be no person."""
    people = {span.name_key for span in spans if span.name_key and span.code in NAME_CODES}
    things = {key for at in markup if not at.is_person for key in _things(text[at.start : at.end])}
    if is_access_point and not people and text[:1].isupper():
        # Without markup a heading may be a topic, whose wording needs a look wherever it stands.
        things.update(key for key in _things(text) if " " not in key)
    return people | {key + _THING for key in things}


def keys_wanted(text: str, spans: Iterable[Span]) -> set[str]:
    """The keys that would explain these spans' flags."""
    return {key for span in spans for key in (*_as_person(span), *_as_thing(text, span))}


def in_context(text: str, spans: Iterable[Span], above: Set[str], in_fonds: Set[str]) -> list[Span]:
    """`above` has the keys given by a unit and its ancestors, creators and access points included.

    A name given there is taken for the same person's. One elsewhere in the fonds only may be, and
    so may any woman's, since "Mrs Gow" is as likely to be her mother.
    """
    judged = []
    for span in spans:
        keys = _as_person(span)
        if not in_fonds.isdisjoint(keys):
            if above.isdisjoint(keys) or span.name_key.endswith(WOMAN):
                judged.append(replace(span, priority=Priority.LOW))
        elif in_fonds.isdisjoint(_as_thing(text, span)):
            judged.append(span)
    return judged


def _as_person(span: Span) -> tuple[str, ...]:
    if not (key := span.name_key) or span.code not in BIAS_CODES:
        return ()
    return (key.removesuffix(MAN),) if key.endswith((WOMAN, MAN)) else (key, key + WOMAN)


def _as_thing(text: str, span: Span) -> tuple[str, ...]:
    """A lone name may be a place or a firm. Other words must fill a heading or a list's item."""
    if span.code not in BIAS_CODES:
        return ()
    words = _words(text[span.start : span.end])
    if span.kind == "partial-name" and len(words) == 1:
        return (words[0] + _THING,)
    before = _BREAK.split(text[max(0, span.start - _REACH) : span.start])[-1]
    after = _BREAK.split(text[span.end : span.end + _REACH])[0]
    item = [*_words(before), *words, *_words(after)]
    # A portrait takes its sitter's name for a title, and she is hidden there too.
    is_sitter = span.kind == "husbands-name" and item == words
    return () if is_sitter or not 1 < len(item) <= _MOST_WORDS else (" ".join(item) + _THING,)


def _things(wording: str) -> Iterator[str]:
    for words in map(_words, _BREAK.split(wording)):
        if 0 < len(words) <= _MOST_WORDS and not words[0].isdigit():
            yield " ".join(words)
            if 1 < len(words) < 4 and _ENDS_A_BODY.issuperset(words[1:]):
                yield words[0]


def _words(wording: str) -> list[str]:
    return _WORD.findall(wording.lower())
