"""The current text of fields, read in bulk for the jobs that flag it."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import Case, F, Q, When

from catalog_review.catalog.models import Field, Fonds, Unit
from catalog_review.core.database import id_list, plain_rows
from catalog_review.core.formats.elements import TRAINED_ELEMENTS
from catalog_review.core.text.markup import carried
from classifiers.languages import ENGLISH
from classifiers.languages.detection import FONDS_SAMPLE, language_of_fonds

GONE = Q(withdrawn=True) | Q(unit__withdrawn=True)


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
    fonds_language: str
    markup: str


def field_texts(unit_ids: Iterable[int], **filters: object) -> list[FieldText]:
    fields = Field.objects.filter(unit__in=id_list(unit_ids), **filters)
    is_revised_markup = ~Q(markup="") & ~Q(current=F("imported"))
    values = fields.annotate(
        gone=GONE,
        marked_up=Case(When(is_revised_markup, then="imported__text")),
    ).values_list(
        "pk",
        "unit",
        "unit__fonds",
        "element",
        "current",
        "current__text",
        "current__written_year",
        "unit__description_language",
        "gone",
        "markup",
        "marked_up",
    )
    rows = plain_rows(values)
    languages = fonds_languages({row[2] for row in rows})
    return [
        FieldText._make((*row[:9], languages.get(row[2], ""), _markup(row[9], row[10], row[5])))
        for row in rows
    ]


def _markup(markup: str, marked_up: str | None, text: str) -> str:
    """`marked_up` is the imported wording, if the text has been revised since."""
    return carried(markup, marked_up, text) if marked_up else markup


def fonds_languages(fonds_ids: Collection[int]) -> dict[int, str]:
    """The language of each fonds's first descriptions, which its short titles take."""
    units = Unit.objects.filter(withdrawn=False)
    large = Fonds.objects.filter(pk__in=fonds_ids, unit_count__gt=FONDS_SAMPLE)
    large_ids = set(large.values_list("pk", flat=True))
    samples = [units.filter(fonds=pk).order_by("position")[:FONDS_SAMPLE] for pk in large_ids]
    # One query for all the small ones, since a batch of MARC records has a fonds for each.
    samples.append(units.filter(fonds__in=set(fonds_ids) - large_ids))
    texts = defaultdict(list)
    for sample in samples:
        fields = Field.objects.filter(
            unit__in=sample.values("pk"), element__in=TRAINED_ELEMENTS, withdrawn=False
        )
        ordered = fields.order_by("unit__position", "pk")
        for fonds_id, text in plain_rows(ordered.values_list("unit__fonds", "current__text")):
            texts[fonds_id].append(text)
    return {fonds_id: language_of_fonds(ENGLISH, own) for fonds_id, own in texts.items()}


def digest(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=16).hexdigest()
