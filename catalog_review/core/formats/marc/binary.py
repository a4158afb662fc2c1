"""Binary MARC 21 files, in UTF-8 or MARC-8."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import IO
from xml.sax.saxutils import escape

from ..fields import check_all_found
from ..records import Edits, FormatError, ReadLog, RecordTooLong, UnitEdit, UnitRecord
from .fields import is_authority
from .iso2709 import SUBFIELD, DamagedRecord, Record, assemble, parse, pieces
from .marcxml import field_markup
from .record import MarcField
from .revision import new_fields, revised_fields
from .units import unit_of

_MAX_MESSAGES = 50


def read(path: Path, read_log: ReadLog) -> Iterator[UnitRecord]:
    faults = units = 0
    guessed: Counter[str] = Counter()
    for position, (_, data) in enumerate(pieces(path)):
        if not data:
            continue
        try:
            record = parse(data)
            unit = unit_of(position, record.leader.decode("latin-1"), record.decoded(), read_log)
        except DamagedRecord as error:
            fault = f"{error}, and was left out"
        else:
            fault = "" if record.has_sound_leader else "a damaged leader, but its fields were read"
            units += 1
            if record.is_guessed:
                guessed[record.encoding] += 1
            yield unit
        faults += bool(fault)
        if fault and faults <= _MAX_MESSAGES:
            read_log.messages.append(f"Record {position + 1} has {fault}.")
    if faults and not units:
        raise FormatError(f"No MARC record could be read. {read_log.messages[0]}")
    read_log.messages += [
        f"Records that are not in the encoding that they declare, and were read as {encoding}: "
        f"{count:,}. Check their accented letters."
        for encoding, count in guessed.items()
    ]
    if faults > _MAX_MESSAGES:
        read_log.messages.append(f"{faults - _MAX_MESSAGES:,} more records are damaged.")


def write(path: Path, edits: Edits, out: IO[bytes]) -> None:
    found = []
    for position, (padding, data) in enumerate(pieces(path)):
        if data and position in edits.units:
            found.append(position)
            record = parse(data)
            if _edit(record, edits.units[position], edits.revised_on):
                data = assemble(record) or b""
            if not data:
                raise RecordTooLong(
                    f"Record {position + 1} has grown past what binary MARC can hold (99,999 bytes "
                    "a record, 9,999 a field). Export it as MARCXML, which has no such limit."
                )
        out.write(padding + data)
    check_all_found(edits.units, found)


def write_as_marcxml(path: Path, edits: Edits, out: IO[bytes]) -> None:
    """Write the revised records as MARCXML, for those that binary MARC can no longer hold."""
    out.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
    out.write(b'<collection xmlns="http://www.loc.gov/MARC21/slim">\n')
    for position, (_, data) in enumerate(pieces(path)):
        try:
            record = parse(data)
            _edit(record, edits.units.get(position, UnitEdit()), edits.revised_on)
            fields = "\n".join(map(field_markup, record.decoded()))
        except DamagedRecord:
            # It was reported on import, and is no unit.
            continue
        leader = re.sub(rb"[^ -~]", b" ", record.leader).decode().ljust(24)
        leader = escape(f"{leader[:9]}a{leader[10:24]}")
        out.write(f"<record>\n<leader>{leader}</leader>\n{fields}\n</record>\n".encode())
    out.write(b"</collection>\n")


def _edit(record: Record, edit: UnitEdit, when: date) -> bool:
    fields = record.decoded()
    of_authority = is_authority(record.leader.decode("latin-1"), fields)
    changed = revised_fields(fields, of_authority, edit, when)
    following: dict[int, list[tuple[bytes, bytes]]] = {}
    for index, marc in new_fields(fields, of_authority, edit):
        following.setdefault(index, []).append((marc.tag.encode(), _encoded(marc, record, {})))
    edited = []
    for index, (tag, data) in enumerate(record.fields):
        if index not in changed:
            edited.append((tag, data))
        elif changed[index].subfields:
            own = dict(zip(fields[index].subfields, data.split(SUBFIELD)[1:], strict=False))
            edited.append((tag, _encoded(changed[index], record, own)))
        edited += following.get(index, [])
    record.fields = edited
    return bool(changed or following)


def _encoded(marc: MarcField, record: Record, own: dict[tuple[str, str], bytes]) -> bytes:
    """Subfields that have not changed keep their `own` bytes."""
    subfields = [
        own.get((code, value)) or code.encode() + record.encode(value)
        for code, value in marc.subfields
    ]
    return SUBFIELD.join(subfields if marc.tag < "010" else [marc.indicators.encode(), *subfields])
