"""The encoding that an XML file declares. Offsets always count bytes of UTF-8."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from ..records import FormatError

CHUNK_BYTES = 128 * 1024

# The signatures of appendix F of the XML specification.
_SIGNATURES = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"<\0": "utf-16-le",
    b"\0<": "utf-16-be",
}
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.-]+)["']""")
_OPENING = re.compile(r"\ufeff?\s*<[?!\w]")


def _unassigned(error: UnicodeError) -> tuple[str | bytes, int]:
    """Windows stores five bytes that Python's code page lacks. Other characters get references."""
    assert isinstance(error, UnicodeDecodeError | UnicodeEncodeError)
    part = error.object[error.start : error.start + 1]
    if isinstance(part, bytes):
        return part.decode("latin-1"), error.start + 1
    is_unassigned = part in "\x81\x8d\x8f\x90\x9d"
    return part.encode("latin-1") if is_unassigned else f"&#{ord(part)};", error.start + 1


codecs.register_error("windows", _unassigned)


def encoder_for(path: Path) -> codecs.IncrementalEncoder:
    encoding = encoding_of(path)
    errors = "windows" if encoding == "cp1252" else "xmlcharrefreplace"
    return codecs.getincrementalencoder(encoding)(errors)


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4096)


def encoding_of(path: Path) -> str:
    """Return the codec named by the byte order mark or the XML declaration."""
    head = _head(path)
    for signature, encoding in _SIGNATURES.items():
        if head.startswith(signature):
            return encoding
    found = _DECLARATION.match(head)
    name = found[1].decode() if found else "utf-8"
    if name.lower() == "utf-16":
        # So says .NET of any XML that it has written to a string, however that is then saved.
        return "utf-8"
    try:
        if b"<?xml ".decode(name) == "<?xml ":
            return codecs.lookup(name).name
    except (LookupError, UnicodeError):
        pass
    raise FormatError(
        f"Line 1: the file declares the encoding {name}, but is not readable as that."
    )


def looks_like_xml(path: Path) -> bool:
    return bool(_OPENING.match(_head(path).decode(encoding_of(path), "replace")))


def utf8_chunks(path: Path) -> Iterator[bytes]:
    """Yield the file in pieces, as UTF-8."""
    encoding = encoding_of(path)
    decoder = codecs.getincrementaldecoder(encoding)(
        "windows" if encoding == "cp1252" else "strict"
    )
    line = 1
    with path.open("rb") as file:
        while chunk := file.read(CHUNK_BYTES):
            try:
                text = decoder.decode(chunk, final=not file.peek(1))
            except UnicodeDecodeError as error:
                line += error.object[: error.start].decode(encoding, "replace").count("\n")
                raise FormatError(
                    f"Line {line}: the file should be in {encoding.upper()}, but holds a character "
                    "in another encoding. Save it as UTF-8, or correct the encoding in line 1."
                ) from None
            line += text.count("\n")
            yield text.encode()
