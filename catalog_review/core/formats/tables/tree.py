"""Turn the rows of a spreadsheet into a tree."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from catalog_review.core.formats.records import FormatError, ReadLog
from catalog_review.core.formats.tables.grid import header_key

LEVEL_RANKS = {
    level: rank
    for rank, levels in enumerate(
        (
            "fonds collection recordgroup recordgrp",
            "subfonds sousfonds subcollection subgroup section",
            "subsubfonds subsection",
            "series",
            "subseries",
            "subsubseries",
            "box",
            "file folder",
            "subfile",
            "item",
            "piece part",
        )
    )
    for level in levels.split()
}


class RowPlacement(NamedTuple):
    """What one row says about where it belongs."""

    line: int
    identifier: str
    parent: str
    reference: str
    depth: str
    level: str

    @property
    def code(self) -> str:
        return self.reference or self.identifier


def parents_by_id(places: list[RowPlacement], read_log: ReadLog) -> list[int | None]:
    """A parent is named by id or else by reference code. Of two namesakes, the nearer above."""
    ids = {place.identifier: index for index, place in reversed(list(enumerate(places)))}
    codes = {_steps(place.reference): index for index, place in reversed(list(enumerate(places)))}
    parents: list[int | None] = []
    orphans = []
    for index, place in enumerate(places):
        parent = None
        if place.parent:
            parent = ids.get(place.parent)
            if parent is None and (steps := _steps(place.parent)):
                parent = codes.get(steps)
            if parent is None:
                orphans.append(place)
        parents.append(None if parent == index else parent)
        ids[place.identifier] = index
    if orphans:
        read_log.messages.append(
            f"Rows whose parent is not in the file stand at the top: {len(orphans):,}, "
            f"the first on line {orphans[0].line} (parent {orphans[0].parent})."
        )
    return parents


def parents_by_depth(places: list[RowPlacement]) -> list[int | None]:
    for place in places:
        if place.depth and not re.fullmatch(r"[0-9]{1,4}([.,]0+)?", place.depth):
            raise FormatError(f"Line {place.line}: the hierarchy {place.depth!r} is not a number.")
    return _nest([int(re.split("[.,]", p.depth)[0]) if p.depth else None for p in places])


def parents_by_reference(places: list[RowPlacement]) -> list[int | None]:
    """The parent of ABC/1/2 is ABC/1, or ABC where the list has no ABC/1."""
    steps = [_steps(place.code) for place in places]
    codes = {code: index for index, code in reversed(list(enumerate(steps)))}
    return [
        next((codes[code[:n]] for n in range(len(code) - 1, 0, -1) if code[:n] in codes), None)
        for code in steps
    ]


def parents_by_level(places: list[RowPlacement]) -> list[int | None]:
    return _nest([LEVEL_RANKS.get(header_key(place.level)) for place in places])


def _nest(ranks: list[int | None]) -> list[int | None]:
    """Put each row under the nearest higher row above it. A row without a rank is a leaf."""
    parents: list[int | None] = []
    above: list[tuple[int, int]] = []
    for index, rank in enumerate(ranks):
        while rank is not None and above and above[-1][0] >= rank:
            above.pop()
        parents.append(above[-1][1] if above else None)
        if rank is not None:
            above.append((rank, index))
    return parents


def _steps(reference: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\s/\\.:_-]+", reference[:500].casefold()))


def depth_first(
    places: list[RowPlacement], parents: list[int | None], max_depth: int
) -> Iterator[tuple[int, int | None]]:
    """Each row's index and its parent's, parents first and siblings in the file's order."""
    children = defaultdict(list)
    for index, parent in enumerate(parents):
        children[parent].append(index)
    waiting = [(index, 1) for index in reversed(children.pop(None, []))]
    while waiting:
        index, depth = waiting.pop()
        if depth > max_depth:
            raise FormatError(f"Line {places[index].line} is nested over {max_depth} levels deep.")
        yield index, parents[index]
        waiting += [(child, depth + 1) for child in reversed(children.pop(index, []))]
    if children:
        line = min(places[index].line for stuck in children.values() for index in stuck)
        raise FormatError(f"Line {line}: its parents go round in a circle.")
