"""The descriptions that people changed, and those that may be quoted before and after."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import (
    Case,
    Count,
    F,
    Min,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    TextField,
    Value,
    When,
)
from django.db.models.functions import Coalesce

from catalog_review.catalog.models import Field, Revision
from catalog_review.catalog.visibility import not_withheld, public_fields, unrestricted
from catalog_review.core.text.excerpts import Excerpt, excerpt
from catalog_review.evidence.reports.document.progress.coverage import Coverage
from catalog_review.evidence.reports.document.quoting import before_and_after, masked
from catalog_review.flagging.reading.models import SignOff

REACH = 55


@dataclass(frozen=True)
class Example:
    field: Field
    # None for a note that was added.
    before: Excerpt | None
    after: Excerpt


def changed_fields(coverage: Coverage) -> QuerySet[Field]:
    """Those that a person worked on in the period, and that still differ from what was inherited.

    Headings and sign-off notes are reported in their own right.
    """
    worked_on = Revision.objects.filter(coverage.during("recorded_at"), author__isnull=False)
    inherited = Revision.objects.filter(field=OuterRef("pk"), author=None).order_by("-sequence")
    fields = Field.objects.filter(
        coverage.in_fonds("unit__fonds"),
        coverage.on_topic("unit"),
        pk__in=worked_on.values("field"),
        current__author__isnull=False,
        withdrawn=False,
        unit__withdrawn=False,
    )
    return (
        fields.exclude(element="subject")
        .exclude(pk__in=SignOff.objects.exclude(field=None).values("field"))
        .annotate(before=Subquery(inherited.values("pk")[:1]))
        .alias(old_text=Subquery(inherited.values("text")[:1]))
        .exclude(current__text=Coalesce("old_text", Value(""), output_field=TextField()))
    )


def count_changes(coverage: Coverage) -> dict[str, int]:
    counts = changed_fields(coverage).aggregate(every=Count("pk"), revised=Count("before"))
    return {"revised": counts["revised"], "added": counts["every"] - counts["revised"]}


def quotable_changes(coverage: Coverage) -> QuerySet[Field]:
    """Both versions are public now."""
    return changed_fields(coverage).filter(
        public_fields(), not_withheld("before"), unrestricted("before")
    )


def candidates(coverage: Coverage, words: str = "") -> list[int]:
    """Field ids, the latest change first. Unless searched for, a bulk action is listed once."""
    fields = quotable_changes(coverage)
    if words:
        places = ("current__text", "old_text", "unit__fonds__title")
        for word in words.split():
            fields = fields.filter(Q(*((f"{p}__icontains", word) for p in places), _connector="OR"))
        return list(fields.order_by("-current").values_list("pk", flat=True))
    alone = Case(When(current__batch=None, then="pk"))
    actions = fields.values(batch=F("current__batch"), alone=alone)
    firsts = actions.annotate(first=Min("pk"), made=Min("current")).order_by("-made")
    return list(firsts.values_list("first", flat=True))


def examples_of(coverage: Coverage, field_ids: Sequence[int]) -> list[Example]:
    """In the order given, leaving out those that cannot be quoted in this report."""
    fields = quotable_changes(coverage).filter(pk__in=field_ids).annotate(old=F("old_text"))
    found = {field.pk: field for field in fields.select_related("current", "unit__fonds")}
    return [_example(found[pk], found[pk].old) for pk in field_ids if pk in found]


def _example(field: Field, old: str | None) -> Example:
    if old is None:
        return Example(field, None, excerpt(field.current.text, reach=4 * REACH))
    return Example(field, *map(masked, before_and_after(old, field.current.text, REACH)))
