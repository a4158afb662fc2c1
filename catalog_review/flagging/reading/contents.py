"""The table of contents of a fonds, opened at the place that is being read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from catalog_review.catalog.models import Fonds, Unit
from catalog_review.catalog.paths import child_path, ids_in
from catalog_review.catalog.tree import Tree
from catalog_review.catalog.visibility import visible_units
from catalog_review.core.accounts.models import User
from catalog_review.flagging.analysis.flags import visible_flags
from catalog_review.flagging.analysis.models import PENDING, Flag
from catalog_review.flagging.analysis.ranks import rank_range
from classifiers.contract import Priority

WINDOW = 50
# How many siblings are shown above the one that is being read, where not all fit.
LEAD_IN = 10
MOST_COUNTED = 10_000


def undecided_flags(
    flags: QuerySet[Flag],
    fonds: Fonds,
    priorities: tuple[str, str] = (Priority.HIGH, Priority.MEDIUM),
) -> QuerySet[Flag]:
    """Worded so that one range of the fonds' queue index holds them."""
    ranks = rank_range(*priorities)
    return flags.filter(fonds=fonds, status__in=PENDING, current__in=[True], rank__range=ranks)


class FlagCounts:
    """The undecided high and medium flags in each unit and all below it."""

    def __init__(self, user: User, fonds: Fonds) -> None:
        flags = undecided_flags(visible_flags(user), fonds)
        paths = Counter(flags.values_list("unit__path", flat=True)[: MOST_COUNTED + 1])
        self.is_complete = paths.total() <= MOST_COUNTED
        self.total = min(paths.total(), MOST_COUNTED)
        self.by_unit: Counter[int] = Counter()
        for path, count in paths.items() if self.is_complete else ():
            for unit_id in ids_in(path):
                self.by_unit[unit_id] += count
        # In the description of the whole itself.
        self.on_whole = paths[child_path("", fonds.unit_id or 0)] * self.is_complete


@dataclass(frozen=True)
class Entry:
    unit: Unit
    flag_count: int
    opened: "Branch | None"


@dataclass(frozen=True)
class Branch:
    above: Unit | Fonds
    entries: list[Entry]
    has_earlier: bool
    # The first of the siblings that did not fit.
    later: Unit | None


class Contents:
    def __init__(self, user: User, fonds: Fonds) -> None:
        self.fonds = fonds
        self.tree = Tree(visible_units(user).defer("extra", "material_languages"), fonds.pk)
        self.flags = FlagCounts(user, fonds)

    def opened_at(self, line: Sequence[Unit]) -> Branch:
        """`line` leads from a top unit down to the one that is being read."""
        if line and line[0].pk == self.fonds.unit_id:
            return self.branch(line[0], line[1:])
        return self.branch(None, line)

    def branch(self, parent: Unit | None, line: Sequence[Unit] = ()) -> Branch:
        units = list(self.tree.children(parent.pk if parent else None)[: WINDOW + 1])
        here, has_earlier = line[0] if line else None, False
        if here and here not in units[:WINDOW]:
            earlier = list(self.tree.earlier_siblings(here)[: LEAD_IN + 1])
            has_earlier, units = len(earlier) > LEAD_IN, earlier[:LEAD_IN][::-1]
            units += self.tree.later_siblings(here, inclusive=True)[: WINDOW + 1 - len(units)]
        entries = [
            Entry(
                unit,
                self.flags.by_unit[unit.pk],
                self.branch(unit, line[1:]) if unit == here and unit.has_children else None,  # type: ignore[attr-defined]
            )
            for unit in units[:WINDOW]
        ]
        return Branch(parent or self.fonds, entries, has_earlier, next(iter(units[WINDOW:]), None))
