"""The worklist as a spreadsheet."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from catalog_review.core.accounts.models import User
from catalog_review.core.database import batched
from catalog_review.core.formats.spreadsheet import Sheet
from catalog_review.core.text.excerpts import excerpt
from catalog_review.flagging.people.candidates import Candidate
from catalog_review.flagging.people.models import Person, Research
from catalog_review.flagging.people.worklist import ORDER, entries

PEOPLE_PER_QUERY = 500
_HEADER = (
    *("name", "how named", "mentions", "first fonds", "first mention"),
    *("names in the catalogue", "their sources", "research", "researched name", "life dates"),
    *("authority link", "source", "gender stated", "enslaved", "note"),
)


def worklist_sheet(people: QuerySet[Person], user: User, fonds_id: int | None) -> Sheet:
    return Sheet("People", _HEADER, _rows(people, user, fonds_id))


def _rows(people: QuerySet[Person], user: User, fonds_id: int | None) -> Iterator[tuple[Any, ...]]:
    ordered = people.select_related("research").order_by(*ORDER)
    for batch in batched(ordered.iterator(PEOPLE_PER_QUERY), PEOPLE_PER_QUERY):
        for row in entries(batch, user, fonds_id):
            person, first, found = row.person, row.example, row.person.research
            quoted = first and str(excerpt(first.revision.text, (first.start, first.end)))
            yield (
                *(person.name, person.get_naming_display(), person.mention_count),
                *(first and first.fonds.title, quoted),
                "; ".join(candidate.name for candidate in row.candidates),
                "\n".join(map(_source, row.candidates)),
                person.get_outcome_display(),
                *(_research(found) if found else [None] * 7),
            )


def _research(found: Research) -> tuple[str, ...]:
    return (
        *(found.name, found.life_dates, found.authority, found.source),
        *(found.get_gender_display(), "yes" * found.enslaved, found.note),
    )


def _source(candidate: Candidate) -> str:
    return f"{candidate.sources[0].sentence.strip()} [{candidate.citation}]"
