"""The revisions that ArchivesSpace does not have yet, as far as is known here."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from catalog_review.catalog.models import Field, Revision
from catalog_review.remote.models import DELIVERED, Entry, Instance


def _deliveries(instance: Instance) -> QuerySet[Entry]:
    """A source that was imported after a delivery is the better witness of what is there."""
    return Entry.objects.filter(
        transfer__instance=instance,
        outcome__in=DELIVERED,
        settled_at__gt=F("transfer__fonds__source__imported_at"),
    )


def pending_fields(instance: Instance) -> QuerySet[Field]:
    delivered = _deliveries(instance).filter(revision__field=OuterRef("pk"))
    return Field.objects.filter(
        Q(imported=None) | ~Q(current=F("imported")),
        # A return to the imported wording must be sent if other wording went before it.
        Q(imported=None) | ~Q(current__text=F("imported__text")) | Exists(delivered),
        ~Exists(delivered.filter(revision=OuterRef("current"))),
        withdrawn=False,
        unit__withdrawn=False,
        unit__fonds__source__format="ead",
        unit__fonds__unit__isnull=False,
        conflict=None,
    )


def expected_version(field: Field, instance: Instance) -> Revision | None:
    """The version that ArchivesSpace should have, or None for a note that it has never had."""
    deliveries = _deliveries(instance).filter(revision__field=field).select_related("revision")
    last = deliveries.order_by("revision__sequence").last()
    return last.revision if last else field.imported
