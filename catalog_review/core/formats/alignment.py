"""Align new wording with old lines and blocks, so that a revision keeps their structure."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from catalog_review.core.text.diff import between, matches

from .text import PARAGRAPH

# Private-use characters, each of which can stand for a stretch of text while it is compared.
PLACEHOLDERS = range(0xF0000, 0x10FFFE)
PLACEHOLDER = f"[{chr(PLACEHOLDERS[0])}-{chr(PLACEHOLDERS[-1])}]"

_WORD = re.compile(r"\w+|[^\w \n]")


@dataclass(slots=True)
class Share:
    """The new text for a run of old blocks."""

    blocks: Sequence[int]
    text: str
    # For each of those blocks, how many of its words are still there.
    kept: list[int]
    # The block that takes the text if the run cannot be joined.
    target_block: int


def pair_lines(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Return, for each new line that continues an old one, the index of that one."""
    same = matches(old, new)
    origins = {new_line: old_line for old_line, new_line in same}
    free = set(range(len(old))).difference(origins.values())

    def pair(old_line: int, new_line: int) -> None:
        if old_line in free and new_line not in origins:
            origins[new_line] = old_line
            free.remove(old_line)

    twins: dict[str, deque[int]] = defaultdict(deque)
    for line in sorted(free):
        twins[old[line]].append(line)
    for line, text in enumerate(new):
        if line not in origins and twins[text]:
            pair(twins[text].popleft(), line)
    for olds, news in between(same, len(old), len(new)):
        before = [(n, word) for n in olds if n in free for word in re.findall(r"\w+", old[n])]
        after = [(n, word) for n in news if n not in origins for word in re.findall(r"\w+", new[n])]
        shared = matches([word for _, word in before], [word for _, word in after])
        for lines, _ in Counter((before[i][0], after[j][0]) for i, j in shared).most_common():
            pair(*lines)
        rest = [n for n in olds if n in free], [n for n in news if n not in origins]
        for lines in zip(*rest, strict=False):
            pair(*lines)
    return origins


def share_out(
    blocks: Sequence[tuple[str, str]], new: str, typed: Collection[int] = ()
) -> list[Share]:
    """Divide new text among old blocks, each given as (separator before it, text).

    New words between a `typed` block, such as a date, and one of prose go to the prose.
    """
    if paired := _pair_paragraphs(blocks, new):
        return paired
    owners = [n for n, (_, text) in enumerate(blocks) for _ in _WORD.finditer(text)]
    old_words = [word for _, text in blocks for word in _WORD.findall(text)]
    new_words = list(_WORD.finditer(new))
    # The surviving words, as (old block, old word, start and end in the new text).
    anchors = [
        (owners[old], old, *new_words[now].span())
        for old, now in matches(old_words, [word[0] for word in new_words])
    ]
    kept = [0] * len(blocks)
    for block, word, _, _ in anchors:
        kept[block] += old_words[word].isalnum() or ord(old_words[word][0]) in PLACEHOLDERS
    shares, first, start = [], 0, 0
    for block in range(1, len(blocks)):
        separator = blocks[block][0]
        following = bisect_left(anchors, (block,))
        low = max(anchors[following - 1][3] if following else 0, start + 1)
        high = anchors[following][2] if following < len(anchors) else len(new)
        opening = bisect_left(owners, block)
        opens_as_before = following < len(anchors) and anchors[following][1] == opening
        closes_as_before = following > 0 and anchors[following - 1][1] == opening - 1
        is_closed = closes_as_before and block - 1 in typed and block not in typed
        # New words before a block that still opens as it did belong to the block before.
        cut = (new.rfind if opens_as_before and not is_closed else new.find)(separator, low, high)
        run = range(first, block)
        if cut >= 0 and (share := _share(blocks, run, new[start:cut], kept)):
            shares.append(share)
            first, start = block, cut + len(separator)
    last = _share(blocks, range(first, len(blocks)), new[start:], kept)
    return [*shares, last] if last else shares


def _share(
    blocks: Sequence[tuple[str, str]], run: range, text: str, kept: list[int]
) -> Share | None:
    """Choose the target so that the blocks left empty change neither separator around the text."""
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
