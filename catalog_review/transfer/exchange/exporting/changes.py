"""The revisions that a source does not have yet. Every way out starts from this list."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from catalog_review.catalog.models import Field, Restriction, Source, Unit
from catalog_review.catalog.visibility import has_restriction, not_withheld, unrestricted
from catalog_review.core.errors import Refused
from catalog_review.core.jobs.models import UNFINISHED
from catalog_review.flagging.reading.signing import TeamNote, team_notes
from catalog_review.transfer.exchange.models import Conflict, Import


@dataclass(frozen=True, slots=True)
class UnsentChange:
    field: Field
    text: str
    # What the source has now. Blank for an addition.
    earlier: str
    revised_on: date
    # Whether the earlier wording may be repeated in a note beside the unit.
    quotable: bool
    # The note of the sign-off that covers this change, if one does.
    team_note: str
    # Whether this field is that note.
    is_team_note: bool

    @property
    def element(self) -> str:
        return self.field.element

    @property
    def is_addition(self) -> bool:
        return self.field.occurrence is None


def revised_fields() -> QuerySet[Field]:
    """Fields that differ from their source."""
    return Field.objects.filter(
        Q(imported=None) | ~Q(current=F("imported")),
        Q(imported=None) | ~Q(current__text=F("imported__text")),
        # A heading that was removed here is still in the source.
        Q(withdrawn=False) | Q(current__text="", occurrence__isnull=False),
    )


def unsent_fields() -> QuerySet[Field]:
    """One in conflict waits until a person resolves it."""
    return revised_fields().filter(unit__withdrawn=False, conflict=None)


def sources_that_may_differ() -> set[int]:
    """The ids of those with revisions, and of those whose notes may quote restricted wording."""
    restricted = Restriction.objects.values_list("revision__field__unit__fonds__source", flat=True)
    return {*revised_fields().values_list("unit__fonds__source", flat=True), *restricted}


def restricted_conflicts(source: Source) -> QuerySet[Conflict]:
    in_file = Conflict.objects.filter(field__unit__fonds__source=source).exclude(theirs="")
    return in_file.filter(has_restriction("field"), field__withdrawn=False)


def changes_by_unit(
    source: Source, over_restricted: bool = False
) -> Iterator[tuple[Unit, list[UnsentChange]]]:
    """With `over_restricted`, a conflict does not keep restricted words in the file."""
    # A new reading may number the fields anew, and the writer goes by the new numbers.
    rereading = Q(purpose=Import.Purpose.REREAD, state=Import.State.WAITING)
    if source.imports.filter(
        Q(state=Import.State.STORING) | rereading & Q(job__state__in=UNFINISHED)
    ).exists():
        raise Refused(f"{source.name} is still being imported. Try again when that has finished.")
    wanted = unsent_fields()
    if over_restricted and (disputed := list(restricted_conflicts(source).values_list("field"))):
        wanted |= Field.objects.filter(pk__in=[field_id for (field_id,) in disputed])
    fields = (
        wanted.filter(unit__fonds__source=source)
        .select_related("unit", "current", "imported")
        .annotate(restricted=~(unrestricted("imported") & not_withheld("imported")))
        .order_by("unit__position", "unit", "pk")
    )
    notes = team_notes(Q(fonds__source=source))
    for unit, group in groupby(fields.iterator(1000), lambda field: field.unit):
        yield unit, [change_of(field, bool(field.restricted), notes) for field in group]


def change_of(
    field: Field, restricted: bool, notes: Mapping[int, TeamNote] | None = None
) -> UnsentChange:
    """`notes` are the sign-offs' by fonds id, from a caller that has read them already."""
    if notes is None:
        notes = team_notes(Q(fonds=field.unit.fonds_id))
    note = notes.get(field.unit.fonds_id)
    covering = note.text if note and note.covers(field.current) else ""
    is_note = bool(note and note.field_id == field.pk)
    earlier = field.imported.text if field.imported else ""
    # The note outlives the wording, and may be published with a later one.
    exposed = field.internal or field.unit.internal or field.unit.draft
    quotable = bool(earlier) and not restricted and not exposed
    day = timezone.localdate(field.current.recorded_at)
    return UnsentChange(field, field.current.text, earlier, day, quotable, covering, is_note)
