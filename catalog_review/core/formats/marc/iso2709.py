"""Take binary MARC records apart and put them together, leaving untouched bytes as they are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..limits import MEGABYTE
from ..records import FormatError
from . import marc8
from .record import MarcField

RECORD_END, FIELD_END, SUBFIELD = b"\x1d", b"\x1e", b"\x1f"
MAX_RECORD_BYTES, MAX_FIELD_BYTES = 99_999, 9_999
UTF8, MARC8, WINDOWS = "UTF-8", "MARC-8", "Windows-1252"

_LEADER_BYTES, _ENTRY_BYTES = 24, 12
# What editors and transfers leave between records.
_PADDING = b"\r\n\t \x00\x1a\xef\xbb\xbf"
_DIRECTORY = re.compile(rb"(?:[0-9A-Za-z]{3}[0-9]{9})+")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A control character, a faulty byte, or a subfield without a code.
_UNUSUAL = re.compile("[\x00-\x1f\ufffd-\uffff](?<!\x1f(?=[ -~]))")


class DamagedRecord(Exception):
    """The message says which part."""


@dataclass(slots=True)
class Record:
    leader: bytes
    # Each field's tag and bytes, in the directory's order.
    fields: list[tuple[bytes, bytes]]
    encoding: str
    has_sound_leader: bool

    @property
    def is_guessed(self) -> bool:
        """Bytes that are valid UTF-8 leave no doubt."""
        return self.encoding == WINDOWS or (self.encoding == MARC8 and self.leader[9:10] == b"a")

    def decoded(self) -> list[MarcField]:
        try:
            return [self._decode_field(tag.decode(), data) for tag, data in self.fields]
        except UnicodeError:
            raise DamagedRecord(f"text that is not {self.encoding}") from None

    def encode(self, text: str) -> bytes:
        if self.encoding == WINDOWS:
            return marc8.encode_as_windows(text)
        return text.encode() if self.encoding == UTF8 else marc8.encode(text)

    def _decode(self, data: bytes) -> str:
        if self.encoding == WINDOWS:
            return _CONTROLS.sub("", marc8.decode_as_windows(data))
        return _CONTROLS.sub("", data.decode() if self.encoding == UTF8 else marc8.decode(data))

    def _decode_field(self, tag: str, data: bytes) -> MarcField:
        if tag < "010":
            return MarcField(tag, subfields=[("", self._decode(data))])
        if self.encoding == UTF8 or (data.isascii() and b"&#x" not in data):
            # Most fields need no more than this.
            text = data.decode(errors="replace")
            if not _UNUSUAL.search(text):
                opening, *values = text.split("\x1f")
                if opening.isascii() and opening.isprintable():
                    return MarcField(tag, opening, [(value[0], value[1:]) for value in values])
        indicators, *parts = data.split(SUBFIELD)
        subfields = [(_printable(part[:1]) or " ", self._decode(part[1:])) for part in parts]
        return MarcField(tag, _printable(indicators), subfields)


def _printable(data: bytes) -> str:
    return re.sub(rb"[^ -~]", b" ", data).decode()


def pieces(path: Path) -> Iterator[tuple[bytes, bytes]]:
    """Yield (padding, record), which together are the whole file.

    Records are found by their terminators, so one wrong length does not spoil the rest.
    """
    rest = b""
    with path.open("rb") as file:
        while chunk := file.read(MEGABYTE):
            *records, rest = (rest + chunk).split(RECORD_END)
            for record in records:
                yield _unpadded(record + RECORD_END)
            if len(rest) > 10 * MAX_RECORD_BYTES:
                raise FormatError("The file is not MARC: a record runs on far past 99,999 bytes.")
    yield _unpadded(rest)


def _unpadded(piece: bytes) -> tuple[bytes, bytes]:
    record = piece.lstrip(_PADDING)
    return piece[: len(piece) - len(record)], record


def parse(data: bytes) -> Record:
    if not data.endswith((RECORD_END, FIELD_END)):
        raise DamagedRecord("an end that is cut off")
    head, _, body = data.removesuffix(RECORD_END).partition(FIELD_END)
    # The directory is measured from its end, in case the leader has lost or gained a byte.
    entries = round((len(head) - _LEADER_BYTES) / _ENTRY_BYTES)
    split = max(len(head) - entries * _ENTRY_BYTES, 0)
    leader, directory = head[:split], head[split:]
    contents = body.split(FIELD_END)[:-1]
    if not _DIRECTORY.fullmatch(directory) or len(contents) != entries:
        raise DamagedRecord("a damaged directory")
    listed = [directory[n : n + _ENTRY_BYTES] for n in range(0, len(directory), _ENTRY_BYTES)]
    # Lengths are often wrong after a change of encoding, but the order of offsets holds.
    stored = sorted(range(entries), key=lambda n: listed[n][7:])
    content_of = dict(zip(stored, contents, strict=True))
    return Record(
        leader=leader,
        fields=[(entry[:3], content_of[n]) for n, entry in enumerate(listed)],
        encoding=_encoding(body, says_utf8=leader[9:10] == b"a"),
        has_sound_leader=len(leader) == _LEADER_BYTES
        and leader[:5] == b"%05d" % len(data)
        and leader[12:17] == b"%05d" % (len(head) + 1),
    )


def _encoding(body: bytes, says_utf8: bool) -> str:
    """MARC-8 accents stand before plain letters, which is never valid UTF-8."""
    if body.isascii():
        return UTF8 if says_utf8 else MARC8
    valid = body.decode(errors="ignore")
    # With some letters in UTF-8, any other bytes are damage.
    if valid.encode() == body or (says_utf8 and not valid.isascii() and b"\x1b" not in body):
        return UTF8
    return MARC8 if marc8.is_likely(body) else WINDOWS


def assemble(record: Record) -> bytes | None:
    """Return the record's bytes, or None if it is too long for the format."""
    directory, offset = [], 0
    for tag, data in record.fields:
        if len(data) + 1 > MAX_FIELD_BYTES:
            return None
        directory.append(b"%s%04d%05d" % (tag, len(data) + 1, offset))
        offset += len(data) + 1
    base = _LEADER_BYTES + _ENTRY_BYTES * len(directory) + 1
    if base + offset + 1 > MAX_RECORD_BYTES:
        return None
    old = record.leader.ljust(_LEADER_BYTES)
    leader = b"%05d%s%05d%s" % (base + offset + 1, old[5:12], base, old[17:_LEADER_BYTES])
    body = b"".join(data + FIELD_END for _, data in record.fields)
    return leader + b"".join(directory) + FIELD_END + body + RECORD_END
