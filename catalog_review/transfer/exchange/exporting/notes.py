"""The words that an export adds. They name nobody and give no reasons, as they may be public."""

import re
from collections.abc import Sequence

from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.core.text.wording import wording
from catalog_review.transfer.exchange.exporting.changes import UnsentChange

QUOTATION = " Earlier wording of "
_NOTE = re.compile(r"Description revised on \d{4}-\d\d-\d\d after a review of its language: ")


def revision_note(changes: Sequence[UnsentChange], keep_earlier_wording: bool) -> str:
    """The dated processing note for one unit's changes."""
    done = dict.fromkeys(
        f"{ELEMENTS[change.element]} {'added' if change.is_addition else 'revised'}"
        for change in changes
    )
    day = max(change.revised_on for change in changes)
    note = f"Description revised on {day} after a review of its language: {'; '.join(done)}."
    for change in changes if keep_earlier_wording else ():
        if change.quotable:
            earlier = " ".join(change.earlier.split())
            note += f"{QUOTATION}{ELEMENTS[change.element]}: “{earlier}”"
    return note


def is_revision_note(text: str) -> bool:
    return bool(_NOTE.match(text))


def without_quotations(text: str, forbidden: Sequence[str]) -> str:
    """A revision note that quotes any of these texts loses its quotations. Other text stays."""
    if is_revision_note(text) and any(f"“{wording(one)}”" in wording(text) for one in forbidden):
        return text.partition(QUOTATION)[0]
    return text


def header_entry(units: int) -> str:
    return f"Language reviewed: {units:,} unit{'s' * (units != 1)} of description revised."
