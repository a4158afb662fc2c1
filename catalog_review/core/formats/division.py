"""Divide a field's new text among its typed parts, such as dates and names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from .alignment import Share, share_out
from .meaning import MarkupKind, content_words, resembles
from .text import PARAGRAPH


@dataclass(slots=True)
class Part:
    """A paragraph, a subfield, the date of a chronology's entry or the like."""

    # What stands between this part and the one before.
    separator: str
    text: str
    # None if it may hold any words.
    kind: MarkupKind | None = None
    # Whether words that do not fit it go to a neighbour. Otherwise the caller relabels it.
    yields: bool = True


def divide(parts: Sequence[Part], new: str) -> tuple[list[Share], set[int]]:
    """Return the shares, and the parts whose share does not fit. A part in no share is emptied."""
    live = list(range(len(parts)))
    rejected: set[str] = set()
    while True:
        shares = _share_among(parts, live, new)
        misfits = _misfits(parts, shares, rejected)
        if not any(parts[n].yields for n in misfits) or len(live) == 1:
            return shares, misfits
        rejected.update(
            *(content_words(share.text) for share in shares if share.target_block in misfits)
        )
        fitting = {share.target_block for share in shares} - misfits
        staying = [n for n in live if n in fitting or not (parts[n].kind and parts[n].yields)]
        live = staying or live[:1]


def _share_among(parts: Sequence[Part], live: list[int], new: str) -> list[Share]:
    blocks = []
    for before, number in zip([-1, *live], live, strict=False):
        passed = [part.separator for part in parts[before + 1 : number + 1]]
        blocks.append((PARAGRAPH if PARAGRAPH in passed else passed[-1], parts[number].text))
    typed = {n for n, number in enumerate(live) if parts[number].kind}
    return [
        Share([live[n] for n in share.blocks], share.text, share.kept, live[share.target_block])
        for share in share_out(blocks, new, typed)
    ]


def _misfits(parts: Sequence[Part], shares: list[Share], rejected: set[str]) -> set[int]:
    """`rejected` are words that fitted no part when they were first given out."""
    changed = [share for share in shares if share.text != parts[share.target_block].text]
    if not any(parts[share.target_block].kind for share in changed):
        return set()
    texts = {share.target_block: share.text for share in shares}
    displaced = rejected | {
        word
        for number, part in enumerate(parts)
        for word in content_words(part.text) - content_words(texts.get(number, ""))
    }

    def fits(number: int, kind: MarkupKind) -> bool:
        old, new = parts[number].text, texts[number]
        if displaced & (content_words(new) - content_words(old)):
            return False
        # Beside the same word or punctuation as before, it is this part that was reworded.
        edge = max(number - 1, 0)
        in_place = _ending(texts.get(edge, "")) == _ending(parts[edge].text)
        return (kind is MarkupKind.PHRASE and in_place and "\n" not in new) or resembles(
            kind, old, new
        )

    return {
        share.target_block
        for share in changed
        if share.text
        and (kind := parts[share.target_block].kind)
        and not fits(share.target_block, kind)
    }


def _ending(text: str) -> list[str]:
    return re.findall(r"\w+|\S", text)[-1:]
