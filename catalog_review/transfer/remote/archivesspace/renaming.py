"""Reword an agent's name or a subject, in the one record that its descriptions share."""

from contextlib import suppress

from catalog_review.catalog.attributions import authorities_of
from catalog_review.catalog.models import Revision
from catalog_review.core.formats.archivesspace import headings, names
from catalog_review.core.formats.archivesspace.headings import heading_of, names_of, spelling
from catalog_review.core.formats.archivesspace.records import (
    FETCHED,
    SUBJECTS,
    Json,
    Rejected,
    kind_of,
    links_in,
)
from catalog_review.core.formats.headings import HEADING_ELEMENTS, SUBDIVISION, parts_of
from catalog_review.core.formats.other_text import OTHER_NAME
from catalog_review.transfer.remote.archivesspace import linked
from catalog_review.transfer.remote.archivesspace.client import Client, Forbidden
from catalog_review.transfer.remote.archivesspace.holdings import replaceable_versions
from catalog_review.transfer.remote.models import Task, TransferItem, TransferOutcome

_SHARERS = [
    "resource",
    "archival_object",
    "accession",
    "digital_object",
    "digital_object_component",
]
_ON_THE_LINK = "The subdivisions of a name are on this description’s link. Change them there."
_DISAGREES = (
    "Another change in this preview gives the same agent or subject other wording. Give both the "
    "same, or link this description to another record."
)


def is_renaming(entry: TransferItem) -> bool:
    """For an entry whose record is an agent or subject."""
    field = entry.revision.field
    is_name = field.element in ("title", *HEADING_ELEMENTS) or field.own_label == OTHER_NAME
    return entry.task == Task.REVISE and is_name


def renamed_record(entry: TransferItem, record: Json) -> Json | None:
    """The linked agent or subject that a reworded heading is about."""
    field = entry.revision.field
    if field.element not in HEADING_ELEMENTS or entry.task != Task.REVISE:
        return None
    if not (entry.revision.text and entry.replaces and entry.replaces.text):
        return None
    found = (linked.link_with(record, version.text) for version in _earlier(entry))
    link = next(filter(None, found), None)
    link = link or next((one for one in links_in(record) if one["ref"] == field.identifier), None)
    return link.get("_resolved") if link else None


def rename(entry: TransferItem, record: Json, as_fetched: Json) -> None:
    """Set the outcome. `as_fetched` is the record before other entries changed it."""
    versions = _earlier(entry)
    entry.replaces = versions[0] if versions else None
    is_subject = kind_of(record["uri"]) == SUBJECTS
    for number, wording in _wordings(entry, as_fetched):
        # A link to an agent may add subdivisions.
        size = None if is_subject else len(parts_of(wording))
        base = next((v for v in versions if spelling(v.text)[:size] == spelling(wording)), None)
        new = spelling(entry.revision.text)
        if base and size and spelling(base.text)[size:] != new[size:]:
            raise Rejected(_ON_THE_LINK)
        if new[:size] == spelling(wording):
            return
        if base:
            entry.replaces, text = base, SUBDIVISION.join(parts_of(entry.revision.text)[:size])
            if base.text.endswith(".") and not wording.endswith("."):
                text = text.removesuffix(".")
            if spelling(dict(_wordings(entry, record))[number]) not in map(
                spelling, (wording, text)
            ):
                raise Rejected(_DISAGREES)
            _apply(entry, text, record, record if is_subject else names_of(record)[number])
            return
    entry.outcome = TransferOutcome.CONFLICT
    entry.theirs = "\n".join(wording for _, wording in _wordings(entry, as_fetched))


def check_agreement(entry: TransferItem) -> None:
    """Two headings may be one record there, which can have only one wording."""
    if entry.outcome == TransferOutcome.READY:
        first = entry.transfer.entries.filter(uri=entry.uri, outcome=entry.outcome).first()
        if first and first.copies != list(map(list, entry.copies)):
            entry.settle(TransferOutcome.BY_HAND, _DISAGREES)


def count_sharers(client: Client, uri: str) -> int | None:
    """The records that link to it, in the repositories that the account may read."""
    query = f'{"subject" if kind_of(uri) == SUBJECTS else "agent"}_uris:"{uri}"'
    count = 0
    try:
        for repository in client.repositories():
            with suppress(Forbidden):
                path = f"{repository['uri']}/search"
                count += client.get(path, q=query, type=_SHARERS, page=1, page_size=1)["total_hits"]
    except Rejected:
        return None
    # The index must be behind, or it would have the description that led here.
    return count or None


def _earlier(entry: TransferItem) -> list[Revision]:
    return [version for version in replaceable_versions(entry) if version and version.text]


def _wordings(entry: TransferItem, record: Json) -> list[tuple[int, str]]:
    """Those that the field may be, each with its place among an agent's names."""
    if kind_of(record["uri"]) == SUBJECTS:
        return [(0, heading_of(record))]
    is_other = entry.revision.field.own_label == OTHER_NAME
    return [
        (number, name["sort_name"])
        for number, name in enumerate(names_of(record))
        if (name is not headings.display_name(record)) == is_other
    ]


def _apply(entry: TransferItem, text: str, record: Json, holder: Json) -> None:
    field = entry.revision.field
    if holder is record:
        entry.explanation = linked.of_new_terms(headings.reword_subject(record, text))
        entry.copies = [
            (f"{term['term_type'].replace('_', ' ').capitalize()} term", term["term"])
            for term in record["terms"]
        ]
    else:
        entry.copies = names.rename(holder, text, record)
    known = authorities_of({field.pk: entry.revision.text}).get(field.pk)
    inherited = Revision.objects.filter(author=None, field__unit__fonds__source__format=FETCHED)
    is_its_own = inherited.filter(pk=(known.revision_id if known else 0) or 0).exists()
    before = holder.get("authority_id")
    headings.claim(holder, known.authority if known else None, is_its_own)
    entry.copies.append(
        ("Source", " ".join([holder["source"], holder.get("authority_id", "")]).strip())
    )
    if before and "authority_id" not in holder:
        lost = "Its authority id belongs to the earlier wording, and is removed."
        entry.explanation = f"{entry.explanation} {lost}".strip()
    entry.outcome = TransferOutcome.READY
