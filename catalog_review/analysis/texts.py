"""The current text of fields, read in bulk for the jobs that flag it."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Q

from catalog_review.catalog.models import Field


class FieldText(NamedTuple):
    field_id: int
    unit_id: int
    fonds_id: int
    element: str
    revision_id: int
    text: str
    written_year: int | None
    language: str
    # The field or its unit has gone from the source.
    withdrawn: bool


def field_texts(unit_ids: Iterable[int], **filters: object) -> list[FieldText]:
    fields = Field.objects.filter(unit__in=unit_ids, **filters)
    rows = fields.annotate(gone=Q(withdrawn=True) | Q(unit__withdrawn=True)).values_list(
        "pk",
        "unit",
        "unit__fonds",
        "element",
        "current",
        "current__text",
        "current__written_year",
        "unit__description_language",
        "gone",
    )
    return [FieldText._make(row) for row in rows]


def digest(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=16).hexdigest()
