"""Find a unit's record. An id may also be in use in another resource, so each is checked."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from catalog_review.catalog.models import Unit
from catalog_review.core.errors import Refused
from catalog_review.core.formats.archivesspace.records import (
    COMPONENTS,
    RESOURCES,
    SHARED,
    Json,
    Rejected,
    kind_of,
    reference_code,
)
from catalog_review.transfer.remote.archivesspace.client import Client

_RESOURCE_AT_END = re.compile(r"/repositories/\d+/resources/\d+\Z", re.ASCII)


def id_forms(identifier: str) -> list[str]:
    """An export puts a prefix, aspace_ unless configured, before ids that lack it."""
    return [form for form in (identifier, identifier.partition("_")[2]) if form]


def claimed_uris(top: Unit) -> list[str]:
    """What a finding aid says that its resource is. It may be from another ArchivesSpace."""
    known = (top.extra.get("aspace_uri", ""), top.extra.get("oai_identifier", ""))
    return [found[0] for found in map(_RESOURCE_AT_END.search, known) if found]


def code_words(code: str) -> tuple[str, ...]:
    """Exports differ in what they put between the parts of an identifier."""
    return tuple(re.findall(r"[^\W_]+", code))


def find_resource(client: Client, top: Unit) -> str:
    for uri in claimed_uris(top):
        with suppress(Rejected):
            if _is_resource_of(client.get(uri), top):
                return uri
    matches = set(_resources_by_identifier(client, top.reference_code))
    if len(matches) == 1:
        return matches.pop()
    count = "more than one resource" if matches else "no resource that your account can see"
    raise Refused(f"ArchivesSpace has {count} with the identifier “{top.reference_code}”.")


def find_record(client: Client, unit: Unit, resource_uri: str) -> str:
    """Return the record's URI, or raise Rejected."""
    if kind_of(uri := unit.extra.get("aspace_uri", "")) in SHARED:
        return uri
    if unit.parent_id is None:
        return resource_uri
    ref_ids = id_forms(unit.identifier)
    if kind_of(uri) == COMPONENTS:
        with suppress(Rejected):
            record = client.get(uri)
            if _is_in(record, resource_uri) and (not ref_ids or record.get("ref_id") in ref_ids):
                return uri
    if not ref_ids:
        raise Rejected("The file gives this unit no id. Import ArchivesSpace's own EAD export.")
    repository = resource_uri.partition("/resources/")[0]
    reply = client.get(
        f"{repository}/find_by_id/archival_objects", ref_id=ref_ids, resolve=["archival_objects"]
    )
    matches = {
        found["ref"]
        for found in reply["archival_objects"]
        if kind_of(found["ref"]) == COMPONENTS and _is_in(found.get("_resolved", {}), resource_uri)
    }
    if len(matches) != 1:
        count = "several records" if matches else "no record that your account can see"
        raise Rejected(f"The resource has {count} with the id {unit.identifier}.")
    return matches.pop()


def _is_in(record: Json, resource_uri: str) -> bool:
    return record.get("resource", {}).get("ref") == resource_uri


def _is_resource_of(resource: Json, top: Unit) -> bool:
    same_code = code_words(reference_code(resource)) == code_words(top.reference_code)
    return same_code or resource.get("ead_id", "") == top.extra.get("finding_aid_id")


def _resources_by_identifier(client: Client, code: str) -> Iterator[str]:
    # An export joins the identifier's four parts with full stops, which a part may also hold.
    splits = {json.dumps(code.split(".", n), ensure_ascii=False) for n in range(4)}
    for repository in client.repositories() if code else ():
        with suppress(Rejected):
            reply = client.get(
                f"{repository['uri']}/find_by_id/resources", identifier=sorted(splits)
            )
            # Some versions also answer with other repositories' numbers, under this one's URI.
            uris = (one["ref"] for one in reply["resources"] if kind_of(one["ref"]) == RESOURCES)
            yield from (uri for uri in uris if _exists(client, uri))


def _exists(client: Client, uri: str) -> bool:
    with suppress(Rejected):
        return bool(client.get(uri))
    return False
