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
_LEVEL = re.compile(
    r"((?:sub[ -]?){0,2}series|box|carton)\b ?(?:no\.? ?|#)?(?:\d|(?-i:[IVX]+|[A-Z])\b|:|–|—|-)",
    re.I,
)
_RANGE = re.compile(r"(?<![\d-])(\d{1,9}) ?[-–] ?(\d{1,9})$")
# The letters that start "MS4/2" are a step of their own.
_STEP = re.compile(r"^[^\W\d_]+(?=\d)|[^\s/\\.:_-]+")


class RowPlacement(NamedTuple):
    """What one row says about where it belongs."""

    line: int
    identifier: str
    parent: str
    reference: str
    depth: str
    level: str
    # Its box, folder and item numbers, as far as it has them.
    shelf: tuple[str, ...] = ()
    # The index of the unit that its Series or Sub-series cell names.
    group: int | None = None
    collection: str = ""
    # A heading row, or a unit that such a cell names.
    is_grouping: bool = False

    @property
    def code(self) -> str:
        return self.reference or self.identifier


def level_named(title: str) -> str:
    """The level that a heading such as "Series 1: Letters" gives itself."""
    found = _LEVEL.match(title.strip())
    return header_key(found[1]).replace("carton", "box") if found else ""


def parents_by_id(places: list[RowPlacement], read_log: ReadLog) -> list[int | None]:
    """A parent is named by id or else by reference code. Of two namesakes, the nearer above."""
    ids = {place.identifier: index for index, place in reversed(list(enumerate(places)))}
    by_code = (
        reversed(list(enumerate(places)))
        if any(p.parent not in ids for p in places if p.parent)
        else ()
    )
    codes = {_steps(place.reference): index for index, place in by_code}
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
    has_ranges = _has_ranges([place.code for place in places])
    steps = [_steps(_RANGE.sub(r"\1~\2", p.code) if has_ranges else p.code) for p in places]
    codes = {code: index for index, code in reversed(list(enumerate(steps)))}
    return [
        next((codes[code[:n]] for n in range(len(code) - 1, 0, -1) if code[:n] in codes), None)
        for code in steps
    ]


def _has_ranges(codes: list[str]) -> bool:
    """Whether the hyphen in LX 2/1-3 means "to". In MS-2-1 or 2001.5-1 it is a step down."""
    pairs = [(int(a), int(b)) for code in codes for a, b in _RANGE.findall(code)]
    has_other_steps = any(re.search(r"[/.:]", code) for code in codes if pairs)
    return has_other_steps and all(first < last for first, last in pairs)


def parents_in_list(places: list[RowPlacement]) -> list[int | None]:
    """By reference codes, or else by boxes and levels. Headings and series hold what is left."""
    by_reference, by_level = parents_by_reference(places), parents_by_level(places)
    if all(parent is None for parent in by_reference):
        pairs = zip(_parents_by_shelf(places), by_level, strict=True)
        parents = [level if shelf is None else shelf for shelf, level in pairs]
    else:
        headings = _nest([_rank(p) if p.is_grouping else None for p in places])
        parents = [
            by_reference[i] if p.code else None if p.is_grouping else by_level[i]
            for i, p in enumerate(places)
        ]
        parents = [headings[i] if parent is None else parent for i, parent in enumerate(parents)]
    for index, parent in enumerate(parents):
        if (
            parent is not None
            and len({"", places[index].collection, places[parent].collection}) > 2
        ):
            parents[index] = None
    # A series that a column names holds just the rows that name it.
    groups = {None, *(place.group for place in places)}
    return [
        parent if parent not in groups and places[parent or 0].group == place.group else place.group
        for place, parent in zip(places, parents, strict=True)
    ]


def _parents_by_shelf(places: list[RowPlacement]) -> list[int | None]:
    """A row with a box and no folder stands for that box, if the rows of its folders follow."""
    parents: list[int | None] = []
    above: list[int] = []
    for index, place in enumerate(places):
        while above and not _holds(places[above[-1]].shelf, place.shelf):
            above.pop()
        parents.append(above[-1] if above and not place.level else None)
        if place.shelf and (not index or places[index - 1].shelf != place.shelf):
            above.append(index)
    return parents


def _holds(outer: tuple[str, ...], inner: tuple[str, ...]) -> bool:
    return len(outer) < len(inner) and inner[: len(outer)] == outer


def parents_by_level(places: list[RowPlacement]) -> list[int | None]:
    return _nest(list(map(_rank, places)))


def _rank(place: RowPlacement) -> int | None:
    return LEVEL_RANKS.get(header_key(place.level))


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
    return tuple(_STEP.findall(reference[:500].casefold()))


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
