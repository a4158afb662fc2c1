"""MARC-8 text. Characters outside its Latin sets are spelled &#xXXXX;, as MARC 21 provides."""

import re
import unicodedata

from pymarc.marc8 import MARC8ToUnicode
from pymarc.marc8_mapping import CODESETS

_EXTENDED_LATIN = {
    chr(point): (bytes([byte]), bool(is_combining))
    for byte, (point, is_combining) in CODESETS[MARC8ToUnicode.ansel].items()
    if byte > 0xA0
}
_REFERENCE = re.compile(r"&#x([0-9A-Fa-f]{4}|10[0-9A-Fa-f]{4}|[0-9A-Fa-f]{5});")


def decode(data: bytes) -> str:
    """Raise UnicodeError if the bytes are not MARC-8."""
    if data.isascii() and b"\x1b" not in data:
        text = data.decode()
    else:
        try:
            text = MARC8ToUnicode(quiet=True).translate(data)
        except (IndexError, TypeError, KeyError) as error:
            raise UnicodeError("Not MARC-8") from error
    return _REFERENCE.sub(lambda found: chr(int(found[1], 16)), text)


def encode(text: str) -> bytes:
    # An ampersand that would read back as a reference is itself spelled as one.
    text = _REFERENCE.sub(lambda found: "&#x0026;" + found[0][1:], text)
    return b"".join(map(_encode_character, text))


def _encode_character(character: str) -> bytes:
    if character.isascii():
        return character.encode()
    base, *marks = list(unicodedata.normalize("NFD", character))
    spelling, is_combining = _EXTENDED_LATIN.get(base, (b"", False))
    spelling = base.encode() if base.isascii() else spelling
    if spelling and not is_combining and all(mark in _EXTENDED_LATIN for mark in marks):
        # Accents come before their letter.
        return b"".join(_EXTENDED_LATIN[mark][0] for mark in marks) + spelling
    return f"&#x{ord(character):04X};".encode()
