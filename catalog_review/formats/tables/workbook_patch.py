"""Change cells of an XLSX workbook in place, keeping its styles, lists and other sheets."""

import posixpath
import re
import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import IO

from lxml import etree
from openpyxl.utils import column_index_from_string, get_column_letter

from catalog_review.formats.records import FormatError
from catalog_review.formats.spreadsheet import XLSX_MAX_CHARACTERS, xml_safe

# New text by row number, then by column index.
Changes = dict[int, dict[int, str]]

_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
# Excel rebuilds this list of formula cells, and calls a file damaged if it is out of date.
_FORMULA_INDEX = "xl/calcChain.xml"


def patch_workbook(path: Path, changes: dict[str, Changes], out: IO[bytes]) -> None:
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as target:
        by_part = {part: changes.get(name) for name, part in _sheet_parts(source).items()}
        lost_formula = False
        for name in sorted(source.namelist(), key=lambda name: name == _FORMULA_INDEX):
            if name == _FORMULA_INDEX and lost_formula:
                continue
            with source.open(name) as old, target.open(name, "w") as new:
                if sheet_changes := by_part.get(name):
                    lost_formula |= _patch_sheet(old, sheet_changes, new)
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
    return {s.get("name", ""): parts[s.get(_RELATION)] for s in book.iter(f"{_MAIN}sheet")}


def _patch_sheet(old: IO[bytes], changes: Changes, new: IO[bytes]) -> bool:
    """Stream the rows through a temporary file. Tells whether a formula was replaced."""
    lost_formula = False
    number = 0
    with tempfile.TemporaryFile() as rows:
        parser = etree.iterparse(old, tag=f"{_MAIN}row", resolve_entities=False)
        for _, row in parser:
            number = int(row.get("r") or number + 1)
            for index, text in changes.get(number, {}).items():
                lost_formula |= _set_cell(row, number, index, text)
            rows.write(etree.tostring(row, encoding="utf-8", with_tail=False))
            row.clear()
            data = next(row.iterancestors())
            del data[: data.index(row)]
        data[:] = [etree.Comment("rows")]
        sheet = data.getroottree().getroot()
        # The recorded size is optional, and wrong once a column is added.
        etree.strip_elements(sheet, f"{_MAIN}dimension")
        before, _, after = etree.tostring(sheet, encoding="utf-8", standalone=True).partition(
            b"<!--rows-->"
        )
        new.write(before)
        rows.seek(0)
        shutil.copyfileobj(rows, new)
        new.write(after)
    return lost_formula


def _set_cell(row: etree._Element, number: int, index: int, text: str) -> bool:
    name = f"{get_column_letter(index + 1)}{number}"
    if len(text) > XLSX_MAX_CHARACTERS:
        raise FormatError(f"Cell {name} would pass Excel's {XLSX_MAX_CHARACTERS:,} characters.")
    cell = etree.Element(f"{_MAIN}c", r=name, t="inlineStr")
    content = etree.SubElement(etree.SubElement(cell, f"{_MAIN}is"), f"{_MAIN}t")
    content.text = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", xml_safe(text))
    content.set(_XML_SPACE, "preserve")
    row.attrib.pop("spans", "")
    column = 0
    for old in row.findall(f"{_MAIN}c"):
        letters = old.get("r", "").rstrip("0123456789")
        column = column_index_from_string(letters) if letters else column + 1
        if column > index + 1:
            old.addprevious(cell)
            return False
        if column == index + 1:
            cell.set("s", old.get("s", "0"))
            row.replace(old, cell)
            return old.find(f"{_MAIN}f") is not None
    row.append(cell)
    return False
