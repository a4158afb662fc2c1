import pytest
from django.apps import apps
from django.core.exceptions import PermissionDenied
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction

from catalog_review.catalog.append_only import AppendOnly
from catalog_review.catalog.models import Revision
from catalog_review.catalog.privacy import restrict
from catalog_review.catalog.revisions import EditConflict, revise
from catalog_review.catalog.triggers import triggers_installed
from catalog_review.core.errors import Refused
from catalog_review.core.formats.records import FormatError
from tests.factories import add_field, field_with, make_fonds


@pytest.fixture
def title(db):
    make_fonds("Papers of Mrs Tom Ashby")
    return field_with("Papers of Mrs Tom Ashby")


def reword(field, text, author, reason="Her own name is known"):
    return revise(field, text, author=author, reason=reason, based_on=field.current_id)


def test_a_revision_keeps_the_earlier_wording_and_renames_the_fonds(title, archivist):
    reword(title, "Papers of Edith Ashby", archivist)

    assert list(title.revisions.order_by("sequence").values_list("text", "author")) == [
        ("Papers of Mrs Tom Ashby", None),
        ("Papers of Edith Ashby", archivist.pk),
    ]
    title.unit.refresh_from_db()
    assert title.unit.title == title.unit.fonds.title == "Papers of Edith Ashby"


def test_the_second_of_two_editors_is_shown_the_first_one_s_text(title, archivist):
    loaded = title.current_id
    reword(title, "Papers of Edith Ashby", archivist)

    with pytest.raises(EditConflict) as conflict:
        revise(title, "Ashby papers", author=archivist, reason="Shorter", based_on=loaded)

    assert conflict.value.current.text == "Papers of Edith Ashby"


@pytest.mark.parametrize(
    ("text", "reason"),
    [(" ", "Why"), ("New", " "), ("Papers of Mrs Tom Ashby ", "Why"), ("Bad \0 byte", "Why")],
)
def test_an_unusable_revision_is_refused(title, archivist, text, reason):
    with pytest.raises((Refused, FormatError)):
        reword(title, text, archivist, reason)
    assert title.revisions.count() == 1


def test_a_volunteer_cannot_revise(title, volunteer):
    with pytest.raises(PermissionDenied):
        reword(title, "Papers of Edith Ashby", volunteer)


def test_the_current_wording_cannot_be_restricted(title, manager):
    with pytest.raises(Refused, match="Revise it first"):
        restrict(title.current, manager=manager)


def test_a_note_can_be_added(title, archivist):
    note = add_field(title.unit, "context_note", "Her own usage.", author=archivist, reason="Why")

    connection.check_constraints()
    assert (note.occurrence, note.imported, note.current.field) == (None, None, note)


@pytest.mark.parametrize("change", ["UPDATE {} SET text = 'x'", "DELETE FROM {}"])
def test_the_database_refuses_to_change_a_revision(title, change):
    refused = pytest.raises(IntegrityError, match="append-only")
    with refused, transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(change.format(Revision._meta.db_table))


def test_migrating_puts_back_triggers_that_were_lost(transactional_db):
    trigger = {
        "sqlite": "catalog_revision_no_update",
        "postgresql": "catalog_revision_append_only ON catalog_revision",
    }[connection.vendor]
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TRIGGER {trigger}")
    assert not triggers_installed()

    call_command("migrate", verbosity=0)

    assert triggers_installed()


def test_revisions_and_decisions_are_guarded():
    guarded = {model.__name__ for model in apps.get_models() if issubclass(model, AppendOnly)}
    assert {"Revision", "Decision"} <= guarded
