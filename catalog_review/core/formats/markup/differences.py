"""Diff the tokens of one block against its revised text."""

from collections.abc import Callable, Sequence

from catalog_review.core.text.diff import between, matches

from ..alignment import pair_lines


def differences(
    old: Sequence[str], new: Sequence[str], is_brittle: Callable[[int], bool]
) -> list[tuple[range, range]]:
    """Return the old and new indexes of each change. A brittle space beside one is part of it."""
    old_keys, new_keys = _with_numbered_breaks(old, new)
    # Spaces match by chance, and would scatter new words over the old markup.
    olds, news = ([n for n, text in enumerate(side) if text != " "] for side in (old, new))
    same = matches([old_keys[n] for n in olds], [new_keys[n] for n in news])
    pairs = [(olds[was], news[now]) for was, now in same]
    for lost, gained in between(list(pairs), len(old), len(new)):
        spaces = [n for n, was in enumerate(lost) if old[was] == " "]
        if len(lost) == len(gained) and spaces == [
            n for n, at in enumerate(gained) if new[at] == " "
        ]:
            # Word for word, so each space keeps its spelling in the file.
            pairs += [(lost[n], gained[n]) for n in spaces]
            continue
        for end in 0, -1:
            if lost and gained and old[lost[end]] == new[gained[end]] == " ":
                pairs.append((lost[end], gained[end]))
                lost, gained = (side[1:] if end == 0 else side[:-1] for side in (lost, gained))
    kept = {(-1, -1), *pairs, (len(old), len(new))}
    firm = [
        (was, now)
        for was, now in sorted(pairs)
        if not is_brittle(was) or {(was - 1, now - 1), (was + 1, now + 1)} <= kept
    ]
    return list(between(firm, len(old), len(new)))


def _with_numbered_breaks(old: Sequence[str], new: Sequence[str]) -> tuple[list[str], list[str]]:
    """A line break stays with the line after it, whose indentation it holds."""
    old_keys, new_keys = list(old), list(new)
    old_breaks, new_breaks = ([n for n, t in enumerate(side) if "\n" in t] for side in (old, new))
    if old_breaks and new_breaks:
        origins = pair_lines(_lines(old), _lines(new))
        for line, index in enumerate(old_breaks, 1):
            old_keys[index] += str(line)
        for line, index in enumerate(new_breaks, 1):
            new_keys[index] += str(origins.get(line, ""))
    return old_keys, new_keys


def _lines(tokens: Sequence[str]) -> list[str]:
    return "".join("\n" if "\n" in token else token for token in tokens).split("\n")
