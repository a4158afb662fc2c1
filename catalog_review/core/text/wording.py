"""Normalise, hash and compare wording, whichever format it came in."""

import re
from hashlib import blake2b


def digest(*parts: str) -> int:
    """A signed 64-bit hash of the wording, or 0 if there is none."""
    text = "\x1f".join(map(wording, parts))
    if len(text) < len(parts):
        return 0
    hashed = blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(hashed, signed=True)


def wording(text: str) -> str:
    """Text without what formats change: MARC has no line breaks, and AtoM no | in a note."""
    return " ".join(text.split()).replace("¦", "|")


def words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.casefold()))


def likeness(first: frozenset[str], second: frozenset[str]) -> float:
    """The share of all their words that both have."""
    return len(first & second) / (len(first | second) or 1)
