"""Look for text in a record's linked agents, subjects and digital objects."""

from collections.abc import Iterator

from catalog_review.core.formats.headings import parts_of
from catalog_review.transfer.remote.archivesspace.client import Json
from catalog_review.transfer.remote.archivesspace.rebasing import comparable

# The links that ArchivesSpace is asked to resolve.
LINKS = ["linked_agents", "subjects", "digital_object"]


def has_heading(record: Json, text: str) -> bool:
    """Whether a linked agent or subject has this wording."""
    for link in (*record.get("linked_agents", ()), *record.get("subjects", ())):
        terms = [term["term"] for term in link.get("terms", ())]
        heading = " -- ".join([link.get("_resolved", {}).get("title", ""), *terms])
        if _spelling(heading) == _spelling(text):
            return True
    return False


def _spelling(heading: str) -> list[str]:
    """Its exports choose their own dashes, and may add a final full stop."""
    return [comparable(part).rstrip(".") for part in parts_of(heading)]


def has_digital_object(record: Json, text: str) -> bool:
    return comparable(text) in map(comparable, _descriptions_of_digital_objects(record))


def _descriptions_of_digital_objects(record: Json) -> Iterator[str]:
    for instance in record.get("instances", ()):
        if linked := instance.get("digital_object", {}).get("_resolved"):
            date = (linked.get("dates") or [{}])[0]
            when = date.get("expression") or date.get("begin", "")
            if when and not date.get("expression") and date.get("end") != when:
                when += f"-{date.get('end', '')}"
            yield linked.get("title", "") + (f": {when}" if when else "")
