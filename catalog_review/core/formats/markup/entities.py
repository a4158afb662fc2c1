"""Entities: the named characters that DTDs supply, and the limits on a file's own."""

import re
from functools import cache
from html.entities import html5

from ..limits import MAX_ENTITIES, MAX_ENTITY_CHARACTERS, MAX_ENTITY_DEPTH, MAX_EXPANDED_CHARACTERS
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
        self._declared = self._expanded = 0

    def count_uses(self, chunk: bytes) -> None:
        if not self._sizes:
            return
        names = _REFERENCE.findall(chunk.decode(errors="ignore"))
        self._expanded += sum(self._sizes.get(name, 0) for name in names)
        if self._expanded > MAX_EXPANDED_CHARACTERS:
            raise FormatError(
                f"Entities expand past the limit of {MAX_EXPANDED_CHARACTERS:,} characters."
            )

    def declare(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        self._declared += 1
        if self._declared > MAX_ENTITIES:
            raise FormatError(
                f"The file declares more than the limit of {MAX_ENTITIES:,} entities."
            )
        if value is not None and not is_parameter:
            self.values.setdefault(name, value)

    def measure(self) -> None:
        """Size the entities from the innermost outwards, one level of nesting a round."""
        waiting = {
            name: [inner for inner in _REFERENCE.findall(value) if inner in self.values]
            for name, value in self.values.items()
        }
        for _ in range(MAX_ENTITY_DEPTH):
            for name in [n for n, inner in waiting.items() if waiting.keys().isdisjoint(inner)]:
                size = len(self.values[name]) + sum(self._sizes[n] for n in waiting.pop(name))
                if size > MAX_ENTITY_CHARACTERS:
                    raise FormatError(
                        f"The entity &{name}; expands past the limit of "
                        f"{MAX_ENTITY_CHARACTERS:,} characters."
                    )
                self._sizes[name] = size
        if waiting:
            raise FormatError(
                f"The entity &{next(iter(waiting))}; refers to itself or is nested past the limit "
                f"of {MAX_ENTITY_DEPTH} levels."
            )
