"""A record's links to agents, subjects and digital objects: find, add and remove them."""

import json
from contextlib import suppress

from catalog_review.catalog.attributions import authorities_of
from catalog_review.core.formats.archivesspace import headings
from catalog_review.core.formats.archivesspace.fields import description_of
from catalog_review.core.formats.archivesspace.headings import linked_heading, spelling
from catalog_review.core.formats.archivesspace.rebasing import comparable
from catalog_review.core.formats.archivesspace.records import (
    SUBJECTS,
    Json,
    Rejected,
    kind_of,
    links_in,
)
from catalog_review.core.formats.headings import Authority
from catalog_review.transfer.remote.archivesspace.client import Client
from catalog_review.transfer.remote.models import Task, TransferItem

# The links that ArchivesSpace is asked to resolve.
LINKS = ["linked_agents", "subjects", "digital_object"]
_LINK = "Links to agents are not sent. Link this description to one with these words."
_UNLINK = "Links to agents are not sent. Remove the link from this description."
_NOT_LINKED = "No agent or subject that this description links to has the earlier wording."
_FOR_STAFF = "This heading is for staff only, and ArchivesSpace would publish it."
_ADDED = "The subject with these words is linked, and is made first if there is none."
_REMOVED = "Only this description’s link is removed. The subject stays."


def link_with(record: Json, text: str) -> Json | None:
    """The link to the agent or subject that has this wording."""
    links = (*record.get("linked_agents", ()), *record.get("subjects", ()))
    return next((one for one in links if spelling(linked_heading(one)) == spelling(text)), None)


def has_digital_object(record: Json, text: str) -> bool:
    found = (one.get("digital_object", {}).get("_resolved") for one in record.get("instances", ()))
    return any(comparable(description_of(one)) == comparable(text) for one in found if one)


def relink(entry: TransferItem, record: Json) -> bool:
    """Add or remove the link for a heading that was added or removed. False if that is done."""
    text, old = entry.revision.text, entry.replaces.text if entry.replaces else ""
    if not text or entry.task == Task.TAKE_BACK:
        if not (link := link_with(record, old or text)):
            return False
        if kind_of(link["ref"]) != SUBJECTS:
            raise Rejected(_UNLINK)
        record["subjects"].remove(link)
        entry.explanation = _REMOVED
        return True
    if link_with(record, text):
        return False
    if old:
        raise Rejected(_NOT_LINKED)
    field = entry.revision.field
    known = authorities_of({field.pk: text}).get(field.pk)
    authority = known.authority if known else Authority("subject")
    if field.element != "subject" or authority.type not in headings.TERM_TYPES:
        raise Rejected(_LINK)
    if field.internal and not field.unit.internal:
        raise Rejected(_FOR_STAFF)
    subject: Json = {"jsonmodel_type": "subject", "vocabulary": "/vocabularies/1"}
    guessed = headings.reword_subject(subject, text, headings.TERM_TYPES[authority.type])
    headings.claim(subject, authority)
    record.setdefault("subjects", []).append({"_resolved": subject})
    entry.explanation = f"{_ADDED} {of_new_terms(guessed)}".strip()
    return True


def of_new_terms(guessed: list[str]) -> str:
    return " ".join(
        f"“{term}” becomes a topical term: if it is a place, period or form, change its type there."
        for term in guessed
    )


def settle_links(client: Client, record: Json) -> None:
    """Before saving, give each new link its subject, and leave every link a plain reference."""
    for link in record.get("subjects", ()):
        if "ref" not in link:
            subject = link["_resolved"]
            link["ref"] = _subject_called(client, subject) or client.create(SUBJECTS, subject)
    for link in links_in(record):
        link.pop("_resolved", None)


def _subject_called(client: Client, subject: Json) -> str:
    """Its terms may be of other types than ours, and ArchivesSpace would then allow a twin."""
    wanted = spelling(subject["title"])
    query = f"title:{json.dumps(subject['title'], ensure_ascii=False)}"
    with suppress(Rejected):
        hits = client.get("search/subjects", q=query, page=1, page_size=100)["results"]
        for uri in (hit["uri"] for hit in hits if spelling(hit["title"]) == wanted):
            # The index lags behind the records.
            if kind_of(uri) == SUBJECTS and spelling(client.get(uri)["title"]) == wanted:
                return uri
    return ""
