"""What a unit takes from the units above it."""

from collections.abc import Iterable, Iterator

from .records import UnitRecord


def inherit(units: Iterable[UnitRecord]) -> Iterator[UnitRecord]:
    """Pass language, year of writing and restrictions down through units given depth first."""
    # Values rather than units, because the caller may change a unit once it has it.
    above: list[tuple[int, str, int | None, bool, bool]] = []
    for unit in units:
        while above and above[-1][0] != unit.parent:
            above.pop()
        if above:
            _, unit.description_language, year, internal, draft = above[-1]
            unit.written_year = unit.written_year or year
            unit.internal |= internal
            unit.draft |= draft
        if unit.internal:
            for field in unit.fields:
                field.internal = True
        above.append(
            (unit.position, unit.description_language, unit.written_year, unit.internal, unit.draft)
        )
        yield unit
