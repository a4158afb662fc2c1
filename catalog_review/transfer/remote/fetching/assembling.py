"""Put the mirror's records together as the file that a resource is imported from."""

import json
from collections import defaultdict
from collections.abc import Iterator

from catalog_review.catalog.models import Revision, Source
from catalog_review.core.formats.archivesspace.fields import fields_of
from catalog_review.core.formats.archivesspace.properties import properties_of
from catalog_review.core.formats.archivesspace.rebasing import comparable
from catalog_review.core.formats.archivesspace.records import (
    COMPONENTS,
    SHARED,
    SUBJECTS,
    Json,
    is_published,
    kind_of,
    links_in,
    number_of,
)
from catalog_review.transfer.exchange.exporting.notes import header_entry
from catalog_review.transfer.remote.fetching.mirror import Mirror
from catalog_review.transfer.remote.models import FetchedResource

Links = dict[str, bool]
# A link needs only what makes the heading.
_OF_A_HEADING = ("uri", "publish", "terms", "source", "authority_id", "display_name", "title")
# The revision statements that sending adds say nothing that the log does not.
_OURS = header_entry(0).partition("0")[0]


def tree_of(resource: FetchedResource, mirror: Mirror) -> tuple[list[Json], Links]:
    """Its records, parents first, and whether each record that they link to is in public use."""
    children: dict[int | None, list[Json]] = defaultdict(list)
    top, numbers = None, set()
    rows = resource.records.order_by("position", "number")
    is_complete = not rows.filter(is_wanted=True).exists()
    for kind, number, parent, content in rows.values_list("kind", "number", "parent", "content"):
        record = json.loads(content)
        if kind != COMPONENTS:
            top = record
            continue
        if is_complete:
            # The tree says the same, and this goes out of date when an ancestor is moved.
            record.pop("has_unpublished_ancestor", None)
        children[parent].append(record)
        numbers.add(number)
    if not top or top.get("suppressed"):
        return [], {}
    statements = top.get("revision_statements", [])
    statements[:] = [one for one in statements if not one.get("description", "").startswith(_OURS)]
    for parent in sorted(children.keys() - numbers - {None}, key=str):
        # Its parent has not come, so nothing says that it is public.
        for orphan in children.pop(parent):
            children[None].append(orphan | {"parent": None, "has_unpublished_ancestor": True})
    connection = mirror.connection
    top["_repository"] = {"name": connection.name, "publish": connection.is_published}
    records, links = [], Links()
    for record, is_public in _depth_first(top, children, connection.is_published):
        records.append(record)
        for link in links_in(record):
            links[link["ref"]] = is_public or links.get(link["ref"], False)
    found = mirror.resolved(links)
    for link in (link for record in records for link in links_in(record) if link["ref"] in found):
        linked = found[link["ref"]]
        keys = _OF_A_HEADING if kind_of(link["ref"]) in SHARED else linked
        link["_resolved"] = {key: linked[key] for key in keys if key in linked}
    return records, links


def shared_records(links: Links, mirror: Mirror) -> list[Json]:
    """The agents, and the subjects that say more than their headings do."""
    found = mirror.resolved(uri for uri in links if kind_of(uri) in SHARED)
    return [
        found[uri] | {"_is_in_public_use": links[uri]}
        for uri in sorted(found, key=lambda uri: (SHARED.index(kind_of(uri)), number_of(uri)))
        if kind_of(uri) != SUBJECTS or any(properties_of(found[uri]))
    ]


def keep_spellings(records: list[Json], source: Source) -> None:
    """An export straightens quotes and drops breaks. Against a revision, that is no conflict."""
    revised = Revision.objects.filter(author__isnull=False, field__unit__fonds__source=source)
    versions = Revision.objects.filter(field__in=revised.values("field")).order_by("sequence")
    known: dict[str, list[str]] = defaultdict(list)
    columns = ("field__unit__identifier", "text", "sequence", "field__imported__sequence")
    for identifier, text, sequence, since in versions.values_list(*columns):
        if sequence >= (since or 0):
            known[identifier.rpartition("_")[2]].append(text)
    for record in records if known else ():
        identifier = record["uri"] if kind_of(record["uri"]) in SHARED else record.get("ref_id", "")
        if texts := known.get(identifier.rpartition("_")[2]):
            ours = {comparable(text): text for text in reversed(texts)}
            theirs = (field.text for field in fields_of(record) if field.text not in texts)
            if spellings := {t: ours[comparable(t)] for t in theirs if comparable(t) in ours}:
                record["_spellings"] = spellings


def _depth_first(
    top: Json, children: dict[int | None, list[Json]], is_public: bool
) -> Iterator[tuple[Json, bool]]:
    waiting = [(top, is_public)]
    while waiting:
        record, is_public = waiting.pop()
        if not record.get("suppressed"):
            is_public &= is_published(record) and not record.get("has_unpublished_ancestor")
            yield record, is_public
            below = children.get(None if record is top else number_of(record["uri"]), [])
            waiting += [(child, is_public) for child in reversed(below)]
