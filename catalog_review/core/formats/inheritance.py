"""Fill in the values that a unit inherits from its ancestors."""

from collections.abc import Iterable, Iterator

from .records import UnitRecord


def inherit(units: Iterable[UnitRecord]) -> Iterator[UnitRecord]:
    """Pass language, year of writing and markings down through units given depth first."""
    # Values rather than units, because the caller may change a unit once it has it.
    above: list[tuple[int, str, int | None, bool, bool, tuple[str, ...]]] = []
    for unit in units:
        while above and above[-1][0] != unit.parent:
            above.pop()
        if above:
            _, language, year, internal, draft, markings = above[-1]
            unit.description_language = unit.description_language or language
            unit.written_year = unit.written_year or year
            unit.internal |= internal
            unit.draft |= draft
            unit.markings[:0] = markings
        passed_on = (unit.description_language, unit.written_year, unit.internal, unit.draft)
        above.append((unit.position, *passed_on, tuple(unit.markings)))
        yield unit
