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
_FIRST_ACCENT = 0xE0
_HIGH_BYTES = re.compile(rb"([\x80-\xff]+)([ -~]?)")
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
    return _resolved(text)


def is_likely(data: bytes) -> bool:
    """Latin-1 taken for MARC-8 has bytes that mean nothing, and accents on the wrong characters."""
    if b"\x1b" in data:
        return True
    votes = 0
    for found in _HIGH_BYTES.finditer(data):
        run, following = found[1], found[2].decode()
        if not set(run) <= CODESETS[MARC8ToUnicode.ansel].keys():
            votes -= 1
        elif run[-1] >= _FIRST_ACCENT:
            letter = unicodedata.normalize("NFC", decode(found[0]))[-1:]
            # Romanised text has ligatures, and letters such as ṣ and ḥ.
            is_romanised = run[-1] in b"\xeb\xec" or (run[-1] == 0xF2 and not letter.isascii())
            is_usual = letter.isalpha() and ("À" <= letter <= "ț" or "Ạ" <= letter <= "ỹ")
            votes += 1 if following.isalpha() and (is_usual or is_romanised) else -1
        elif run == b"\xa3" and following.isdigit():
            votes -= 1
    return votes >= 0


def decode_as_windows(data: bytes) -> str:
    return _resolved(data.decode("cp1252"))


def encode_as_windows(text: str) -> bytes:
    return b"".join(c.encode("cp1252", "ignore") or _reference(c) for c in _protected(text))


def _resolved(text: str) -> str:
    return _REFERENCE.sub(lambda found: chr(int(found[1], 16)), text)


def _protected(text: str) -> str:
    """An ampersand that would read back as a reference is itself spelled as one."""
    return _REFERENCE.sub(lambda found: "&#x0026;" + found[0][1:], text)


def _reference(character: str) -> bytes:
    return f"&#x{ord(character):04X};".encode()


def encode(text: str) -> bytes:
    return b"".join(map(_encode_character, _protected(text)))


def _encode_character(character: str) -> bytes:
    if character.isascii():
        return character.encode()
    base, *marks = list(unicodedata.normalize("NFD", character))
    spelling, is_combining = _EXTENDED_LATIN.get(base, (b"", False))
    spelling = base.encode() if base.isascii() else spelling
    if spelling and not is_combining and all(mark in _EXTENDED_LATIN for mark in marks):
        # Accents come before their letter.
        return b"".join(_EXTENDED_LATIN[mark][0] for mark in marks) + spelling
    return _reference(character)
