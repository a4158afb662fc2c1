"""Where a unit is on the shelf.

Finding aids often give a box only once: on a unit above, or on the first unit that is in it.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter

from catalog_review.catalog.models import Unit
from catalog_review.catalog.paths import WIDTH

# How many units back in the file a box is looked for.
REACH = 500
# A container that cannot be found without knowing what holds it.
_INNER = re.compile(r"(folder|file|item|page|envelope|sleeve|leaf|frame)s?\b", re.I)
_OUTER = re.compile(r"\b(box|carton|container|drawer|case|volume|bundle|reel)", re.I)
# One box, where "Box 1-4" or "Box-folder 3/1" would say nothing of the units that follow.
_ONE_BOX = re.compile(r"(box|carton|container) [^,\-–]+(?=$|, (?!box|carton|container))", re.I)


class Shelves:
    """The places of some neighbouring units of one fonds, from one query."""

    def __init__(self, units: Sequence[Unit]) -> None:
        self.boxed: list[Unit] = []
        if positions := [unit.position for unit in units if _lacks_box(unit.container)]:
            span = max(min(positions) - REACH, max(positions) - 4 * REACH), max(positions)
            near = Unit.objects.filter(fonds=units[0].fonds_id, position__range=span)
            given = near.filter(withdrawn=False).exclude(container="").order_by("position")
            rows = given.values_list(
                "position", "path", "container", "internal", "draft", named=True
            )
            self.boxed = [row for row in rows if not _lacks_box(row.container)]  # type: ignore[misc]

    def place(self, unit: Unit, ancestors: Sequence[Unit], has_children: bool | None = None) -> str:
        """`ancestors` are given from the top down."""
        place, holder = unit.container, None
        for above in reversed(ancestors):
            if _lacks_box(place) and above.container:
                # An ancestor's own folders are a range, of which this unit has named one.
                parts = [
                    part for part in above.container.split(", ") if _kind(part) != _kind(place)
                ]
                place, holder = ", ".join(filter(None, (*parts, place))), above
        last = self._last_boxed(unit) if _lacks_box(unit.container) else None
        if not last or (holder and not _lacks_box(place) and last.position <= holder.position):
            return place
        box = _ONE_BOX.match(last.container)
        if box and f"{place},".startswith(f"{box[0]},"):
            return place
        # A unit between has named another box, so an ancestor's is only where its part began.
        is_hidden = (last.internal or last.draft) and not (unit.internal or unit.draft)
        if not box or is_hidden:
            return unit.container
        if not unit.container and (
            unit.children.exists() if has_children is None else has_children
        ):
            return ""
        return ", ".join(filter(None, (f"Probably {box[0]}", unit.container)))

    def _last_boxed(self, unit: Unit) -> Unit | None:
        """The nearest earlier unit with a box, within the same series."""
        index = bisect_left(self.boxed, unit.position, key=attrgetter("position"))
        if unit.withdrawn or not index:
            return None
        last, series = self.boxed[index - 1], unit.path[:-WIDTH][: 2 * WIDTH]
        is_near = unit.position - last.position <= REACH
        return last if is_near and last.path.startswith(series) else None


def shelf_place(unit: Unit, ancestors: Sequence[Unit]) -> str:
    return Shelves([unit]).place(unit, ancestors)


def _lacks_box(container: str) -> bool:
    return not container or bool(_INNER.match(container) and not _OUTER.search(container))


def _kind(container: str) -> str:
    return container.partition(" ")[0].casefold().rstrip("s")
