"""Change cells of an XLSX workbook in place, keeping its styles, lists and other sheets."""

import posixpath
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from lxml import etree
from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries

from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.tables.rich_text import MAIN, inline_string
from catalog_review.core.formats.tables.workbook import Changes
from catalog_review.core.formats.xlsx_sheets import XLSX_MAX_CHARACTERS

# The shared strings that have fonts of their own, as XML, by the number that cells refer to.
RichStrings = dict[str, bytes]

_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
# Excel rebuilds this list of formula cells, and calls a file damaged if it is out of date.
_FORMULA_INDEX = "xl/calcChain.xml"
SHARED_STRINGS = "xl/sharedstrings.xml"


def patch_workbook(path: Path, changes: dict[str, Changes], out: IO[bytes]) -> None:
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as target:
        by_part = {part: changes.get(name) for name, part in sheet_parts(source).items()}
        patcher = _Patcher(*_shared_strings(source))
        last = (_FORMULA_INDEX.lower(), SHARED_STRINGS)
        for name in sorted(source.namelist(), key=lambda name: name.lower() in last):
            if name == _FORMULA_INDEX and patcher.lost_formula:
                continue
            with source.open(name) as old, target.open(name, "w") as new:
                if sheet_changes := by_part.get(name):
                    patcher.patch_sheet(old, sheet_changes, new)
                elif name.lower() == SHARED_STRINGS:
                    patcher.clear_unused_strings(old, new)
                else:
                    shutil.copyfileobj(old, new)
            if name in by_part and not by_part[name]:
                with source.open(name) as old:
                    for row in streamed(old, "row"):
                        patcher.note_strings(row)


def streamed(part: IO[bytes], name: str) -> Iterator[etree._Element]:
    """Yield the elements with this name, each of which is then emptied to save memory."""
    for _, element in etree.iterparse(part, tag=f"{{*}}{name}", resolve_entities=False):
        yield element
        element.clear()
        parent = next(element.iterancestors())
        del parent[: parent.index(element)]


def shared_number(cell: etree._Element) -> str:
    """The number of the shared string that a cell shows, if it shows one."""
    return cell.findtext("{*}v", "").strip() if cell.get("t") == "s" else ""


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    parser = etree.XMLParser(resolve_entities=False)
    book = etree.fromstring(archive.read("xl/workbook.xml"), parser)
    relations = etree.fromstring(archive.read("xl/_rels/workbook.xml.rels"), parser)
    parts = {
        relation.get("Id"): posixpath.join("/xl", relation.get("Target", "")).lstrip("/")
        for relation in relations
    }
    return {s.get("name", ""): parts[s.get(_RELATION)] for s in book.iter(f"{MAIN}sheet")}


def _shared_strings(archive: zipfile.ZipFile) -> tuple[RichStrings, int | None]:
    """The rich ones, and how many there are in all. None if the workbook has no such part."""
    rich, count = {}, None
    for name in archive.namelist():
        if name.lower() == SHARED_STRINGS:
            count = 0
            with archive.open(name) as part:
                for number, string in enumerate(streamed(part, "si")):
                    count += 1
                    if string.find(f"{MAIN}r") is not None:
                        rich[str(number)] = etree.tostring(string, with_tail=False)
    return rich, count


