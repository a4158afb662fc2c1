"""Entities: the named characters that DTDs supply, and the limits on a file's own."""

import re
from functools import cache
from html.entities import html5

from ..limits import MAX_ENTITY_CHARACTERS, MAX_ENTITY_DEPTH, MAX_EXPANDED_CHARACTERS
from ..records import FormatError

_REFERENCE = re.compile(r"&([^\s&;<#]{1,200});")
_PREDEFINED = {"amp;", "lt;", "gt;", "quot;", "apos;"}


@cache
def character_entities() -> bytes:
    """Return a DTD of HTML's named characters, which include the ISO sets that EAD uses."""
    return "".join(
        f'<!ENTITY {name[:-1]} "{"".join(f"&#38;#{ord(c)};" for c in characters)}">'
        for name, characters in html5.items()
        if name.endswith(";") and name not in _PREDEFINED
    ).encode()


class OwnEntities:
    """The entities that a file declares, measured before the parser expands them."""

    def __init__(self) -> None:
        self.values: dict[str, str] = {}
        self._sizes: dict[str, int] = {}
        self._expanded = 0

    def count_uses(self, chunk: bytes) -> None:
        if not self.values:
            return
        self._expanded += sum(map(self._size, _REFERENCE.findall(chunk.decode(errors="ignore"))))
        if self._expanded > MAX_EXPANDED_CHARACTERS:
            raise FormatError(
                f"Entities expand past the limit of {MAX_EXPANDED_CHARACTERS:,} characters."
            )

    def measure(self) -> None:
        self._sizes.clear()
        for name in self.values:
            self._size(name)

    def _size(self, name: str, depth: int = 0) -> int:
        if name not in self.values:
            return 0
        if name not in self._sizes:
            if depth > MAX_ENTITY_DEPTH:
                raise FormatError(
                    f"The entity &{name}; refers to itself or is nested past the limit of "
                    f"{MAX_ENTITY_DEPTH} levels."
                )
            value = self.values[name]
            size = len(value) + sum(self._size(n, depth + 1) for n in _REFERENCE.findall(value))
            if size > MAX_ENTITY_CHARACTERS:
                raise FormatError(
                    f"The entity &{name}; expands past the limit of "
                    f"{MAX_ENTITY_CHARACTERS:,} characters."
                )
            self._sizes[name] = size
        return self._sizes[name]
