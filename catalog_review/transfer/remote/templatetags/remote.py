from collections import Counter
from typing import Any

from django import template

from catalog_review.catalog.models import Source
from catalog_review.transfer.remote.archivesspace.pending import changes_by_fonds, finding_aids
from catalog_review.transfer.remote.models import Instance

register = template.Library()
_KEY = "archivesspace_changes"


@register.inclusion_tag("remote/_changes.html", takes_context=True)
def archivesspace_changes(context: template.Context, source: Source | int) -> dict[str, Any]:
    """A source's changes to send to ArchivesSpace. Nothing if it cannot be sent there."""
    # Counted once for a page, which may list many sources.
    page: dict[Any, Any] = context.render_context.dicts[0]
    if _KEY not in page:
        page[_KEY] = _changes_by_source()
    counts = page[_KEY]
    source_id = source if isinstance(source, int) else source.pk
    if counts is None or not finding_aids().filter(source=source_id).exists():
        return {"count": None}
    return {"count": counts[source_id]}


def _changes_by_source() -> Counter[int] | None:
    if not (instance := Instance.current()):
        return None
    by_fonds, counts = changes_by_fonds(instance), Counter[int]()
    for fonds in finding_aids().only("source").in_bulk(by_fonds).values():
        counts[fonds.source_id] += by_fonds[fonds.pk]
    return counts
