"""An inverted index from each measure to the units in which it occurs."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache, reduce

from django.db.models.functions import Left

from catalog_review.catalog.paths import WIDTH, child_path, subtree_range
from catalog_review.core.database import insert_rows
from catalog_review.evidence.reports.counts.measures import Family, Measure
from catalog_review.evidence.reports.models import Contribution, MeasureIndex

# One bit for each unit, in a signed 64-bit column.
UNITS_PER_BLOCK = 63
# A language is as its file wrote it, and PostgreSQL limits the size of an index entry.
LONGEST_KEY = 200
# No figure of these links to a list of descriptions.
UNLISTED = (
    Family.PUBLIC,
    Family.PUBLIC_CHANGED,
    Family.PUBLIC_WRITTEN,
    Family.PRIORITY,
    Family.TO_DECIDE,
)


class IndexChanges:
    """Bits to set and clear, gathered so that each row is written once."""

    def __init__(self) -> None:
        self._bits: dict[tuple[str, str, int], int] = defaultdict(int)

    def add(
        self, unit_ids: Iterable[int], scopes: Sequence[int], measures: Iterable[Measure], sign: int
    ) -> None:
        """With a sign of -1, take out what was added before."""
        blocks: dict[int, int] = defaultdict(int)
        for unit_id in unit_ids:
            block, bit = divmod(unit_id, UNITS_PER_BLOCK)
            blocks[block] += sign << bit
        path = _path(scopes)
        for key in {key for measure in measures for key in _keys(measure)}:
            for block, bits in blocks.items():
                self._bits[key, path, block] += bits

    def save(self) -> None:
        insert_rows(
            MeasureIndex,
            ("measure", "path", "block", "bits"),
            sorted((*row, change) for row, change in self._bits.items() if change),
            "(measure, path, block) DO UPDATE"
            f" SET bits = {MeasureIndex._meta.db_table}.bits + excluded.bits",
        )
        MeasureIndex.objects.filter(bits=0).delete()


def units_with(
    measures: Iterable[Measure],
    scopes: Sequence[int],
    after: int,
    limit: int,
    fonds_ids: Collection[int] | None = None,
) -> list[int]:
    """The first units with any of the measures, by path and id, that follow the unit `after`.

    They are in the last of `scopes`, and in one of the fonds if any are named.
    """
    first, last = subtree_range(_path(scopes))
    start = (first, 0)
    if 0 < after < 2**63 and (previous := Contribution.objects.filter(unit=after).first()):
        start = max(start, (_path(json.loads(previous.scopes)), after))
    rows = (
        MeasureIndex.objects.filter(path__range=(start[0], last))
        .exclude(path=start[0], block__lt=start[1] // UNITS_PER_BLOCK)
        .order_by("path", "block")
    )
    if fonds_ids is not None:
        paths = [child_path("", fonds_id) for fonds_id in fonds_ids]
        rows = rows.alias(fonds=Left("path", WIDTH)).filter(fonds__in=paths)
    units = {
        (row.path, row.block * UNITS_PER_BLOCK + bit)
        for measure in measures
        # Each row has a unit, though the first may have none after the start.
        for row in rows.filter(measure=str(measure)[:LONGEST_KEY])[: limit + 1]
        for bit in range(UNITS_PER_BLOCK)
        if row.bits >> bit & 1
    }
    return [unit_id for path, unit_id in sorted(units) if (path, unit_id) > start][:limit]


def _path(scopes: Sequence[int]) -> str:
    """Like a unit's path, with its fonds' id in front. The catalogue's is empty."""
    return reduce(child_path, map(abs, scopes[1:]), "")


@lru_cache(maxsize=4096)
def _keys(measure: Measure) -> list[str]:
    if measure.hidden or measure.family in UNLISTED:
        return []
    return [str(each)[:LONGEST_KEY] for each in (measure, *measure.totals())]
