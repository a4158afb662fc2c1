"""Remove a source that nobody has worked on, with its file and every copy of its text."""

from django.core.exceptions import PermissionDenied
from django.db import connection, transaction
from django.db.models import Exists, Model, OuterRef, Q, QuerySet

from catalog_review.catalog import models as catalog
from catalog_review.catalog.models import Fonds, Revision, Source, Unit
from catalog_review.catalog.triggers import deleting_revisions
from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.database import lock, on_postgresql
from catalog_review.core.errors import Refused
from catalog_review.core.files.storage import release
from catalog_review.core.jobs.models import Job
from catalog_review.core.jobs.queue import enqueue
from catalog_review.core.jobs.run import Run
from catalog_review.evidence.audits.presenting import forget_units
from catalog_review.evidence.reports.counts.rollups import count_units
from catalog_review.evidence.reports.models import Contribution
from catalog_review.flagging.analysis.jobs import clear_unused
from catalog_review.flagging.analysis.models import Assessment, Flag, NameKey, Origin
from catalog_review.flagging.headings.index import index_units
from catalog_review.flagging.headings.models import Use
from catalog_review.flagging.learning.models import Question, Round
from catalog_review.flagging.people.models import Marriage, Mention
from catalog_review.flagging.people.suggestions import suggest_names
from catalog_review.flagging.people.summaries import summarise
from catalog_review.flagging.reading.models import SignOff
from catalog_review.flagging.review.models import Comment, Decision, Proposal
from catalog_review.transfer.exchange import models as exchange
from catalog_review.transfer.exchange.importing.pipeline import withdraw_source
from catalog_review.transfer.remote.fetching.mirror import forget_source
from catalog_review.transfer.remote.models import Transfer

REMOVE = "removal.remove"
UNITS_PER_STEP = 500

# Every table that holds or refers to a unit's text, with its way to the unit, in deleting order.
_ROWS_OF_A_UNIT: dict[type[Model], str] = {
    Contribution: "unit",
    Mention: "field__unit",
    Marriage: "field__unit",
    Question: "revision__field__unit",
    exchange.Conflict: "field__unit",
    exchange.OaiRecord: "unit",
    exchange.UnitChange: "unit",
    Use: "field__unit",
    Flag: "unit",
    Assessment: "field__unit",
    NameKey: "unit",
    catalog.SearchEntry: "unit",
    catalog.Restriction: "revision__field__unit",
    catalog.Attribution: "revision__field__unit",
    catalog.Withholding: "revision__field__unit",
    Revision: "field__unit",
    catalog.Field: "unit",
    Unit: "pk",
}


def may_remove(source: Source, user: User) -> bool:
    """A manager may, and so may an archivist who uploaded every version."""
    versions = source.imports.filter(purpose=exchange.Import.Purpose.FILE, state="done")
    return user.is_manager or not versions.exclude(upload__created_by=user).exists()


def work_at_risk(units: QuerySet[Unit]) -> list[str]:
    """The kinds of people's work that removing these units would lose."""
    elsewhere = Mention.objects.filter(person=OuterRef("person")).exclude(
        field__unit__fonds__source=OuterRef("field__unit__fonds__source")
    )
    kinds: dict[str, QuerySet] = {
        "revisions": Revision.objects.filter(field__unit__in=units, author__isnull=False),
        "decisions": Decision.objects.filter(flag__unit__in=units),
        "flags of their own": Flag.objects.filter(unit__in=units, origin=Origin.PERSON),
        "comments": Comment.objects.filter(revision__field__unit__in=units),
        "proposals": Proposal.objects.filter(based_on__field__unit__in=units),
        "a sign-off": SignOff.objects.filter(reopened_at=None, fonds__in=units.values("fonds")),
        "answers for the model": Question.objects.filter(
            revision__field__unit__in=units, codes__isnull=False
        ),
        "research on people": Mention.objects.filter(
            ~Exists(elsewhere), field__unit__in=units, person__worked_on=True
        ),
    }
    return [kind for kind, rows in kinds.items() if rows.exists()]


@transaction.atomic
def remove_source(source: Source, user: User) -> Job:
    """The only way in which anything leaves the catalogue's record."""
    check_role(user, Role.ARCHIVIST)
    if not may_remove(source, user):
        raise PermissionDenied("Only a manager, or the person who uploaded it, can remove a file.")
    lock("exchange.begin")
    _check_unworked(source, Unit.objects.filter(fonds__source=source))
    Source.objects.filter(pk=source.pk).update(is_being_removed=True)
    # Routine, so that it cannot be cancelled halfway.
    return enqueue(REMOVE, {"source": source.pk}, user=user, routine=True, once=True)


def run_removal(run: Run) -> None:
    if source := Source.objects.filter(pk=run.payload["source"], is_being_removed=True).first():
        try:
            _delete_units(run, source)
        except Refused:
            Source.objects.filter(pk=source.pk).update(is_being_removed=False)
            raise
        with run.step():
            _delete_source(source)
    clear_unused(run)
    _overwrite_freed_space()


def _check_unworked(source: Source, units: QuerySet[Unit]) -> None:
    if work := work_at_risk(units):
        raise Refused(
            f"{source.name} cannot be removed for good, because people have made "
            f"{', '.join(work)} in it. A manager can withdraw it, and then restrict its text."
        )


def _delete_units(run: Run, source: Source) -> None:
    units = Unit.objects.filter(fonds__source=source)
    _check_unworked(source, units)
    withdraw_source(run, source)
    # Children first.
    while unit_ids := list(units.order_by("-path").values_list("pk", flat=True)[:UNITS_PER_STEP]):
        with run.step(), deleting_revisions():
            for name in ("flags", "people"):
                lock(name)
            _check_unworked(source, Unit.objects.filter(pk__in=unit_ids))
            count_units(unit_ids)
            index_units(unit_ids)
            people = set(Mention.objects.filter(field__unit__in=unit_ids).values_list("person"))
            marriages = Marriage.objects.filter(field__unit__in=unit_ids).exclude(wife="")
            surnames = set(marriages.values_list("surname", flat=True))
            Fonds.objects.filter(unit__in=unit_ids).update(unit=None)
            for model, way in _ROWS_OF_A_UNIT.items():
                rows = model._base_manager.filter(**{f"{way}__in": unit_ids})
                rows._raw_delete(rows.db)
            summarise(person for (person,) in people)
            suggest_names([], surnames)
            forget_units(set(unit_ids))


def _delete_source(source: Source) -> None:
    imports = exchange.Import.objects.filter(Q(source=source) | Q(file=source.file, source=None))
    files = [file for i in imports for file in (i.file, i.plan, i.earlier_file, i.earlier_units)]
    uploads = list(imports.values_list("upload", flat=True))
    for model in (Round, Transfer):
        model.objects.filter(fonds__source=source).delete()
    forget_source(source)
    imports.delete()
    exchange.Upload.objects.filter(pk__in=uploads, imports=None).delete()
    source.fonds.all().delete()
    source.delete()
    for stored in (source.file, *files):
        release(stored)


def _overwrite_freed_space() -> None:
    """Deleted text would stay in SQLite's file and in its index. PostgreSQL vacuums by itself."""
    if not (on_postgresql() or connection.in_atomic_block):
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO catalog_search(catalog_search) VALUES ('optimize')")
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
