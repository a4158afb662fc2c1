"""Tell the XML and MARC formats apart by their content."""

import re
from pathlib import Path

from .markup.decoding import looks_like_xml, utf8_chunks
from .markup.parser import Parser
from .records import FormatError, ReadLog

# Elements that close early in a file of each format.
_MARKS = {
    "eadheader": "ead",
    "control": "ead",
    "did": "ead",
    "ead": "ead",
    "DScribeRecord": "calm",
    "leader": "marcxml",
    "datafield": "marcxml",
    "dc": "oai_dc",
}
_EMPTY_ROOTS = {"OAI-PMH": "oai", "DScribeDatabase": "calm"}
# The last entry of a record's directory. Leaders are too often damaged to rely on.
_MARC_DIRECTORY = re.compile(rb"\w{3}\d{9}\x1e")


def recognise(path: Path) -> str | None:
    """Return the slug of an XML or MARC format, or None if the file is neither."""
    if looks_like_xml(path):
        return _xml_format(path)
    with path.open("rb") as file:
        head = file.read(100_000)
    return "marc21" if _MARC_DIRECTORY.search(head) and not head.startswith(b"PK") else None


def _xml_format(path: Path) -> str:
    parser = Parser({*_MARKS, "header"}, ReadLog())
    in_passing = None
    try:
        for node in parser.parse(utf8_chunks(path)):
            above = {ancestor.name for ancestor in node.ancestors()}
            format = _MARKS.get(node.name)
            if format == "ead" and "ead" not in above | {node.name}:
                continue
            # METS often puts a summary in MARC or Dublin Core before the finding aid.
            if format and format != "ead" and "mets" in above:
                in_passing = in_passing or format
            elif format:
                return format
    except FormatError:
        if not any(root.name.lower() == "html" for root in parser.document.elements()):
            raise
    root = parser.document.elements()[0] if parser.document.elements() else parser.document
    if root.name.lower() == "html":
        raise FormatError("The file is a web page. Download the catalogue's XML export instead.")
    if in_passing:
        return in_passing
    if root.name in _EMPTY_ROOTS and not any(root.descendants("metadata")):
        return _EMPTY_ROOTS[root.name]
    if root.name == "collection" and not root.elements():
        return "marcxml"
    raise FormatError(
        f"The file is XML (<{root.tag}>), but holds no EAD, Calm, MARCXML or Dublin Core records."
    )
