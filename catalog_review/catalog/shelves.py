"""Where a unit is on the shelf. Finding aids often give a box once, for all that is below it."""

import re
from collections.abc import Sequence

from catalog_review.catalog.models import Unit

# A container that cannot be found without knowing what holds it.
_INNER = re.compile(r"(folder|file|item|page|envelope|sleeve|leaf|frame)s?\b", re.I)
_OUTER = re.compile(r"\b(box|carton|container|drawer|case|volume|bundle|reel)", re.I)


def shelf_place(unit: Unit, ancestors: Sequence[Unit]) -> str:
    """Its container, completed from those of its ancestors, which are given from the top down."""
    place = unit.container
    for above in reversed(ancestors):
        if place and (not _INNER.match(place) or _OUTER.search(place)):
            break
        # An ancestor's own folders are a range, of which this unit has named one.
        kind = place.partition(" ")[0].casefold()
        parts = [p for p in above.container.split(", ") if not (kind and _is_kind(p, kind))]
        place = ", ".join(filter(None, (*parts, place)))
    return place


def _is_kind(container: str, kind: str) -> bool:
    return container.partition(" ")[0].casefold().rstrip("s") == kind.rstrip("s")
