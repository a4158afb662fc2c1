"""Recognise a catalogue file by its content, and read or write it in its own format."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from . import calm, dublin_core, tables
from .ead import reader as ead_reader
from .ead import writer as ead_writer
from .fields import LeftOut
from .limits import check_file_size
from .marc import binary, marcxml
from .recognition import recognise
from .records import Edits, FormatError, ReadLog, UnitRecord
from .tables.layout import ColumnMapping

LABELS = {
    "ead": "EAD",
    "calm": "Calm XML",
    "marcxml": "MARCXML",
    "marc21": "MARC 21",
    "oai_dc": "Dublin Core",
    # One without records, which might have been in any format.
    "oai": "OAI-PMH reply",
    **tables.LABELS,
}
_READERS = {
    "ead": ead_reader.read,
    "calm": calm.read,
    "marcxml": marcxml.read,
    "marc21": binary.read,
    "oai_dc": dublin_core.read,
    "oai": dublin_core.read,
}
# Those that always have a place for an addition return nothing.
Writer = Callable[[Path, Edits, IO[bytes]], list[LeftOut] | None]
_WRITERS: dict[str, Writer] = {
    "ead": ead_writer.write,
    "calm": calm.write,
    "marcxml": marcxml.write,
    "marc21": binary.write,
    "oai_dc": dublin_core.write,
    "oai": dublin_core.write,
}


def detect(path: Path) -> str:
    """Return the format's slug, or raise FormatError if the file is no catalogue."""
    check_file_size(path)
    return recognise(path) or tables.detect(path)


def read(
    path: Path, format: str, read_log: ReadLog, mapping: ColumnMapping | None = None
) -> Iterator[UnitRecord]:
    """Yield the units, parents first. Only spreadsheets take a mapping of columns."""
    check_file_size(path)
    if format not in _READERS:
        yield from tables.read(path, format, read_log, mapping)
        return
    is_empty = True
    for unit in _READERS[format](path, read_log):
        is_empty = False
        yield unit
    if is_empty and not read_log.messages:
        read_log.messages.append(
            "The reply lists only deleted records."
            if read_log.deleted_oai_identifiers
            else "The file holds no descriptions."
        )


def write(
    path: Path, format: str, edits: Edits, out: Path, mapping: ColumnMapping | None = None
) -> list[LeftOut]:
    """Copy the source to `out` with the edits applied. Returns the additions that it left out."""
    if format not in _WRITERS:
        return tables.write(path, format, edits, out, mapping)
    if edits.units:
        return _write_whole(_WRITERS[format], path, edits, out)
    shutil.copyfile(path, out)
    return []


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
