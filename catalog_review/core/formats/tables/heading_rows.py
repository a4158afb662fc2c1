"""Tell a heading from a unit with nothing but a title, and give each heading its level."""

from typing import NamedTuple

from catalog_review.core.formats.tables.grouping import Entry
from catalog_review.core.formats.tables.tree import RowPlacement


class Look(NamedTuple):
    """How a row with one filled cell appears."""

    is_heading: bool
    # It is bold, in capitals or ends with a colon.
    stands_out: bool


def look_of(entry: Entry) -> Look:
    row = entry.rows[0]
    text = next(filter(None, map(str.strip, row.cells)), "")
    return Look(entry.grouping is not None, row.is_bold or text.isupper() or text.endswith(":"))


def with_headings(places: list[RowPlacement], looks: dict[int, Look]) -> list[RowPlacement]:
    """`looks` has the indexes of those rows."""
    others = [place for index, place in enumerate(places) if looks and index not in looks]
    numbered = sum(bool(place.code or place.shelf) for place in others)
    are_numbered = 5 * numbered > 4 * len(others)
    opening: set[int] = set()
    for index in sorted(looks):
        # A list that starts with a heading needs no empty row before each further one.
        follows_gap = not index or places[index].line != places[index - 1].line + 1
        if follows_gap or index - 1 in opening or (0 in looks and numbered > len(looks)):
            opening.add(index)
    says_levels = any(place.level or place.depth or place.parent for place in others)
    headings: set[int] = set()
    for index in sorted(looks, reverse=True):
        following = index + 1
        leads = following in headings or (following < len(places) and following not in looks)
        is_set_apart = looks[index].stands_out or (are_numbered and index in opening)
        if looks[index].is_heading or (leads and is_set_apart and not says_levels):
            headings.add(index)
    places, is_in_series = list(places), False
    for index in sorted(headings):
        level = places[index].level
        # Of two headings in a row, the first is the series.
        is_first = index + 1 in headings and places[index + 1].level not in ("series", "box")
        if level == "series" or (not level and is_first):
            level, is_in_series = "series", True
        level = level or ("subseries" if is_in_series else "series")
        places[index] = places[index]._replace(level=level, is_grouping=True, shelf=())
    return places
