from collections.abc import Sequence
from typing import Any

from django import template
from django.urls import NoReverseMatch, reverse
from django.utils.text import slugify

from catalog_review.accounts.access import SignedInRequest
from catalog_review.analysis.models import Flag
from catalog_review.catalog.models import Field, Unit
from catalog_review.catalog.visibility import visible_fields
from catalog_review.formats.elements import ELEMENTS
from catalog_review.review import receipts
from catalog_review.review.forms import DayForm
from catalog_review.review.highlights import style_of
from catalog_review.review.history import standing_on, versions_of
from catalog_review.review.reading import read
from classifiers.codes import CODES, MEANINGS

register = template.Library()

register.filter("style", style_of)
register.simple_tag(receipts.collect, name="last_receipt")


@register.filter
def meaning(code: str) -> str:
    return MEANINGS.get(code, "")


@register.filter
def guidance(subject: Flag | str) -> str:
    """The address of the guideline page for a flag or a code, if there is one."""
    code, kind = (subject, "") if isinstance(subject, str) else (subject.code, subject.kind)
    try:
        return reverse("guidelines:page", args=[kind or slugify(code)]) if code in CODES else ""
    except NoReverseMatch:
        return ""


@register.simple_tag
def unit_text(request: SignedInRequest, unit: Unit, fields: Sequence[Field]) -> dict[str, Any]:
    """A unit's fields as they are, or as they stood on the date that the address names."""
    day = DayForm(request.GET).values["on"]
    if not day:
        return {"readings": read(request.user, fields)}
    order = list(ELEMENTS)
    every = visible_fields(request.user).filter(unit=unit).order_by("occurrence", "pk")
    versions = versions_of(request.user, sorted(every, key=lambda f: order.index(f.element)))
    standing = (standing_on(day, of_field) for of_field in versions.values())
    return {"day": day, "versions": [version for version in standing if version]}
