"""Carry a revision into a plain copy of the revised text, such as a citation."""

import re
from collections.abc import Iterator

from catalog_review.core.text.diff import matches

from .meaning import is_capitalised
from .text import one_line

_TOKEN = re.compile(r"\w+|\W")
_CLOSING_WORDS = re.compile(r"[^\W\d]+|\d+|\S")
_IN_DATES = frozenset({"bulk", "circa", "ca", "c", "and", "undated", "s", *".,;:/()[]-–—?"})


def carried(copy: str, old: str, new: str) -> str:
    """Return the copy with `new` where it had `old`, keeping its own capitals."""
    old, new = one_line(old), one_line(new)
    for was, now in (old, new), (_without_dates(old), _without_dates(new)):
        places = list(_places(copy, was)) if was and now else []
        # "Reid papers" is also found in a copy that already says "Ann Reid papers".
        done = [found.span() for found in _places(copy, now)] if len(now) > len(was) else []
        for found in reversed(places):
            if not any(start <= found.start() and found.end() <= end for start, end in done):
                reworded = _with_capitals(found[0], was, now)
                copy = copy[: found.start()] + reworded + copy[found.end() :]
        if places:
            break
    return copy


def _without_dates(title: str) -> str:
    """A copy seldom repeats the dates or punctuation with which a title ends."""
    for found in reversed(list(_CLOSING_WORDS.finditer(title))):
        if not found[0].isdigit() and found[0] not in _IN_DATES:
            bracket = title[found.end() : found.end() + 1] in (")", "]")
            return title[: found.end() + bracket]
    return ""


def _places(copy: str, text: str) -> Iterator[re.Match[str]]:
    """Find the text where it is not part of a longer name."""
    pattern = r"\s+".join(map(re.escape, text.split()))
    for found in re.finditer(rf"(?<!\w){pattern}(?!\w)", copy, re.IGNORECASE):
        before = re.search(r"(\w+) $", copy[max(found.start() - 50, 0) : found.start()])
        after = re.match(r" ([^\W\d]+)", copy[found.end() : found.end() + 50])
        runs_on = after and (is_capitalised(after[1]) or " " not in text)
        if not runs_on and not (before and is_capitalised(before[1])):
            yield found


def _with_capitals(found: str, old: str, new: str) -> str:
    own, before, after = (_TOKEN.findall(text) for text in (one_line(found), old, new))
    if len(own) == len(before):
        for was, now in matches(before, after):
            after[now] = own[was]
    return "".join(after)
