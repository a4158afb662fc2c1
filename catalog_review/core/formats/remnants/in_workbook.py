"""Search every part of a workbook's package."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO

from lxml import etree
from openpyxl.utils.escape import unescape

from ..tables.workbook_patch import SHARED_STRINGS, shared_number, sheet_parts, streamed
from .place import Hit, Place, Search

# Settings and formatting, whose words nobody wrote.
_WITHOUT_WORDING = ("xl/theme/", "xl/styles", "xl/printersettings/", "xl/calcchain", "[content_")
_UNREADABLE = ("docprops/thumbnail", "xl/embeddings/")
# A page header runs its formatting into its words.
_HEADER_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-F]{6}|\d+|[A-Z])')


def unreadable_parts(path: Path) -> list[str]:
    """A workbook may hold a picture of its first sheet, or other documents."""
    if not zipfile.is_zipfile(path):
        return []
    with zipfile.ZipFile(path) as archive:
        names = [name.lower() for name in archive.namelist()]
    kinds = "a preview picture", "an embedded document"
    pairs = zip(_UNREADABLE, kinds, strict=True)
    return [kind for start, kind in pairs if any(name.startswith(start) for name in names)]


def in_workbook(search: Search[Hit], path: Path) -> Iterator[tuple[Place, Hit]]:
    with zipfile.ZipFile(path) as archive:
        strings: dict[str, Hit] = {}
        for name in archive.namelist():
            if name.lower() == SHARED_STRINGS:
                with archive.open(name) as part:
                    texts = enumerate(map(_string, streamed(part, "si")))
                    strings = {str(n): hit for n, text in texts if (hit := search(text))}
        unused = dict(strings)
        sheets = {part: (n, name) for n, (name, part) in enumerate(sheet_parts(archive).items(), 1)}
        for name in archive.namelist():
            if name.lower().startswith((SHARED_STRINGS, *_WITHOUT_WORDING)):
                continue
            place = Place(_kind_of_part(name), (name,))
            if name in sheets:
                place = Place(f"sheet {sheets[name][0]}", (sheets[name][1],))
            with archive.open(name) as part:
                for cell, shared, text in _texts_in(part, name):
                    unused.pop(shared, None)
                    if hit := strings.get(shared) or search(text):
                        yield replace(place, where=place.where + cell), hit
                        if name not in sheets:
                            break
    for hit in list(unused.values())[:1]:
        yield Place("text that no cell shows any more, which Excel drops on saving"), hit


def _kind_of_part(name: str) -> str:
    kinds = {
        "comment": "a comment on a cell",
        "docprops": "the document's properties",
        "xl/workbook.xml": "the name of a sheet or range",
        "drawing": "a text box or picture",
        "pivot": "a pivot table",
        "rels": "a link",
    }
    return next((kind for word, kind in kinds.items() if word in name.lower()), "the workbook")


def _texts_in(part: IO[bytes], name: str) -> Iterator[tuple[str, str, str]]:
    """Yield the cell if it is one, the number of its shared string, and the text."""
    if not name.lower().endswith((".xml", ".rels", ".vml")):
        return
    depth = 0
    wholes = ("c", "text", "p")
    for event, node in etree.iterparse(
        part, events=("start", "end"), resolve_entities=False, recover=True
    ):
        tag = etree.QName(node).localname
        depth += (tag in wholes) * (1 if event == "start" else -1)
        if event == "start" or depth:
            continue
        if tag == "c":
            formula = node.findtext("{*}f", "")
            value = "" if shared_number(node) else node.findtext("{*}v", "")
            text = f"{_string(node)} {formula} {value}"
            yield f", cell {node.get('r', '')}", shared_number(node), text
        else:
            own = _string(node) if tag in wholes else _HEADER_CODE.sub(" ", node.text or "")
            yield from (("", "", str(text)) for text in (own, *node.attrib.values()) if text)
        node.clear()


def _string(element: etree._Element) -> str:
    return unescape("".join(run.text or "" for run in element.iter("{*}t")))
