"""Quote descriptions for outside readers: where two versions differ, and with slurs masked."""

import re

from catalog_review.core.text.diff import stretches
from catalog_review.core.text.excerpts import Excerpt, excerpt
from classifiers.terms.vocabulary import vocabulary

# Changes with no more than this between them are shown as one.
LONGEST_GAP = 30


def before_and_after(old: str, new: str, reach: int, near: int = 0) -> tuple[Excerpt, Excerpt]:
    """The change that is nearest to an offset in `old`, marked in both versions."""
    changes: list[list[int]] = []
    in_old = in_new = 0
    for stretch in stretches(old, new):
        old_end, new_end = in_old + len(stretch.old), in_new + len(stretch.new)
        if stretch.old != stretch.new:
            if not changes or in_old - changes[-1][1] > LONGEST_GAP:
                changes.append([in_old, old_end, in_new, new_end])
            changes[-1][1], changes[-1][3] = old_end, new_end
        in_old, in_new = old_end, new_end
    nearest = min(changes, key=lambda c: max(c[0] - near, near - c[1], 0), default=[0] * 4)
    return excerpt(old, nearest[:2], reach), excerpt(new, nearest[2:], reach)


def masked(quoted: Excerpt) -> Excerpt:
    """If the marked words are or hold a known slur, all but its first letters become asterisks."""
    marked = [quoted.marked.strip(), *re.findall(r"\w+", quoted.marked)]
    slurs = [words for words in marked if (e := vocabulary().entry_for(words)) and e.is_slur]
    if not slurs:
        return quoted
    slur = re.compile(rf"\b(?:{'|'.join(map(re.escape, slurs))})\b", re.IGNORECASE)
    return Excerpt(*(slur.sub(lambda m: re.sub(r"\B\w", "*", m[0]), part) for part in quoted))
