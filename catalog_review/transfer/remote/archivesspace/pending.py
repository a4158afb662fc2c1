"""Query the unsent changes, for counts and previews."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Coalesce

from catalog_review.catalog.models import Fonds, Revision
from catalog_review.core.formats.archivesspace.records import FETCHED
from catalog_review.transfer.remote.archivesspace.holdings import (
    confirmed_versions,
    expected_version,
    imported_since_seen,
)
from catalog_review.transfer.remote.models import (
    Holding,
    Instance,
    Quotation,
    Task,
    Transfer,
    TransferItem,
    TransferOutcome,
)

_FONDS = "field__unit__fonds"


def finding_aids() -> QuerySet[Fonds]:
    """The fonds that can be a resource in ArchivesSpace, and the one of its agents."""
    is_ead = Q(source__format="ead", unit__isnull=False)
    return Fonds.objects.filter(is_ead | Q(source__format=FETCHED), withdrawn=False)


def changes_by_fonds(instance: Instance) -> Counter[int]:
    counts: Counter[int] = Counter()
    for _, revisions in _changes(instance, Q()):
        counts.update(_by_fonds(revisions))
    return counts


def doubts_by_fonds(instance: Instance) -> Counter[int]:
    return _by_fonds(_contradicted(instance, Q()))


def units_to_compare(instance: Instance, fonds: Fonds) -> list[int]:
    unit_ids: set[int] = set()
    for _, revisions in _to_compare(instance, Q(field__unit__fonds=fonds)):
        unit_ids.update(revisions.values_list("field__unit", flat=True))
    return sorted(unit_ids)


def entries_for(transfer: Transfer, unit_id: int) -> list[TransferItem]:
    """Unsaved, and in the order in which they are to be applied."""
    entries: dict[int, TransferItem] = {}
    for task, revisions in _to_compare(transfer.instance, Q(field__unit=unit_id)):
        for revision in revisions.order_by("field", "pk"):
            expected = expected_version(revision.field, transfer.instance)
            entry = TransferItem(transfer=transfer, task=task, revision=revision, replaces=expected)
            entries.setdefault(revision.pk, entry)
    return list(entries.values())


def is_current(instance: Instance) -> Q:
    """For an entry whose change has been neither delivered nor replaced since its preview."""
    scope = Q(pk=OuterRef("revision"))
    # Only a person can settle a doubt about something that is done by hand.
    condition = Q(Exists(_contradicted(instance, scope)), outcome=TransferOutcome.BY_HAND)
    for task, revisions in _changes(instance, scope):
        condition |= Q(Exists(revisions), task=task)
    return condition


def _to_compare(instance: Instance, scope: Q) -> Iterator[tuple[Task, QuerySet[Revision]]]:
    yield from _changes(instance, scope)
    yield Task.REVISE, _contradicted(instance, scope)


def _changes(instance: Instance, scope: Q) -> Iterator[tuple[Task, QuerySet[Revision]]]:
    """With no scope, each query starts from the few rows that a person's work has made."""
    held = Holding.objects.filter(instance=instance)
    arrived = held.filter(Q(revision__isnull=False) | Q(in_doubt=True))
    inherited = Revision.objects.filter(field=OuterRef("field"), author=None)
    undone = arrived.filter(~Exists(inherited), field__withdrawn=True)
    yield Task.TAKE_BACK, _live(scope).filter(pk__in=undone.values("field__current"))

    is_private = Q(revision__field__internal=True, revision__field__unit__internal=False)
    quoted = Quotation.objects.filter(
        is_private | Q(revision__restriction__isnull=False), instance=instance
    )
    yield Task.UNQUOTE, _live(scope).filter(pk__in=quoted.values("revision"))

    yield Task.REVISE, _unsent(instance, scope)


def _unsent(instance: Instance, scope: Q) -> QuerySet[Revision]:
    written_here = Revision.objects.filter(author__isnull=False)
    expected = confirmed_versions(instance).filter(field=OuterRef("field"))
    in_doubt = Holding.objects.filter(instance=instance, field=OuterRef("field"), in_doubt=True)
    current = _current(scope).alias(
        their_text=Coalesce(
            Subquery(expected.values("text")[:1]), Value(""), output_field=TextField()
        ),
        their_sequence=Coalesce(Subquery(expected.values("sequence")[:1]), 0),
    )
    if not scope:
        current = current.filter(field__in=written_here.values("field"))
    since = written_here.filter(field=OuterRef("field"), sequence__gte=OuterRef("their_sequence"))
    return current.filter(Exists(in_doubt) | (~Q(text=F("their_text")) & Exists(since)))


def _contradicted(instance: Instance, scope: Q) -> QuerySet[Revision]:
    """Delivered, but missing from a later file. Either the file is old or staff went back."""
    lacking = imported_since_seen(instance).filter(
        Q(field__imported=None) | ~Q(field__imported__text=F("revision__text")),
        revision__text=F("field__current__text"),
        in_doubt=False,
    )
    return _current(scope).exclude(text="").filter(pk__in=lacking.values("field__current"))


def _current(scope: Q) -> QuerySet[Revision]:
    """One in conflict waits until a person resolves it."""
    is_removal = Q(text="", field__imported__isnull=False)
    standing = _live(scope).filter(Q(field__withdrawn=False) | is_removal)
    return standing.filter(field__current=F("pk"), field__conflict=None)


def _live(scope: Q) -> QuerySet[Revision]:
    is_finding_aid = Exists(finding_aids().filter(pk=OuterRef(_FONDS)))
    return Revision.objects.filter(scope, is_finding_aid, field__unit__withdrawn=False)


def _by_fonds(revisions: QuerySet[Revision]) -> Counter[int]:
    return Counter(dict(revisions.values_list(_FONDS).annotate(Count("pk"))))
