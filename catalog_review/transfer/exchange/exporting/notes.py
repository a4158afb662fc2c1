"""The words that an export adds. They may be public, so only a team's own note names anyone."""

import re
from collections.abc import Sequence

from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.core.text.wording import wording
from catalog_review.transfer.exchange.exporting.changes import UnsentChange

_OPENING = "Description revised on {} after a review of its language: "
_NOTE = re.compile(_OPENING.format(r"\d{4}-\d\d-\d\d"))
_QUOTING = " Earlier wording of {}: "
# With a label, as a team's own note may well say where earlier wording can be had.
_QUOTATION = re.compile(_QUOTING.format(f"(?:{'|'.join(map(re.escape, ELEMENTS.values()))})"))


def revision_note(changes: Sequence[UnsentChange], keep_earlier_wording: bool) -> str:
    """The dated processing note for one unit's changes. Blank if the only one is itself a note.

    The team's note stands for the changes that its sign-off covers, and any others are listed.
    """
    own = [change for change in changes if not change.is_team_note]
    if not own:
        return ""
    covered = next(filter(None, (change.team_note for change in own)), "")
    if covered and len(own) < len(changes):
        covered = "see the note on this review."
    listed = "; ".join(dict.fromkeys(_what_was_done(each) for each in own if not each.team_note))
    note = _OPENING.format(max(change.revised_on for change in own))
    note += " ".join(filter(None, (listed and f"{listed}.", *covered.split())))
    for change in own if keep_earlier_wording else ():
        if change.quotable:
            earlier = " ".join(change.earlier.split())
            note += f"{_QUOTING.format(ELEMENTS[change.element])}“{earlier}”"
    return note


def _what_was_done(change: UnsentChange) -> str:
    done = "added" if change.is_addition else "revised" if change.text else "removed"
    return f"{change.field.label} {done}"


def before_quotations(text: str) -> str:
    return _QUOTATION.split(text, maxsplit=1)[0]


def is_revision_note(text: str) -> bool:
    return bool(_NOTE.match(text))


def without_quotations(text: str, forbidden: Sequence[str]) -> str:
    """A revision note that quotes any of these texts loses its quotations. Other text stays."""
    if is_revision_note(text) and any(f"“{wording(one)}”" in wording(text) for one in forbidden):
        return before_quotations(text)
    return text


def header_entry(units: int) -> str:
    return f"Language reviewed: {units:,} unit{'s' * (units != 1)} of description revised."
