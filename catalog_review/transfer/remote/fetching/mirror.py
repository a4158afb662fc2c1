"""The copy of ArchivesSpace's records that lets a fetch ask only for what has changed."""

import json
from collections.abc import Collection, Iterable

from django.db.models import Q, QuerySet

from catalog_review.catalog.models import Source
from catalog_review.core.database import batched, insert_rows
from catalog_review.core.formats.archivesspace.records import (
    COMPONENTS,
    LINKED,
    RESOURCES,
    SHARED,
    Json,
    kept_part,
    kind_of,
    links_in,
    number_of,
)
from catalog_review.transfer.remote.models import Connection, FetchedRecord, FetchedResource

# The number under which the agents and subjects are kept, as if they were a resource.
SHARED_NUMBER = 0
ROWS_PER_QUERY = 500
_COLUMNS = ("instance", "kind", "number", "path", "resource", "parent", "position", "content")
_UPSERT = "(instance_id, kind, number) DO UPDATE SET is_wanted = false, " + ", ".join(
    f'"{name}" = excluded."{name}"' for name in ("path", "resource_id", *_COLUMNS[-3:])
)


class Mirror:
    """Its writes belong inside a step. Each marks the resources that must be imported again."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.records = FetchedRecord.objects.filter(instance=connection.instance_id)
        self.resources = FetchedResource.objects.filter(instance=connection.instance_id)

    def path(self, kind: str) -> str:
        return f"/{kind}" if kind in SHARED else f"{self.connection.uri}/{kind}"

    def of_kind(self, kind: str) -> QuerySet[FetchedRecord]:
        return self.records.filter(kind=kind, path=self.path(kind))

    def numbers(self, kind: str, **filters: bool) -> set[int]:
        return set(self.of_kind(kind).filter(**filters).values_list("number", flat=True).iterator())

    def store(self, kind: str, records: list[Json], finds_moves: bool) -> None:
        new = {number_of(record["uri"]): kept_part(record) for record in records}
        old = {row.number: row for row in self.records.filter(kind=kind, number__in=new)}
        owners = self._owners(kind, new)
        rows, changed, families = [], set(), set()
        for number, record in new.items():
            parent = number_of(record["parent"]["ref"]) if "parent" in record else None
            place = (owners.get(number), parent, record.get("position", 0))
            content, before = json.dumps(record, ensure_ascii=False), old.get(number)
            rows.append(
                (self.connection.instance_id, kind, number, self.path(kind), *place, content)
            )
            if not before or before.content != content:
                changed.add(number)
            was = (before.resource_id, before.parent, before.position) if before else place
            if kind == COMPONENTS and finds_moves and (not before or was != place):
                families |= {place[:2], was[:2]}
        self._note_change(kind, [old[number] for number in changed if number in old])
        self._want_siblings(families)
        insert_rows(FetchedRecord, _COLUMNS, rows, _UPSERT)
        self.resources.filter(pk__in={owners.get(number) for number in changed}).update(is_due=True)
        self._want(link["ref"] for record in new.values() for link in links_in(record))

    def remove(self, kind: str, numbers: Collection[int]) -> None:
        gone = self.of_kind(kind).filter(number__in=numbers)
        if kind in LINKED:
            gone.exclude(content="").update(content="", is_changed=True)
            return
        rows = list(gone.defer("content"))
        self._note_change(kind, rows)
        gone.delete()
        if kind == COMPONENTS:
            self._want_siblings({(row.resource_id, row.parent) for row in rows})

    def resolved(self, uris: Iterable[str]) -> dict[str, Json]:
        """Those of these linked records that have come."""
        found, keys = {}, sorted((kind_of(uri), number_of(uri)) for uri in uris)
        for kind in LINKED:
            for numbers in batched((n for of, n in keys if of == kind), ROWS_PER_QUERY):
                rows = self.records.filter(kind=kind, number__in=numbers).exclude(content="")
                for record in map(json.loads, rows.values_list("content", flat=True)):
                    found[record["uri"]] = record
        return found

    def mark_linkers(self) -> None:
        """Pass the changes of linked records on to the resources that show them."""
        changed = self.records.filter(is_changed=True)
        uris = {f"{path}/{number}" for path, number in changed.values_list("path", "number")}
        if not uris:
            return
        links = self.resources.values_list("pk", "links").iterator(ROWS_PER_QUERY)
        for ids in batched([pk for pk, own in links if not uris.isdisjoint(own)], ROWS_PER_QUERY):
            self.resources.filter(pk__in=ids).update(is_due=True)
        changed.update(is_changed=False)

    def _owners(self, kind: str, records: dict[int, Json]) -> dict[int, int]:
        """The id of each record's FetchedResource, by the record's number."""
        if kind in LINKED:
            return {}
        tops = {
            number: number if kind == RESOURCES else number_of(record["resource"]["ref"])
            for number, record in records.items()
            if kind == RESOURCES or "resource" in record
        }
        connection = self.connection
        FetchedResource.objects.bulk_create(
            (
                FetchedResource(instance_id=connection.instance_id, connection=connection, number=n)
                for n in set(tops.values())
            ),
            ignore_conflicts=True,
        )
        owners = self.resources.filter(number__in=set(tops.values()))
        # A resource keeps its number when it is transferred to another repository.
        owners.exclude(connection=connection).update(connection=connection)
        ids = dict(owners.values_list("number", "pk"))
        return {number: ids[top] for number, top in tops.items()}

    def _note_change(self, kind: str, rows: list[FetchedRecord]) -> None:
        if kind in LINKED:
            self.records.filter(pk__in=[row.pk for row in rows]).update(is_changed=True)
        else:
            self.resources.filter(pk__in={row.resource_id for row in rows}).update(is_due=True)

    def _want_siblings(self, families: set[tuple[int | None, int | None]]) -> None:
        """A position counts the earlier siblings, so it changes without changing their dates."""
        for resource_id, parent in families:
            siblings = FetchedRecord.objects.filter(resource=resource_id or 0, parent=parent)
            siblings.filter(kind=COMPONENTS, is_wanted=False).update(is_wanted=True)

    def _want(self, uris: Iterable[str]) -> None:
        rows = [
            (
                self.connection.instance_id,
                kind_of(uri),
                number_of(uri),
                uri.rpartition("/")[0],
                True,
            )
            for uri in set(uris)
        ]
        columns = ("instance", "kind", "number", "path", "is_wanted")
        insert_rows(FetchedRecord, columns, rows, "(instance_id, kind, number) DO NOTHING")


def links_in_use(instance_id: int) -> dict[str, bool]:
    """By URI, whether a published description links to the record."""
    found: dict[str, bool] = {}
    resources = FetchedResource.objects.filter(instance=instance_id).exclude(number=SHARED_NUMBER)
    for links in resources.values_list("links", flat=True).iterator(ROWS_PER_QUERY):
        found.update((uri, is_public or found.get(uri, False)) for uri, is_public in links.items())
    return found


def forget_unlinked(instance_id: int) -> None:
    in_use = set(links_in_use(instance_id))
    # The links of a resource that waits to be imported are not listed yet.
    waiting = FetchedResource.objects.filter(instance=instance_id, is_due=True)
    contents = FetchedRecord.objects.filter(resource__in=waiting).values_list("content", flat=True)
    in_use.update(link["ref"] for one in contents.iterator() for link in links_in(json.loads(one)))
    rows = FetchedRecord.objects.filter(instance=instance_id, kind__in=LINKED)
    unused = [
        pk
        for pk, path, n in rows.values_list("pk", "path", "number")
        if f"{path}/{n}" not in in_use
    ]
    for ids in batched(unused, ROWS_PER_QUERY):
        FetchedRecord.objects.filter(pk__in=ids).delete()


def forget_source(source: Source) -> None:
    """Delete the copies of a source that is being removed. A later fetch asks for them again."""
    for resource in FetchedResource.objects.filter(
        Q(source=source) | Q(last_import__source=source)
    ):
        instance_id = resource.instance_id
        if resource.number == SHARED_NUMBER:
            shared = FetchedRecord.objects.filter(kind__in=SHARED)
            shared.update(content="", is_wanted=True)
        resource.delete()
        forget_unlinked(instance_id)
