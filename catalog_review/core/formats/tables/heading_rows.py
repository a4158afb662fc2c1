"""Tell a heading from a unit with nothing but a title, and give each heading its level."""

import re
from typing import NamedTuple

from catalog_review.core.formats.tables.columns import GROUP_ROLES
from catalog_review.core.formats.tables.grouping import Entry
from catalog_review.core.formats.tables.tree import RowPlacement

_NUMBERING = re.compile(
    r"(?:(?P<roman>[IVX]+)|(?P<capital>[A-Z])|(?P<letter>[a-z])|(?P<number>\d\d?))[.):] (?!.\.)"
    r"|(?P<decimal>\d\d?\.\d\d?)\.? "
)


class Style(NamedTuple):
    """Headings of one level are typed alike."""

    named_level: str
    column: int
    numbering: str | None
    is_capitals: bool
    is_bold: bool


class Look(NamedTuple):
    """How a row that may be a heading appears."""

    is_heading: bool
    # It is bold, in capitals or ends with a colon.
    stands_out: bool
    # It has dates or notes beside its title.
    is_described: bool
    style: Style


def look_of(entry: Entry) -> Look:
    row = entry.rows[0]
    column, text = next(((at, c.strip()) for at, c in enumerate(row.cells) if c.strip()), (0, ""))
    numbering = _NUMBERING.match(text)
    style = Style(
        entry.grouping or "", column, numbering and numbering.lastgroup, text.isupper(), row.is_bold
    )
    stands_out = (
        row.is_bold or (text.isupper() and not entry.follows_capitals) or text.endswith(":")
    )
    return Look(entry.grouping is not None, stands_out, entry.is_described, style)


def with_headings(places: list[RowPlacement], looks: dict[int, Look]) -> list[RowPlacement]:
    """`looks` has the indexes of those rows."""
    headings = _headings(places, looks) if looks else set()
    places = list(places)
    above: list[Style] = []
    for index in sorted(headings):
        level, style = places[index].level, looks[index].style
        if not level or level in GROUP_ROLES:
            follows, leads = (
                other in headings and looks[other].style.named_level not in apart
                for other, apart in ((index - 1, ("box",)), (index + 1, ("series", "box")))
            )
            depth = GROUP_ROLES.index(level) if level else _depth(style, above, follows, leads)
            above = (above + [style] * len(GROUP_ROLES))[:depth] + [style]
            level = GROUP_ROLES[depth]
        places[index] = places[index]._replace(level=level, is_grouping=True, shelf=())
    return places


def _headings(places: list[RowPlacement], looks: dict[int, Look]) -> set[int]:
    numbered = sum(bool(p.code or p.shelf) for index, p in enumerate(places) if index not in looks)
    # Most rows with dates and no number are loose items, unless the list starts with such a title.
    starts_so = 0 in looks and not looks[0].is_heading and numbered > len(looks)
    looks = {
        index: look
        for index, look in looks.items()
        if starts_so or look.style.is_bold or not look.is_described
    }
    others = [place for index, place in enumerate(places) if index not in looks]
    are_numbered = 5 * numbered > 4 * len(others)
    opening: set[int] = set()
    for index in sorted(looks):
        # A list that starts with a heading needs no empty row before each further one.
        follows_gap = not index or places[index].line != places[index - 1].line + 1
        if follows_gap or index - 1 in opening or (0 in looks and numbered > len(looks)):
            opening.add(index)
    says_levels = any(place.level or place.depth or place.parent for place in others)
    # Remarks under the table head nothing.
    end = len(places)
    while end - 1 in looks and looks[end - 1].is_heading and not places[end - 1].level:
        end -= 1
    headings: set[int] = set()
    for index in sorted((index for index in looks if index < end), reverse=True):
        following = index + 1
        leads = following in headings or (following < end and following not in looks)
        is_set_apart = looks[index].stands_out or (are_numbered and index in opening)
        if looks[index].is_heading or (leads and is_set_apart and not says_levels):
            headings.add(index)
    return headings


def _depth(style: Style, above: list[Style], follows: bool, leads: bool) -> int:
    """`above` are the headings in force. It `follows` or `leads` another with no row between."""
    alike = [depth for depth, other in enumerate(above) if other == style]
    deeper = min(len(above), len(GROUP_ROLES) - 1)
    if not above:
        return 0
    if follows and not (style.numbering and alike):
        return deeper
    if alike:
        return alike[0] if leads else alike[-1]
    if above[-1].named_level == "series" or (style.numbering and above[-1].numbering):
        return deeper
    return 0 if leads else len(above) - 1
