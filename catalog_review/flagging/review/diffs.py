"""What changed between two texts, word by word."""

import re
from html import escape
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe
from rapidfuzz.distance import Levenshtein

_TOKEN = re.compile(r"\w+(?:['’]\w+)*|\s+|.", re.DOTALL)


class Stretch(NamedTuple):
    """The same part of both texts. It is unchanged where the two are equal."""

    old: str
    new: str


def stretches(old: str, new: str) -> list[Stretch]:
    """Changes that only a space keeps apart are joined, so that a phrase reads as a phrase."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    ids = {token: number for number, token in enumerate({*before, *after})}
    steps = Levenshtein.opcodes(
        [ids[token] for token in before], [ids[token] for token in after], score_hint=32
    ).as_list()
    runs: list[tuple[bool, list[str], list[str]]] = []
    for index, (tag, old_from, old_to, new_from, new_to) in enumerate(steps):
        removed, added = "".join(before[old_from:old_to]), "".join(after[new_from:new_to])
        changed = tag != "equal" or (removed.isspace() and 0 < index < len(steps) - 1)
        if not runs or runs[-1][0] != changed:
            runs.append((changed, [], []))
        runs[-1][1].append(removed)
        runs[-1][2].append(added)
    return [Stretch("".join(removed), "".join(added)) for _, removed, added in runs]


def word_diff(old: str, new: str, context: int | None = None) -> SafeString:
    """HTML with <del> and <ins>. `context` keeps only so many characters around each change."""
    parts = stretches(old, new)
    pieces = []
    for index, (removed, added) in enumerate(parts):
        if removed != added:
            pieces += [f"<del>{escape(removed)}</del>"] * bool(removed)
            pieces += [f"<ins>{escape(added)}</ins>"] * bool(added)
        elif context and len(added) > 3 * context:
            head = added[:context].rpartition(" ")[0] if index else ""
            tail = added[-context:].partition(" ")[2] if index < len(parts) - 1 else ""
            pieces.append(escape(f"{head} … {tail}"))
        else:
            pieces.append(escape(added))
    return mark_safe("".join(pieces))
