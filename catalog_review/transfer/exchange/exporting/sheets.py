"""The change log and the list of flags, as spreadsheets."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from catalog_review.catalog.models import Restriction, Revision, Source
from catalog_review.catalog.visibility import (
    not_withheld,
    public_units,
    public_versions,
    unrestricted,
)
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.core.formats.spreadsheet import Sheet
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.people.suggestions import outdated_suggestions
from catalog_review.flagging.review.models import Comment
from classifiers.kinds import KINDS

# A change log is made to be passed on, so it withholds these from managers too.
WITHHELD = "[restricted]"
REMOVED = "[removed]"
ROWS_PER_QUERY = 2000
_PUBLIC_REMOVAL = Q(text="", field__internal=False) & public_units("field__unit__")


def change_log(source: Source | None = None) -> Sheet:
    header = (
        *("file", "fonds", "reference", "id", "unit", "field", "earlier wording", "new wording"),
        *(
            "revised on",
            "revised by",
            "reason",
            "audience",
            "state",
            "heading source",
            "heading URI",
        ),
    )
    return Sheet("Changes", header, _change_rows(source))


def _change_rows(source: Source | None) -> Iterator[tuple[Any, ...]]:
    before = Revision.objects.filter(field=OuterRef("field"), sequence=OuterRef("sequence") - 1)
    restrictions = Restriction.objects.filter(revision__field=OuterRef("field"))
    revisions = (
        Revision.objects.filter(author__isnull=False)
        .select_related("author", "attribution", "field__unit__fonds__source")
        .annotate(
            earlier=Subquery(before.values("text")),
            earlier_id=Subquery(before.values("pk")),
            earlier_restricted=Exists(before.filter(restriction__isnull=False)),
            restricted=~unrestricted("pk"),
            follows_restricted=Exists(
                restrictions.filter(revision__sequence__lt=OuterRef("sequence"))
            ),
            public=(public_versions("pk", "field__") | _PUBLIC_REMOVAL)
            & not_withheld("earlier_id"),
            disputed=F("field__conflict"),
        )
        .order_by("recorded_at", "pk")
    )
    if source:
        revisions = revisions.filter(field__unit__fonds__source=source)
    for revision in revisions.iterator(ROWS_PER_QUERY):
        field, unit = revision.field, revision.field.unit
        known = getattr(revision, "attribution", None)
        yield (
            *(unit.fonds.source.name, unit.fonds.title, unit.reference_code, unit.identifier),
            *(str(unit), field.label),
            WITHHELD if revision.earlier_restricted else revision.earlier or "",
            WITHHELD if revision.restricted else revision.text or REMOVED,
            timezone.localdate(revision.recorded_at),
            str(revision.author),
            # A reason often quotes the words that it replaces.
            WITHHELD if revision.restricted or revision.follows_restricted else revision.reason,
            "public" if revision.public else "internal",
            "in conflict" if revision.disputed else _state(revision),
            *(("", "") if revision.restricted or not known else (known.source, known.uri)),
        )


def _state(revision: Revision) -> str:
    field = revision.field
    is_removal = not revision.text
    if (field.withdrawn and not is_removal) or field.unit.withdrawn:
        return "withdrawn"
    if revision.pk != field.current_id:
        return "superseded"
    return "in the catalogue" if revision.pk == field.imported_id else "to send"


def flag_list(flags: QuerySet[Flag], comments: QuerySet[Comment]) -> Sheet:
    """The caller narrows the flags and the comments to what the reader may see."""
    header = (
        *("fonds", "unit", "reference", "field", "code", "kind", "matched", "reason", "score"),
        *("status", "origin", "still present", "audience", "text", "priority", "suggestion"),
        "container",
    )
    notes = dict(comments.exclude(flag=None).order_by("pk").values_list("flag", "text"))
    return Sheet("Flags", header, _flag_rows(flags, notes))


def _flag_rows(flags: QuerySet[Flag], notes: dict[int, str]) -> Iterator[tuple[Any, ...]]:
    outdated = outdated_suggestions(flags)
    flags = flags.annotate(public=public_versions("revision", "field__"))
    rows = flags.order_by("fonds", "unit__position", "field", "code", "matched").values_list(
        *("fonds__title", "unit__title", "unit__dates", "unit__reference_code", "element", "code"),
        *("kind", "matched", "reason", "score", "status", "origin", "current", "revision__text"),
        *("pk", "public", "priority", "suggestion", "unit__container", "field__own_label"),
        named=True,
    )
    for row in rows.iterator(ROWS_PER_QUERY):
        unit = row.unit__title or row.unit__dates or row.unit__reference_code or "Untitled"
        kind = KINDS[row.kind].label if row.kind in KINDS else ""
        reason = f"{row.reason} {notes[row.pk]}" if row.pk in notes else row.reason
        label = row.field__own_label or ELEMENTS[row.element]
        yield (
            *(row.fonds__title, unit, row.unit__reference_code, label, row.code),
            *(kind, row.matched, reason, round(row.score, 3), row.status, row.origin),
            *("yes" if row.current else "no", "public" if row.public else "internal"),
            *(row.revision__text, row.priority, "" if row.pk in outdated else row.suggestion),
            row.unit__container,
        )
