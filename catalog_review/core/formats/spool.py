"""Hold units on disk while their order is worked out, so that memory does not grow with a file."""

import marshal
from array import array
from collections.abc import Iterator
from dataclasses import fields
from operator import attrgetter
from typing import IO

from .records import FieldRecord, UnitRecord

_unit_values = attrgetter(*(field.name for field in fields(UnitRecord)))
_field_values = attrgetter(*(field.name for field in fields(FieldRecord)))


class Spool:
    """Units by position, in a temporary file that only this process writes and reads."""

    def __init__(self, file: IO[bytes], in_memory: int = 0) -> None:
        """The first `in_memory` places keep the units themselves, and give out no copies."""
        self._file = file
        self._held: list[UnitRecord | None] = [None] * in_memory
        self._starts, self._sizes = array("q"), array("q")
        self._written = 0

    def add(self, unit: UnitRecord, place: int | None = None) -> None:
        """Give a `place` to keep it under if positions may be far apart, as those of tables are."""
        place = unit.position if place is None else place
        if place < len(self._held):
            self._held[place] = unit
            return
        position, parent, unit_fields, *rest = _unit_values(unit)
        data = marshal.dumps((position, parent, list(map(_field_values, unit_fields)), rest))
        while len(self._starts) <= place:
            self._starts.append(0)
            self._sizes.append(0)
        self._starts[place], self._sizes[place] = self._written, len(data)
        self._written += self._file.write(data)

    def get(self, place: int) -> UnitRecord:
        if place < len(self._held) and (unit := self._held[place]):
            return unit
        self._file.seek(self._starts[place])
        position, parent, unit_fields, rest = marshal.loads(self._file.read(self._sizes[place]))
        return UnitRecord(position, parent, [FieldRecord(*f) for f in unit_fields], *rest)

    def __iter__(self) -> Iterator[UnitRecord]:
        yield from filter(None, self._held)
        yield from (self.get(place) for place, size in enumerate(self._sizes) if size)
