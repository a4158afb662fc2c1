"""ArchivesSpace's records: their URIs and links, and the part of each that is kept here."""

import re
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]

# The slug of a stored fetch, which has one record on each line.
FETCHED = "aspace"
RESOURCES, COMPONENTS, SUBJECTS = "resources", "archival_objects", "subjects"
# The type of heading that each kind of agent gives.
AGENTS = {
    "agents/people": "person",
    "agents/families": "family",
    "agents/corporate_entities": "body",
    "agents/software": "name",
}
# These belong to no repository.
SHARED = (*AGENTS, SUBJECTS)
LINKED = (*SHARED, "top_containers", "digital_objects")

_URI = re.compile(
    rf"(?:/(?=agents|subjects)|/repositories/\d+/(?!agents|subjects))"
    rf"({'|'.join((RESOURCES, COMPONENTS, *LINKED))})/(\d{{1,10}})",
    re.ASCII,
)
# Bookkeeping, what ArchivesSpace derives from other records, and people's addresses.
_NOT_KEPT = frozenset(
    "lock_version created_by last_modified_by create_time system_mtime user_mtime ancestors tree"
    " display_string slug is_slug_auto repository linked_events linked_agent_roles"
    " is_linked_to_published_record used_within_repositories used_within_published_repositories"
    " representative_file_version representative_image agent_contacts is_user".split()
)
_KEPT_OF = {
    "top_containers": ("type", "indicator"),
    "digital_objects": ("title", "dates", "publish", "suppressed"),
}
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Rejected(Exception):
    """ArchivesSpace will not give or take this one record."""


def kind_of(uri: str) -> str:
    """Blank for any other URI. They come from files too, so check one before it is requested."""
    return found[1] if (found := _URI.fullmatch(uri)) else ""


def number_of(uri: str) -> int:
    return int(uri.rpartition("/")[2])


def prefixed(identifier: str) -> str:
    """An id as the EAD export spells it, so that both give a unit the same one."""
    is_bare = identifier and not identifier.startswith("aspace_")
    return f"aspace_{identifier}" if is_bare else identifier


def is_published(thing: Json) -> bool:
    """A missing flag counts as unpublished."""
    return thing.get("publish") is True and not thing.get("suppressed")


def reference_code(record: Json) -> str:
    parts = [record.get(f"id_{n}") for n in range(4)]
    return record.get("component_id") or ".".join(filter(None, parts))


def links_in(record: Json) -> Iterator[Json]:
    """Those to agents, subjects, top containers and digital objects."""
    links = [*record.get("linked_agents", ()), *record.get("subjects", ())]
    for instance in record.get("instances", ()):
        links.append(instance.get("digital_object", {}))
        links.append(instance.get("sub_container", {}).get("top_container", {}))
    return (link for link in links if kind_of(link.get("ref", "")) in LINKED)


def kept_part(record: Json) -> Json:
    """Of a suppressed record, only its place. Most of ArchivesSpace's staff may not see it."""
    keys = _KEPT_OF.get(kind_of(record["uri"]))
    if record.get("suppressed"):
        keys = ("suppressed", "resource", "parent", "position")
    return _trimmed({k: v for k, v in record.items() if not keys or k in keys or k == "uri"})


def _trimmed(value: Any) -> Any:
    if isinstance(value, str):
        return _UNSTORABLE.sub(" ", value)
    if isinstance(value, list):
        return [_trimmed(item) for item in value]
    if isinstance(value, dict):
        return {
            key: _trimmed(item)
            for key, item in value.items()
            if key not in _NOT_KEPT and item not in (None, [], {})
        }
    return value
