"""Apply what people have said of a source's markings to the units that it gives."""

from django.db.models import QuerySet

from catalog_review.catalog.models import Audience, Fonds, SearchEntry, Source, Unit
from catalog_review.core.formats.records import MARKED_INTERNAL, UnitRecord
from catalog_review.core.jobs.queue import announce
from catalog_review.core.jobs.registry import Event

# A column that was taken for a status by mistake has another value in every row.
MOST_LISTED = 100


def note_markings_of_whole(fonds: Fonds, top: UnitRecord) -> None:
    """A person who called a fonds public had not seen a marking that is new."""
    if fonds.audience == Audience.PUBLIC and not set(top.markings) <= set(fonds.markings):
        fonds.audience = Audience.AS_MARKED
    fonds.markings = list(top.markings)


def apply_markings(unit: UnitRecord, fonds: Fonds, source: Source) -> None:
    """Lift the markings that were overruled, and count the others in `source.markings`."""
    public = set(source.public_markings) - {MARKED_INTERNAL}
    # A unit inherits the markings of the whole first. Its own still hide it in a public fonds.
    overruled = len(fonds.markings) if fonds.audience == Audience.PUBLIC else 0
    standing = set(unit.markings[overruled:]) - public
    if unit.markings and not standing:
        unit.internal = unit.draft = False
    unit.draft |= fonds.audience == Audience.STAFF
    for field in unit.fields:
        if field.marking in public:
            field.internal = False
        elif field.marking:
            standing.add(field.marking)
    for marking in standing:
        if marking in source.markings or len(source.markings) < MOST_LISTED:
            source.markings[marking] = source.markings.get(marking, 0) + 1


def keep_for_staff(fonds: QuerySet[Fonds]) -> None:
    """Hide these fonds at once, and through later versions."""
    units = Unit.objects.filter(fonds__in=fonds, draft=False)
    announce(Event.FLAGS_CHANGED, units.values_list("pk", flat=True))
    entries = SearchEntry.objects.filter(unit__in=units, scope=SearchEntry.Scope.PUBLIC)
    entries.update(scope=SearchEntry.Scope.STAFF)
    units.update(draft=True)
    fonds.update(hidden=True, audience=Audience.STAFF)
