"""Recognise the files that we do not read, and say what to export instead."""

import mmap
import re
import zipfile
from pathlib import Path

from .records import FormatError

_FROM_CATALOGUE = "Export the descriptions from your catalogue as EAD, MARC, Dublin Core or CSV."
_DOCUMENT = (
    "The file is {}, which cannot be read. If it holds a box list, copy the table into a "
    "spreadsheet and import that. If it was made from a catalogue, export EAD or CSV from there."
)
_WORD = _DOCUMENT.format("a Word document")
_ADLIB = (
    "The file is {}, which cannot be read. In Adlib or Axiell Collections, export the records as "
    "CSV or Excel, or as EAD."
)
_BY_OPENING = {
    rb"%PDF-": _DOCUMENT.format("a PDF"),
    rb"\{\\rtf": _DOCUMENT.format("a Word document in Rich Text Format"),
    rb"\xffWPC": _DOCUMENT.format("a WordPerfect document"),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*": (
        f"The file is a picture, which cannot be read. {_FROM_CATALOGUE}"
    ),
    rb"(?s:.{4})Standard (Jet|ACE) DB": (
        "The file is an Access database, which cannot be read. In Access, export the table of "
        "descriptions to Excel."
    ),
}
_BY_TEXT = {
    r'\{\s*("[^"\n]*"\s*:|\}\s*\Z)|\[\s*(\{\s*"[^"\n]*"\s*:|\]\s*\Z|\[\s*")': (
        "The file is JSON, which cannot be read. From ArchivesSpace, export EAD or connect to it "
        "here. From another system, export EAD, MARC, Dublin Core or CSV."
    ),
    r"=(LDR|000)  ": (
        "The file is in MarcEdit’s text format (.mrk), which cannot be read. In MarcEdit, compile "
        "it to a MARC file (.mrc) or convert it to MARCXML."
    ),
    r"(:\w[\w ]*\s*\n)?-[A-Z]\w+\s*\n(?s:.*?)\n-(RefNo|Title|Level|Description|Surname)\s*\n"
    r"|:\w[\w ]*\s*\n-[A-Z]\w+\s*\n": (
        "The file is in Calm’s Natural format, which cannot be read. In Calm, export the records "
        "again and choose XML."
    ),
    r"([%\w]{2} .*\n( .*\n)*)+\*\*\s*(\n|\Z)": _ADLIB.format("an Adlib tagged file"),
    r"@(prefix|base) ": (
        "The file is RDF in Turtle, which cannot be read as a catalogue. Export RDF/XML with "
        "Dublin Core, or CSV. A vocabulary belongs under Term lists."
    ),
}
_BY_MEMBER = {
    "word/document.xml": _WORD,
    "ppt/presentation.xml": _DOCUMENT.format("a PowerPoint presentation"),
    "Index/Document.iwa": (
        "The file is from Apple’s Pages or Numbers, and cannot be read. Put the list in Numbers "
        "and export it to Excel."
    ),
}
# By the root element, in lower case.
_BY_ROOT = {
    "html": "The file is a web page. Download the catalogue's XML export instead.",
    "adlibxml": _ADLIB.format("Adlib XML"),
    "worddocument": _WORD,
    "workbook": "The file is an Excel 2003 XML spreadsheet. In Excel, save it as XLSX.",
    "fmpxmlresult": "The file is FileMaker XML. In FileMaker, export the records to Excel.",
    "itemcontainer": (
        "The file is Omeka’s own XML, which cannot be read. In Omeka, export CSV, or harvest it "
        "with OAI-PMH as Dublin Core."
    ),
    "vfpdata": (
        "The file is FoxPro XML, as PastPerfect writes it. In PastPerfect, export Dublin Core XML "
        "or Excel."
    ),
} | {
    root: f"The file is {name}, which cannot be read. {_FROM_CATALOGUE}"
    for roots, name in (
        ("lido lidowrap", "LIDO"),
        ("tei tei.2 teicorpus", "TEI"),
        ("vra", "VRA Core"),
        ("pbcorecollection pbcoredescriptiondocument", "PBCore"),
        ("mads madscollection", "MADS"),
        ("rss feed", "a news feed"),
        ("svg", "a picture"),
    )
    for root in roots.split()
}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def refuse_by_root(root: str) -> None:
    if message := _BY_ROOT.get(root.lower()):
        raise FormatError(message)


def refuse_known(path: Path, head: bytes) -> None:
    """Raise FormatError if a file that is not XML is of a kind that we know and do not read."""
    if message := _reason(path, head):
        raise FormatError(message)


def _reason(path: Path, head: bytes) -> str | None:
    if head.startswith(b"PK"):
        return _zipped_reason(path, head)
    if head.startswith(_COMPOUND_FILE):
        return _compound_reason(path)
    for opening, message in _BY_OPENING.items():
        if re.match(opening, head):
            return message
    encoding = "utf-16" if head[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    text = head[:4000].decode(encoding, "replace").lstrip()
    return next((message for opening, message in _BY_TEXT.items() if re.match(opening, text)), None)


def _zipped_reason(path: Path, head: bytes) -> str | None:
    if b"application/vnd.oasis.opendocument.text" in head[:200]:
        return _DOCUMENT.format("an OpenDocument text")
    try:
        with zipfile.ZipFile(path) as archive:
            return next(filter(None, map(_BY_MEMBER.get, archive.namelist())), None)
    except zipfile.BadZipFile:
        return None


def _compound_reason(path: Path) -> str | None:
    """Old Word and Excel files differ only in the names of their streams."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        word, excel = (
            data.find(f"{n}\0".encode("utf-16-le")) for n in ("WordDocument", "Workbook")
        )
    # Either may be embedded in the other, whose own stream is listed first.
    return _WORD if word >= 0 and not 0 <= excel < word else None
