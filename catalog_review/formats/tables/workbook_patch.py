"""Change cells of an XLSX workbook in place, keeping its styles, lists and other sheets."""

import posixpath
import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import IO

from lxml import etree
from openpyxl.utils import column_index_from_string, get_column_letter

from catalog_review.formats.records import FormatError
from catalog_review.formats.spreadsheet import XLSX_MAX_CHARACTERS
from catalog_review.formats.tables.rich_text import MAIN, inline_string

# New text by row number, then by column index.
Changes = dict[int, dict[int, str]]
# The shared strings that have fonts of their own, as XML, by the number that cells refer to.
RichStrings = dict[str, bytes]

_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
# Excel rebuilds this list of formula cells, and calls a file damaged if it is out of date.
_FORMULA_INDEX = "xl/calcChain.xml"


def patch_workbook(path: Path, changes: dict[str, Changes], out: IO[bytes]) -> None:
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as target:
        by_part = {part: changes.get(name) for name, part in _sheet_parts(source).items()}
        rich = _rich_strings(source)
        lost_formula = False
        for name in sorted(source.namelist(), key=lambda name: name == _FORMULA_INDEX):
            if name == _FORMULA_INDEX and lost_formula:
                continue
            with source.open(name) as old, target.open(name, "w") as new:
                if sheet_changes := by_part.get(name):
                    lost_formula |= _patch_sheet(old, sheet_changes, rich, new)
                else:
                    shutil.copyfileobj(old, new)


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    parser = etree.XMLParser(resolve_entities=False)
    book = etree.fromstring(archive.read("xl/workbook.xml"), parser)
    relations = etree.fromstring(archive.read("xl/_rels/workbook.xml.rels"), parser)
    parts = {
        relation.get("Id"): posixpath.join("/xl", relation.get("Target", "")).lstrip("/")
        for relation in relations
    }
    return {s.get("name", ""): parts[s.get(_RELATION)] for s in book.iter(f"{MAIN}sheet")}


def _rich_strings(archive: zipfile.ZipFile) -> RichStrings:
    rich = {}
    for name in archive.namelist():
        if name.lower() != "xl/sharedstrings.xml":
            continue
        with archive.open(name) as part:
            strings = etree.iterparse(part, tag=f"{MAIN}si", resolve_entities=False)
            for number, (_, string) in enumerate(strings):
                if string.find(f"{MAIN}r") is not None:
                    rich[str(number)] = etree.tostring(string, with_tail=False)
                string.clear()
    return rich


def _patch_sheet(old: IO[bytes], changes: Changes, rich: RichStrings, new: IO[bytes]) -> bool:
    """Stream the rows through a temporary file. Tells whether a formula was replaced."""
    lost_formula = False
    number = 0
    with tempfile.TemporaryFile() as rows:
        parser = etree.iterparse(old, tag=f"{MAIN}row", resolve_entities=False)
        for _, row in parser:
            number = int(row.get("r") or number + 1)
            for index, text in changes.get(number, {}).items():
                lost_formula |= _set_cell(row, number, index, text, rich)
            rows.write(etree.tostring(row, encoding="utf-8", with_tail=False))
            row.clear()
            data = next(row.iterancestors())
            del data[: data.index(row)]
        data[:] = [etree.Comment("rows")]
        sheet = data.getroottree().getroot()
        # The recorded size is optional, and wrong once a column is added.
        etree.strip_elements(sheet, f"{MAIN}dimension")
        before, _, after = etree.tostring(sheet, encoding="utf-8", standalone=True).partition(
            b"<!--rows-->"
        )
        new.write(before)
        rows.seek(0)
        shutil.copyfileobj(rows, new)
        new.write(after)
    return lost_formula


def _set_cell(row: etree._Element, number: int, index: int, text: str, rich: RichStrings) -> bool:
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
            return False
        if column == index + 1:
            cell.set("s", old.get("s", "0"))
            cell[0] = inline_string(text, _string_of(old, rich))
            row.replace(old, cell)
            return old.find(f"{MAIN}f") is not None
    row.append(cell)
    return False


def _string_of(cell: etree._Element, rich: RichStrings) -> etree._Element | None:
    if cell.get("t") == "s" and (shared := rich.get(cell.findtext(f"{MAIN}v", "").strip())):
        return etree.fromstring(shared)
    return cell.find(f"{MAIN}is")
