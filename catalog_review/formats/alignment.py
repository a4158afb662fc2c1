"""Compare old and new wording, so that a revision keeps the structure that the source has."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Indel, Levenshtein, Opcodes

from .text import PARAGRAPH

_WORD = re.compile(r"\w+|[^\w \n]")
# A longest common subsequence needs a bit for each pair of tokens.
_MAX_PAIRS = 10**9


@dataclass(slots=True)
class Share:
    """The new text for a run of old blocks."""

    blocks: range
    text: str
    # For each of those blocks, how many of its words are still there.
    kept: list[int]
    # The block that takes the text if the run cannot be joined.
    heir: int


def compare(old: Sequence[str], new: Sequence[str]) -> Opcodes:
    numbers: dict[str, int] = {}
    first, second = ([numbers.setdefault(t, len(numbers)) for t in side] for side in (old, new))
    measure = Indel if len(old) * len(new) <= _MAX_PAIRS else Levenshtein
    return measure.opcodes(first, second)


def share_out(blocks: Sequence[tuple[str, str]], new: str) -> list[Share]:
    """Divide new text among old blocks, each given as (separator before it, text)."""
    if paired := _pair_paragraphs(blocks, new):
        return paired
    owners = [n for n, (_, text) in enumerate(blocks) for _ in _WORD.finditer(text)]
    old_words = [word for _, text in blocks for word in _WORD.findall(text)]
    new_words = list(_WORD.finditer(new))
    # The surviving words, as (old block, old word, start and end in the new text).
    anchors = [
        (owners[op.src_start + n], op.src_start + n, *new_words[op.dest_start + n].span())
        for op in compare(old_words, [word[0] for word in new_words])
        if op.tag == "equal"
        for n in range(op.src_end - op.src_start)
    ]
    kept = [0] * len(blocks)
    for block, word, _, _ in anchors:
        kept[block] += old_words[word].isalnum()
    shares, first, start = [], 0, 0
    for block in range(1, len(blocks)):
        separator = blocks[block][0]
        following = bisect_left(anchors, (block,))
        low = max(anchors[following - 1][3] if following else 0, start + 1)
        high = anchors[following][2] if following < len(anchors) else len(new)
        opens_block = following < len(anchors) and anchors[following][1] == bisect_left(
            owners, block
        )
        # New words before a block that still opens as it did belong to the block before.
        cut = (new.rfind if opens_block else new.find)(separator, low, high)
        run = range(first, block)
        if cut >= 0 and (share := _share(blocks, run, new[start:cut], kept)):
            shares.append(share)
            first, start = block, cut + len(separator)
    last = _share(blocks, range(first, len(blocks)), new[start:], kept)
    return [*shares, last] if last else shares


def _share(
    blocks: Sequence[tuple[str, str]], run: range, text: str, kept: list[int]
) -> Share | None:
    """Choose the heir so that the blocks left empty change neither separator around the text."""
    before = blocks[run.start][0] if run.start else PARAGRAPH
    after = blocks[run.stop][0] if run.stop < len(blocks) else PARAGRAPH
    low, high = run.start, run.stop
    if before != PARAGRAPH:
        high = next((n for n in run if blocks[n][0] != before), high)
    if after != PARAGRAPH:
        low = next((n for n in reversed(run) if blocks[n][0] == PARAGRAPH), low)
    if low >= high:
        return None
    return Share(run, text, kept[run.start : run.stop], max(range(low, high), key=kept.__getitem__))


def _pair_paragraphs(blocks: Sequence[tuple[str, str]], new: str) -> list[Share] | None:
    """Pair paragraphs in order if their number is the same and none has moved."""
    paragraphs = new.split(PARAGRAPH)
    if len(paragraphs) != len(blocks) or any(s != PARAGRAPH for s, _ in blocks[1:]):
        return None
    old = [text for _, text in blocks]
    known = set(old)
    if any(text != was and text in known for text, was in zip(paragraphs, old, strict=True)):
        return None
    return [Share(range(n, n + 1), text, [1], n) for n, text in enumerate(paragraphs)]
