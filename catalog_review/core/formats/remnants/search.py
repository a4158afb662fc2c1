"""Search a catalogue file in any format."""

from collections.abc import Iterator
from pathlib import Path

from ..marc.iso2709 import DamagedRecord, parse, pieces
from ..registry import FORMATS
from ..tables.layout import ColumnMapping, Layout, find_layout
from ..tables.workbook import is_workbook
from .in_xml import in_xml
from .place import Hit, Place, Search


def places_with(
    search: Search[Hit], path: Path, format: str, mapping: ColumnMapping | None = None
) -> Iterator[tuple[Place, Hit]]:
    """Yield each place where `search` finds something, with what it found."""
    if FORMATS[format].syntax == "iso2709":
        return _in_marc(search, path)
    if FORMATS[format].syntax == "xml":
        return in_xml(search, path)
    if is_workbook(path):
        # Loading its library would slow the start of every command.
        from .in_workbook import in_workbook

        return in_workbook(search, path)
    return _in_table(search, find_layout(path, mapping, format))


def _in_marc(search: Search[Hit], path: Path) -> Iterator[tuple[Place, Hit]]:
    for number, (_, data) in enumerate(pieces(path), 1):
        try:
            texts = [
                (f"field {marc.tag}", " ".join(value for _, value in marc.subfields))
                for marc in parse(data).decoded()
            ]
        except DamagedRecord:
            texts = [("damaged", data.decode(errors="replace"))]
        for name, text in texts:
            if hit := search(text):
                yield Place(f"record {number}", (name,)), hit


def _in_table(search: Search[Hit], layout: Layout) -> Iterator[tuple[Place, Hit]]:
    for table in layout.tables:
        for row in table.all_rows():
            for index, cell in enumerate(row.cells):
                if hit := search(cell):
                    heading = table.header.cells[index : index + 1] * (row.line > table.header.line)
                    yield Place(f"line {row.line}, column {index + 1}", tuple(heading)), hit
