"""Fictional catalogues, stored by the product's own functions."""

import io
import itertools

from catalog_review.catalog.indexing import mirror_top_units
from catalog_review.catalog.ingest import StoredUnit, add_units
from catalog_review.catalog.models import Field, Fonds, Source, Unit
from catalog_review.catalog.revisions import add_fields
from catalog_review.core.accounts.models import User
from catalog_review.core.files.storage import store_file
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.core.formats.records import FieldRecord, UnitRecord
from catalog_review.core.jobs.models import Job, State
from catalog_review.core.jobs.runner import run_due
from tests.installation import PASSWORD


def make_user(role, username=None):
    user = User(username=username or role.label.lower(), name=f"Fictional {role.label}", role=role)
    user.set_password(PASSWORD)
    user.save()
    return user


def make_fonds(title="Fictional papers", children=(), **details):
    """Store a fonds. A child is a title, or a dict of elements, UnitRecord fields and children.

    An element's value is a text or a FieldRecord. Call run_jobs() to classify.
    """
    source = Source.objects.create(
        name=f"{title}.xml", format="ead", file=store_file(io.BytesIO(b""))
    )
    fonds = Fonds.objects.create(source=source, title=title)
    top = {"title": title, "level": "fonds", "children": children, **details}
    unit_ids = add_units(
        list(_records(top, None, itertools.count())), {0: StoredUnit(fonds.pk)}, "Import"
    )
    Fonds.objects.filter(pk=fonds.pk).update(unit=unit_ids[0])
    mirror_top_units(unit_ids[:1])
    fonds.refresh_from_db()
    return fonds


def _records(unit, parent, positions):
    details = {"title": unit} if isinstance(unit, str) else dict(unit)
    children = details.pop("children", ())
    texts = {element: details.pop(element) for element in ELEMENTS if element in details}
    fields = [FieldRecord(e, text) if isinstance(text, str) else text for e, text in texts.items()]
    record = UnitRecord(next(positions), parent, fields, **details)
    yield record
    for child in children:
        yield from _records(child, record.position, positions)


def add_field(unit, element, text, *, author, reason, internal=False):
    return add_fields({unit.pk: internal}, element, text, author=author, reason=reason)[0]


def unit_titled(title):
    return Unit.objects.get(title=title)


def field_with(text):
    return Field.objects.select_related("current", "unit").get(current__text=text)


def run_jobs():
    """Run all that is due, as a worker would, and fail if any job does."""
    failed = Job.objects.filter(state=State.FAILED)
    before = list(failed.values_list("pk", flat=True))
    run_due()
    assert not list(failed.exclude(pk__in=before).values_list("kind", "error"))
