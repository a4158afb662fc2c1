"""The catalogue's descriptions, as the classifier is given them."""

from collections.abc import Iterable

from django.db.models import QuerySet

from catalog_review.catalog.models import Field, Revision
from catalog_review.core.database import batched
from catalog_review.core.formats.elements import ELEMENTS, TRAINED_ELEMENTS
from catalog_review.flagging.analysis.texts import fonds_languages
from classifiers.contract import Description


def classified_fields(fonds_id: int) -> QuerySet[Field]:
    return Field.objects.filter(
        unit__fonds=fonds_id,
        element__in=TRAINED_ELEMENTS,
        withdrawn=False,
        unit__withdrawn=False,
    ).exclude(current__text="")


def random_revisions(fields: QuerySet[Field], count: int) -> list[int]:
    return list(fields.order_by("?").values_list("current", flat=True)[:count])


def descriptions_of(revision_ids: Iterable[int]) -> dict[int, Description]:
    """By revision, in the order given. Restricted versions are left out: nothing learns them."""
    ids = list(revision_ids)
    found = {}
    for batch in batched(ids, 5000):
        revisions = Revision.objects.filter(
            pk__in=batch, restriction=None, field__element__in=TRAINED_ELEMENTS
        )
        rows = revisions.values_list(
            "pk",
            "text",
            "field__element",
            "field__unit__description_language",
            "field__unit__fonds",
        )
        languages = fonds_languages({row[-1] for row in rows})
        for pk, text, element, language, fonds_id in rows:
            of_fonds = languages.get(fonds_id, "")
            found[pk] = Description(text, ELEMENTS[element], language, str(fonds_id), of_fonds)
    return {pk: found[pk] for pk in ids if pk in found}
