"""Read the rows of a spreadsheet as a tree of units."""

import marshal
import tempfile
from array import array
from collections.abc import Iterator
from itertools import islice

from catalog_review.core.formats import status
from catalog_review.core.formats.inheritance import inherit
from catalog_review.core.formats.limits import MAX_DEPTH
from catalog_review.core.formats.records import FormatError, ReadLog, UnitRecord
from catalog_review.core.formats.tables import tree
from catalog_review.core.formats.tables.account import Account
from catalog_review.core.formats.tables.delimited import Row
from catalog_review.core.formats.tables.grouping import Entry, entries
from catalog_review.core.formats.tables.heading_rows import Look, look_of, with_headings
from catalog_review.core.formats.tables.layout import ATOM_CSV, BOX_LIST, DSPACE, OMEKA, Layout
from catalog_review.core.formats.tables.row_reader import RowReader
from catalog_review.core.formats.tables.tree import RowPlacement

Marking = tuple[str, bool]


def read_layout(
    layout: Layout, read_log: ReadLog, limit: int | None = None
) -> Iterator[UnitRecord]:
    """A child may stand above its parent, so rows wait on disk until the tree is known."""
    if not layout.has_descriptions:
        names = ", ".join(column.label for column in layout.columns)[:300]
        raise FormatError(
            f"No column was recognised as a title or a description. The columns are: {names}. "
            "Upload the file in the browser to say what each column holds."
        )
    reader, account = RowReader(layout), Account(layout, read_log)
    places: list[RowPlacement] = []
    offsets, groups = array("q", [0]), dict[int | None, int]()
    looks: dict[int, Look] = {}
    hidden: dict[int, Marking] = {}
    with tempfile.TemporaryFile() as waiting:
        for entry in islice(entries(layout, account.pass_over), limit):
            if not entry.is_unit:
                continue
            index = len(places)
            places.append(reader.place(entry, groups.get(entry.group)))
            if entry.grouping is not None or entry.is_lone:
                looks[index], groups[entry.position] = look_of(entry), index
            if layout.format == BOX_LIST and (found := next(reader.markings(entry), None)):
                hidden[index] = found
            offsets.append(offsets[-1] + waiting.write(_packed(entry)))
        places = with_headings(places, looks)
        parents = _parents(layout, places, read_log)
        order = list(tree.depth_first(places, parents, MAX_DEPTH))
        below = _hidden_below(places, order, hidden)

        def units() -> Iterator[UnitRecord]:
            positions: dict[int | None, int | None] = {None: None}
            for index, parent in order:
                waiting.seek(offsets[index])
                saved = waiting.read(offsets[index + 1] - offsets[index])
                entry, place = _unpacked(saved, layout), places[index]
                while next(reversed(positions)) != parent:
                    positions.popitem()
                unit = reader.unit(entry, place, positions[parent])
                has_own = index not in below or (entry.has_row and reader.has_status(entry.rows[0]))
                for found in reader.markings(entry) if has_own else filter(None, [below[index]]):
                    status.mark(unit, *found)
                if place.is_grouping:
                    unit.extra["is_heading"] = True
                account.note(entry)
                yield unit
                positions[index] = entry.position

        yield from inherit(units())
    read_log.is_from_atom = layout.format == ATOM_CSV
    account.close(len(places), reader.lines_with_day_counts, limit)


def _packed(entry: Entry) -> bytes:
    rows = [[row.line, row.cells, row.has_open_quote] for row in entry.rows]
    title = entry.title and entry.title.index
    return marshal.dumps([entry.position, rows, title, entry.lent, entry.sheet])


def _unpacked(saved: bytes, layout: Layout) -> Entry:
    position, rows, title, lent, sheet = marshal.loads(saved)
    rows = [Row(line, cells, has_open_quote=is_open) for line, cells, is_open in rows]
    column = None if title is None else layout.columns[title]
    return Entry(position, rows, column, lent=lent, sheet=sheet)


def _parents(layout: Layout, places: list[RowPlacement], read_log: ReadLog) -> list[int | None]:
    if layout.format == ATOM_CSV or any(place.parent for place in places):
        return tree.parents_by_id(places, read_log)
    if layout.format in (OMEKA, DSPACE):
        return tree.parents_by_level(places)
    if any(place.depth for place in places):
        return tree.parents_by_depth(places)
    return tree.parents_in_list(places)


def _hidden_below(
    places: list[RowPlacement], order: list[tuple[int, int | None]], hidden: dict[int, Marking]
) -> dict[int, Marking | None]:
    """A heading gives no status of its own. It is hidden if all that stands below it is."""
    below: dict[int, Marking | None] = {}
    for index, parent in reversed(order):
        if parent is not None and places[parent].is_grouping:
            own = below.get(index, hidden.get(index))
            below[parent] = own if below.get(parent, own) else None
    return below
