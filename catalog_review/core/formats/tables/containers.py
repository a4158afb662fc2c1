"""Where a row's material is on the shelf, such as "Box 1, Folder 2"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from catalog_review.core.formats.tables.columns import Column
from catalog_review.core.formats.tables.grid import header_key
from catalog_review.core.formats.text import one_line, plain

# The largest comes first. A file or an item is a place only within one of the holders.
HOLDERS = ("box", "carton", "container", "bundle", "volume", "boxfolder", "folder")
CONTAINERS = [
    name + number for name in (*HOLDERS, "file", "item") for number in ("", "no", "number")
]
# A pair such as "Container 1 type" and "Container 1 value / BOX by default".
NUMBERED_CONTAINER = re.compile(r"container(\d)(?:(type)$|value|indicator|number)")
# A cell that names its own kind, such as "Oversize box 3".
SAYS_KIND = re.compile(rf"\b({'|'.join(HOLDERS)}|(sub)?series)\b", re.I)
# ArchivesSpace's bulk update sheet spells a value from one of its lists as "File [file]".
LISTED = re.compile(r"(.*\S) \[([\w -]+)\]")
_NUMBER_SIGN = re.compile(r"[ _]*(#|no\.?|number)$", re.I)
# The types and indicators of ArchivesSpace's first two instances, largest first.
_IN_ARCHIVESSPACE = [
    *(f"{{}}_{level}" for level in ("1", "2", "3", "1_2", "2_2", "3_2")),
    *(
        f"instances/{number}/{part}"
        for number in range(2)
        for part in ("top_container_{}", "sub_container_{}_2", "sub_container_{}_3")
    ),
]


class Holder(NamedTuple):
    """A column of container numbers."""

    column: Column
    kind: str = ""
    # A column that gives the kind for each row.
    kinds: Column | None = None


def holders(columns: list[Column]) -> Iterator[Holder]:
    """The largest comes first."""
    found = {header_key(column.label): column for column in columns if column.role == "container"}
    pairs = [(name.format("indicator"), name.format("type")) for name in _IN_ARCHIVESSPACE]
    pairs.append(("physicalObjectName", "physicalObjectType"))
    if known := [pair for pair in pairs if header_key(pair[0]) in found]:
        for numbers, kinds in known:
            yield Holder(found[header_key(numbers)], "", found.get(header_key(kinds)))
        return
    order = {key: number for number, key in enumerate(CONTAINERS)}
    for key in sorted(found, key=lambda key: order.get(key, len(order))):
        column = found[key]
        if not (numbered := NUMBERED_CONTAINER.match(key)):
            yield Holder(column, _NUMBER_SIGN.sub("", column.heading[:200]))
        elif not numbered[2]:
            default = re.search(r"(\w+) by default", column.label[:200])
            types = found.get(f"container{numbered[1]}type")
            yield Holder(column, default[1].capitalize() if default else "", types)


@lru_cache(maxsize=4096)
def number_in(cell: str, kind: str) -> str:
    """Without the kind, which people type in "Box 1"."""
    cell = one_line(plain(cell))
    return cell[len(kind) :].strip() if cell.casefold().startswith(f"{kind.casefold()} ") else cell


def container_of(cells: list[str], row_holders: list[Holder]) -> str:
    parts = [
        _named(cells[column.index], kinds and cells[kinds.index] or kind, bool(kind))
        for column, kind, kinds in row_holders
        if cells[column.index]
    ]
    return ", ".join(filter(None, parts))


@lru_cache(maxsize=4096)
def _named(numbers: str, kinds: str, is_typed: bool) -> str:
    """AtoM puts several in one cell."""
    pairs = zip_longest(kinds.split("|"), numbers.split("|"), fillvalue="")
    parts = []
    for kind, cell in [(kinds, numbers)] if is_typed else pairs:
        kind = LISTED.sub(r"\1", one_line(plain(kind))[:200])
        if (number := number_in(cell, kind)) not in ("", "NULL"):
            is_whole = SAYS_KIND.search(number) or number.casefold().startswith(kind.casefold())
            parts.append(number if is_whole else f"{kind.capitalize()} {number}")
    return ", ".join(parts)
