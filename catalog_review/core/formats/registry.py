"""The catalogue file formats: detect a file's format by its content, and read or write it."""

import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

from . import calm, eac, mods
from . import dublin_core as dc
from .archivesspace import reader as aspace_reader
from .archivesspace.records import FETCHED
from .ead import reader as ead_reader
from .ead import writer as ead_writer
from .fields import LeftOut
from .limits import check_file_size
from .marc import binary, marcxml
from .markup.decoding import looks_like_xml, utf8_chunks
from .markup.parser import Everything, Parser
from .other_text import report_left_out
from .records import Edits, FormatError, ReadLog, UnitRecord
from .refusals import refuse_by_root, refuse_known
from .tables.layout import (
    ASPACE_BULK,
    ASPACE_UPDATE,
    ATOM_AUTHORITY,
    ATOM_CSV,
    BOX_LIST,
    DSPACE,
    OMEKA,
    ColumnMapping,
    find_layout,
)
from .tables.reader import read_layout
from .tables.writer import write_layout

# Those that always have a place for an addition return nothing.
Writer = Callable[[Path, Edits, IO[bytes]], list[LeftOut] | None]


@dataclass(frozen=True)
class Format:
    label: str
    syntax: Literal["xml", "iso2709", "table", "json"]
    # Tables have none of their own: they are read and written by their layout.
    reader: Callable[[Path, ReadLog], Iterator[UnitRecord]] | None = None
    writer: Writer | None = None
    # XML elements that only such a file has, and the root of one without records.
    marks: tuple[str, ...] = ()
    empty_root: str = ""


# By the slug that is stored with each source.
FORMATS = {
    "ead": Format("EAD", "xml", ead_reader.read, ead_writer.write, ("ead",)),
    "calm": Format("Calm XML", "xml", calm.read, calm.write, ("DScribeRecord",), "DScribeDatabase"),
    "marcxml": Format("MARCXML", "xml", marcxml.read, marcxml.write, ("leader", "datafield")),
    "marc21": Format("MARC 21", "iso2709", binary.read, binary.write),
    "oai_dc": Format("Dublin Core", "xml", dc.read, dc.write),
    "mods": Format("MODS", "xml", mods.read, mods.write, ("mods",), "modsCollection"),
    "eac": Format("EAC-CPF", "xml", eac.read, eac.write, ("eac-cpf", "eac")),
    # One without records, which might have been in any format.
    "oai": Format("OAI-PMH reply", "xml", dc.read, dc.write, empty_root="OAI-PMH"),
    # Never detected: only a fetch makes one. Its revisions go back through the API.
    FETCHED: Format("Fetched from ArchivesSpace", "json", aspace_reader.read),
    ATOM_CSV: Format("AtoM CSV", "table"),
    ASPACE_BULK: Format("ArchivesSpace bulk spreadsheet", "table"),
    ASPACE_UPDATE: Format("ArchivesSpace bulk update spreadsheet", "table"),
    ATOM_AUTHORITY: Format("AtoM authority CSV", "table"),
    OMEKA: Format("Omeka table", "table"),
    DSPACE: Format("DSpace table", "table"),
    BOX_LIST: Format("Box list", "table"),
}
# The last entry of a record's directory. Leaders are too often damaged to rely on.
_MARC_DIRECTORY = re.compile(rb"\w{3}\d{9}\x1e")


def detect(path: Path) -> str:
    """Return the format's slug, or raise FormatError if the file is no catalogue."""
    check_file_size(path)
    if looks_like_xml(path):
        return _xml_format(path)
    with path.open("rb") as file:
        head = file.read(100_000)
    is_marc = _MARC_DIRECTORY.search(head) and not head.startswith((b"PK", b"\xd0\xcf"))
    if is_marc:
        return "marc21"
    refuse_known(path, head)
    return find_layout(path).format


def read(
    path: Path, format: str, read_log: ReadLog, mapping: ColumnMapping | None = None
) -> Iterator[UnitRecord]:
    """Yield the units, parents first. Only spreadsheets take a mapping of columns."""
    check_file_size(path)
    if not (reader := FORMATS[format].reader):
        yield from read_layout(find_layout(path, mapping, format), read_log)
        report_left_out(read_log)
        return
    is_empty = True
    for unit in reader(path, read_log):
        is_empty = False
        yield unit
    if is_empty and not read_log.messages:
        read_log.messages.append(
            "The reply lists only deleted records."
            if read_log.deleted_oai_identifiers
            else "The file holds no descriptions."
        )
    report_left_out(read_log)


def write(
    path: Path, format: str, edits: Edits, out: Path, mapping: ColumnMapping | None = None
) -> list[LeftOut]:
    """Copy the source to `out` with the edits applied. Returns the additions that it left out."""
    if not edits.units:
        shutil.copyfile(path, out)
        return []
    if writer := FORMATS[format].writer:
        return _write_whole(writer, path, edits, out)
    with out.open("wb") as file:
        return write_layout(find_layout(path, mapping, format), edits, file)


def write_as_marcxml(path: Path, edits: Edits, out: Path) -> None:
    """Write a binary MARC source as MARCXML, for when `write` raises RecordTooLong."""
    _write_whole(binary.write_as_marcxml, path, edits, out)


def _write_whole(writer: Writer, path: Path, edits: Edits, out: Path) -> list[LeftOut]:
    try:
        with out.open("wb") as file:
            return writer(path, edits, file) or []
    except FormatError:
        out.unlink()
        raise


def _xml_format(path: Path) -> str:
    marks = {mark: slug for slug, format in FORMATS.items() for mark in format.marks}
    parser, dublin_core = Parser(Everything(), ReadLog()), dc.RecordFinder()
    in_passing, names = None, set()
    try:
        for node in parser.parse(utf8_chunks(path)):
            lineage = [node, *node.ancestors()][-2::-1]
            refuse_by_root(lineage[0].name)
            names.add(node.name)
            # A record may quote one in another format, so the outermost decides.
            format = next(filter(None, (marks.get(above.name) for above in lineage)), None)
            format = format or ("oai_dc" if dublin_core.is_record(node) else None)
            # METS often puts a summary in MARC, MODS or Dublin Core before the finding aid.
            if format and format != "ead" and any(above.name == "mets" for above in lineage):
                in_passing = in_passing or format
            elif format:
                return format
    except FormatError:
        refuse_by_root("".join(parser.open_names[:1]))
        raise
    if in_passing:
        return in_passing
    for slug, known in FORMATS.items():
        if node.name == known.empty_root and "metadata" not in names:
            return slug
    if node.name == "OAI-PMH":
        raise FormatError(
            "The reply holds records in a format that cannot be read. Ask the repository for "
            "oai_dc, or for EAD, MARCXML or MODS."
        )
    if names == {"collection"}:
        return "marcxml"
    raise FormatError(
        f"The file is XML (<{node.tag}>), but holds no EAD, Calm, MARCXML, Dublin Core, MODS or "
        "EAC-CPF records. Export one of those from your catalogue, or a spreadsheet."
    )
