"""Entities: the named characters that DTDs supply, and the limits on a file's own."""

import re
from collections.abc import Iterable
from functools import cache
from html.entities import html5

from ..limits import MAX_ENTITIES, MAX_ENTITY_CHARACTERS, MAX_ENTITY_DEPTH, MAX_EXPANDED_CHARACTERS
from ..records import FormatError

_REFERENCE = re.compile(r"&([^\s&;<#]{1,200});")
# Calm's DTD has these from before HTML 3.
_OLDER_NAMES = {"brkbar;": "¦", "hibar;": "¯"}
_PREDEFINED = {"amp;", "lt;", "gt;", "quot;", "apos;"}
_CHARACTERS = {
    name: characters
    for name, characters in (html5 | _OLDER_NAMES).items()
    if name.endswith(";") and name not in _PREDEFINED
}
_USED_NAME = re.compile(rb"&(?:#38;|#x26;)?(\w+;)")


def character_entities(document: bytes | None) -> bytes:
    """Return a DTD of HTML's named characters, which include the ISO sets that EAD uses.

    They take longer to parse than a small file does, so given a whole document it has only its own.
    """
    if document is None:
        return _every_character()
    return _declared(_CHARACTERS.keys() & {name.decode() for name in _USED_NAME.findall(document)})


@cache
def _every_character() -> bytes:
    return _declared(_CHARACTERS)


def _declared(names: Iterable[str]) -> bytes:
    return (
        "".join(
            f'<!ENTITY {name[:-1]} "{"".join(f"&#38;#{ord(c)};" for c in _CHARACTERS[name])}">'
            for name in names
        ).encode()
        or b" "
    )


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