class _Patcher:
    def __init__(self, rich: RichStrings, shared_count: int | None) -> None:
        self.rich, self.shared_count = rich, shared_count
        self.new_strings: list[bytes] = []
        self.lost_formula = False
        self.used_strings: set[str] = set()

    def note_strings(self, row: etree._Element) -> None:
        self.used_strings.update(map(shared_number, row))

    def patch_sheet(self, old: IO[bytes], changes: Changes, new: IO[bytes]) -> None:
        number = 0
        with tempfile.TemporaryFile() as rows:
            for row in streamed(old, "row"):
                number = int(row.get("r") or number + 1)
                for index, text in changes.get(number, {}).items():
                    cell, had_formula = _set_cell(row, number, index, text, self.rich)
                    self.lost_formula |= had_formula
                    self.share(cell)
                self.note_strings(row)
                rows.write(etree.tostring(row, encoding="utf-8", with_tail=False))
                data = next(row.iterancestors())
            sheet = data.getroottree().getroot()
            # The recorded size is optional, and wrong once a column is added.
            etree.strip_elements(sheet, f"{MAIN}dimension")
            _unmerge(sheet, changes)
            _write_around(data, rows, new)

    def share(self, cell: etree._Element) -> None:
        """ArchivesSpace's bulk update reads a cell that holds its own string as empty."""
        if self.shared_count is None:
            return
        string = cell[0]
        string.tag = f"{MAIN}si"
        self.new_strings.append(etree.tostring(string, encoding="utf-8", with_tail=False))
        cell.remove(string)
        cell.set("t", "s")
        etree.SubElement(cell, f"{MAIN}v").text = str(self.shared_count + len(self.new_strings) - 1)

    def clear_unused_strings(self, old: IO[bytes], new: IO[bytes]) -> None:
        """Replaced wording would stay here. Cells count the strings, so each keeps its place."""
        new.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<sst xmlns="{MAIN[1:-1]}">'.encode())
        for number, string in enumerate(streamed(old, "si")):
            is_used = str(number) in self.used_strings
            kept = etree.tostring(string, encoding="utf-8", with_tail=False)
            new.write(kept if is_used else b"<si><t/></si>")
        new.writelines([*self.new_strings, b"</sst>"])


def _write_around(data: etree._Element, rows: IO[bytes], new: IO[bytes]) -> None:
    data[:] = [etree.Comment("rows")]
    sheet = etree.tostring(data.getroottree().getroot(), encoding="utf-8", standalone=True)
    before, _, after = sheet.partition(b"<!--rows-->")
    new.write(before)
    rows.seek(0)
    shutil.copyfileobj(rows, new)
    new.write(after)


def _unmerge(sheet: etree._Element, changes: Changes) -> None:
    """Of merged cells only the first is shown, so text in another would be lost from sight."""
    for merged in sheet.findall(f"{MAIN}mergeCells"):
        for cells in list(merged):
            left, top, right, bottom = (n or 0 for n in range_boundaries(cells.get("ref", "A1")))
            if any(
                left <= index + 1 <= right and (line, index + 1) != (top, left)
                for line in range(top, bottom + 1)
                for index in changes.get(line, ())
            ):
                merged.remove(cells)
                merged.attrib.pop("count", "")
        if not len(merged):
            sheet.remove(merged)


def _set_cell(
    row: etree._Element, number: int, index: int, text: str, rich: RichStrings
) -> tuple[etree._Element, bool]:
    """Returns the new cell, and whether it replaced a formula."""
    name = f"{get_column_letter(index + 1)}{number}"
    if len(text) > XLSX_MAX_CHARACTERS:
        raise FormatError(f"Cell {name} would pass Excel's {XLSX_MAX_CHARACTERS:,} characters.")
    cell = etree.Element(f"{MAIN}c", r=name, t="inlineStr")
    cell.append(inline_string(text, None))
    row.attrib.pop("spans", "")
    column = 0
    for old in row.findall(f"{MAIN}c"):
        letters = old.get("r", "").rstrip("0123456789")
        column = column_index_from_string(letters) if letters else column + 1
        if column > index + 1:
            old.addprevious(cell)
            return cell, False
        if column == index + 1:
            cell.set("s", old.get("s", "0"))
            cell[0] = inline_string(text, _string_of(old, rich))
            row.replace(old, cell)
            return cell, old.find(f"{MAIN}f") is not None
    row.append(cell)
    return cell, False


def _string_of(cell: etree._Element, rich: RichStrings) -> etree._Element | None:
    if shared := rich.get(shared_number(cell)):
        return etree.fromstring(shared)
    return cell.find(f"{MAIN}is")
