"""Keep the list of headings, with their uses and flags, in step with the fields."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, QuerySet

from catalog_review.catalog.attributions import attribute, authorities_of
from catalog_review.catalog.models import Field
from catalog_review.catalog.words import words_of
from catalog_review.core.database import batched, id_list, insert_rows, lock
from catalog_review.core.formats.headings import HEADING_ELEMENTS, Authority, entries_in, key_of
from catalog_review.core.text.wording import digest
from catalog_review.flagging.analysis.models import PENDING, QUEUED, Flag
from catalog_review.flagging.headings.known import known_changes
from catalog_review.flagging.headings.models import LONGEST_HEADING, Heading, Use


class Entry(NamedTuple):
    """One heading where it stands in a field's current text."""

    field_id: int
    revision_id: int
    unit_id: int
    element: str
    internal: bool
    format: str
    start: int
    end: int
    text: str
    authority: Authority

    @property
    def heading_id(self) -> int:
        return heading_id(self.authority.type, self.text)


class _Use(NamedTuple):
    field: int
    heading: int
    spelling: str
    source: str
    uri: str
    flags: int


def stored_key(text: str) -> str:
    return f"|{'|'.join(key_of(text))}|"


def heading_id(heading_type: str, text: str) -> int:
    return digest(heading_type, stored_key(text))


def heading_fields() -> QuerySet[Field]:
    return Field.objects.filter(
        element__in=HEADING_ELEMENTS, withdrawn=False, unit__withdrawn=False
    )


def entries_of(fields: QuerySet[Field]) -> Iterator[Entry]:
    columns = ("pk", "current", "unit", "element", "internal", "unit__fonds__source__format")
    rows = list(fields.order_by("pk").values_list(*columns, "current__text"))
    known = authorities_of({row[0]: row[-1] for row in rows})
    for pk, revision_id, unit_id, element, internal, format, text in rows:
        usual = Authority("subject" if element == "subject" else "name")
        authority, places = known[pk].authority if pk in known else usual, entries_in(text)
        # A URI is that of one heading.
        authority = authority._replace(uri="") if len(places) > 1 else authority
        for start, end in places:
            if end - start <= LONGEST_HEADING:
                field = pk, revision_id, unit_id, element, internal, format
                yield Entry(*field, start, end, text[start:end], authority)


@transaction.atomic
def index_units(unit_ids: Collection[int]) -> None:
    lock("headings")
    for batch in batched(unit_ids, 2000):
        fields = heading_fields().filter(unit__in=id_list(batch))
        _follow_known_changes(fields)
        entries = list(entries_of(fields))
        stored = Use.objects.filter(field__unit__in=id_list(batch)).values_list("pk", *_Use._fields)
        before = {_Use(*row): pk for pk, *row in stored}
        now = _uses(entries)
        gone, new = before.keys() - now, now - before.keys()
        for use_ids in batched((before[use] for use in gone), 2000):
            Use.objects.filter(pk__in=use_ids).delete()
        _recount(gone, new, {entry.heading_id: entry for entry in entries} if new else {})
        insert_rows(Use, _Use._fields, list(new))


def _follow_known_changes(fields: QuerySet[Field]) -> None:
    """A known change that was made from the queue gets its source and URI too."""
    revised = fields.exclude(current=F("imported")).filter(
        current__attribution=None, imported__attribution__isnull=False
    )
    was = (f"imported__attribution__{name}" for name in Authority._fields)
    found = {}
    for pk, text, old, *authority in revised.values_list(
        "current", "current__text", "imported__text", *was
    ):
        replaced = known_changes().apply(old, Authority(*authority))
        if replaced and key_of(replaced.text) == key_of(text):
            found[pk] = replaced.authority
    attribute(found)


def _uses(entries: list[Entry]) -> set[_Use]:
    places = defaultdict(list)
    for field_ids in batched({entry.field_id for entry in entries}, 2000):
        flags = Flag.objects.filter(field__in=id_list(field_ids))
        for revision_id, spans, status, current, priority in flags.values_list(
            "revision", "places", "status", "current", "priority"
        ):
            if current and status in PENDING and priority in QUEUED:
                places[revision_id].append(spans)
    uses = {}
    for entry in entries:
        count = sum(overlaps(entry, spans) for spans in places.get(entry.revision_id, ()))
        key = entry.field_id, entry.heading_id
        uses[key] = _Use(*key, entry.text, entry.authority.source, entry.authority.uri, count)
    return set(uses.values())


def overlaps(entry: Entry, places: list[list[int]]) -> bool:
    return any(start < entry.end and entry.start < end for start, end in places)


def _recount(gone: set[_Use], new: set[_Use], examples: dict[int, Entry]) -> None:
    """By difference, as one heading may have more uses than could be counted each time."""
    forms: dict[int, Counter[tuple[str, ...]]] = defaultdict(Counter)
    flags: Counter[int] = Counter()
    for uses, sign in ((gone, -1), (new, 1)):
        for use in uses:
            forms[use.heading][use.spelling, use.source, use.uri] += sign
            flags[use.heading] += sign * use.flags
    stored, rows, unused = Heading.objects.in_bulk(forms), [], []
    for pk, counts in forms.items():
        heading = stored.get(pk) or _new_heading(examples[pk])
        counts.update({tuple(form): count for *form, count in heading.forms})
        commonest = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
        listed = [[*form, count] for form, count in commonest if count]
        identity = pk, heading.type, heading.key, heading.words
        rows.append((*identity, listed, counts.total(), heading.flags + flags[pk]))
        unused += [] if listed else [pk]
    counted = ("forms", "uses", "flags")
    update = ", ".join(f"{name} = excluded.{name}" for name in counted)
    columns = ("id", "type", "key", "words", *counted)
    insert_rows(Heading, columns, rows, f"(id) DO UPDATE SET {update}")
    for heading_ids in batched(unused, 2000):
        Heading.objects.filter(pk__in=heading_ids).delete()


def _new_heading(entry: Entry) -> Heading:
    words = " ".join(words_of(entry.text))[:LONGEST_HEADING]
    return Heading(type=entry.authority.type, key=stored_key(entry.text), words=words)
