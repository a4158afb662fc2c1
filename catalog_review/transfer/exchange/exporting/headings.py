"""The types, sources and URIs that go out with changed headings."""

from collections.abc import Iterable

from catalog_review.catalog.attributions import authorities_of
from catalog_review.core.formats.headings import HEADING_ELEMENTS, Authority
from catalog_review.transfer.exchange.exporting.changes import UnsentChange


def new_authorities(changes: Iterable[UnsentChange]) -> dict[int, Authority]:
    """By field id. A heading that was only reworded has none, and so loses the one that it had."""
    headings = {c.field.pk: c for c in changes if c.element in HEADING_ELEMENTS and c.text}
    known = authorities_of({pk: change.text for pk, change in headings.items()})
    return {
        pk: authority
        for pk, (authority, revision_id) in known.items()
        if headings[pk].is_addition or revision_id not in (None, headings[pk].field.imported_id)
    }
