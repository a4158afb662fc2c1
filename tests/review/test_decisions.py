from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, connection, transaction

from catalog_review.catalog.models import Field, Revision
from catalog_review.catalog.revisions import EditConflict
from catalog_review.core.errors import Refused
from catalog_review.core.formats.records import FieldRecord
from catalog_review.core.jobs.models import Job
from catalog_review.core.jobs.registry import KINDS, Event
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.review.decisions import (
    DecisionConflict,
    add_flag,
    add_note,
    add_unit_note,
    decide,
)
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.models import Decision
from catalog_review.flagging.review.rewording import Change, restore, revise_fields
from catalog_review.flagging.review.undoing import undo
from tests.factories import field_with, make_fonds, run_jobs
from tests.review.support import flag_on, raise_flags, reword, statuses

pytestmark = pytest.mark.usefixtures("papers")
NAME = "Mrs Tom Ashby"


def test_a_decision_records_who_why_and_whose_words(archivist):
    flag = flag_on(NAME)
    Job.objects.all().delete()

    decide([flag.pk], "kept", Act(archivist, "Her own usage", "creator", seconds=4))

    assert Decision.objects.values_list(
        "verdict", "status_before", "author", "note", "voice", "seconds", "revision"
    ).get() == ("kept", "open", archivist.pk, "Her own usage", "creator", 4, flag.revision_id)
    assert statuses(NAME) == ["kept"]
    followers = {name for name, kind in KINDS.items() if kind.follows is Event.FLAGS_CHANGED}
    assert followers and set(Job.objects.values_list("kind", flat=True)) == followers


@pytest.mark.parametrize(
    ("verdict", "details"),
    [
        ("kept", {}),
        ("referred", {}),
        ("revised", {}),
        ("guilty", {}),
        ("confirmed", {"voice": "ghost"}),
        ("confirmed", {"note": "x" * 10_001}),
    ],
)
def test_an_incomplete_verdict_is_refused(archivist, verdict, details):
    with pytest.raises(Refused):
        decide([flag_on(NAME).pk], verdict, Act(archivist, **details))
    assert statuses(NAME) == ["open"]


def test_a_volunteer_cannot_decide(volunteer):
    with pytest.raises(PermissionDenied):
        decide([flag_on(NAME).pk], "dismissed", Act(volunteer))


@pytest.mark.parametrize("change", ["UPDATE {} SET note = 'x'", "DELETE FROM {}"])
def test_the_database_refuses_to_change_a_decision(archivist, change):
    decide([flag_on(NAME).pk], "confirmed", Act(archivist))

    refused = pytest.raises(IntegrityError, match="append-only")
    with refused, transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(change.format(Decision._meta.db_table))


def at_once(*calls):
    start = Barrier(len(calls))

    def run(call):
        try:
            start.wait()
            return call()
        except Refused as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def test_simultaneous_requests_act_once(transactional_db, archivist, colleague):
    name, chair, act = flag_on(NAME), flag_on("chairman"), Act(archivist)
    diary = flag_on("his wife").field

    twice = at_once(*[lambda: decide([name.pk], "confirmed", act)] * 2)
    rivals = at_once(
        lambda: decide([chair.pk], "confirmed", Act(archivist), expected=["open"]),
        lambda: decide([chair.pk], "dismissed", Act(colleague), expected=["open"]),
    )
    editors = at_once(
        lambda: revise_fields([Change(diary.pk, diary.current_id, "A")], Act(archivist, "Why")),
        lambda: revise_fields([Change(diary.pk, diary.current_id, "B")], Act(colleague, "Why")),
    )

    assert twice[0] == twice[1]
    assert sum(isinstance(outcome, DecisionConflict) for outcome in rivals) == 1
    assert sum(isinstance(outcome, EditConflict) for outcome in editors) == 1
    assert (name.decisions.count(), chair.decisions.count(), diary.revisions.count()) == (1, 1, 2)


def test_undo_supersedes_and_can_go_back_step_by_step(archivist, colleague):
    flag = flag_on(NAME)
    first = decide([flag.pk], "referred", Act(archivist), colleague=colleague)
    second = decide([flag.pk], "dismissed", Act(colleague))
    with pytest.raises(Refused, match="changed"):
        undo(first.batch, author=archivist)

    assert undo(second.batch, author=colleague) == undo(second.batch, author=colleague)
    assert flag_on(NAME).referred_to == colleague
    undo(first.batch, author=archivist)

    trail = list(flag.decisions.order_by("pk"))
    assert [step.verdict for step in trail] == ["referred", "dismissed", "referred", "open"]
    assert [step.supersedes for step in trail] == [None, *trail[:-1]]
    assert (statuses(NAME), flag_on(NAME).referred_to) == (["open"], None)


def test_a_revision_settles_the_flags_whose_words_go(archivist):
    make_fonds("Second", scope="Miss Orr, the chairman, and Mrs Tom Ashby.")
    raise_flags()
    field = field_with("Miss Orr, the chairman, and Mrs Tom Ashby.")
    answered = field.flags.get(matched=NAME)

    reword(field, "Miss Orr, the chair, and Edith (Mrs Tom Ashby).", archivist, flags=[answered.pk])

    assert dict(field.flags.values_list("matched", "status")) == {
        "Miss Orr": "open",
        "chairman": "revised",
        NAME: "revised",
    }


def test_undoing_a_revision_brings_back_the_wording_its_date_and_its_flag(archivist):
    field = flag_on(NAME).field
    action = reword(field, "Letters from Edith Ashby.", archivist)
    raise_flags()

    undo(action.batch, author=archivist)

    field.refresh_from_db()
    now = field.current
    assert (now.sequence, now.text, now.written_year) == (3, f"Letters from {NAME}.", 1971)
    assert (flag_on(NAME).status, flag_on(NAME).current) == ("open", True)


def test_restoring_a_version_reopens_its_flags(archivist):
    field = flag_on(NAME).field
    original = field.current
    reword(field, "Letters from Edith Ashby.", archivist)

    restore(original, field.current_id, Act(archivist, "The wrong Edith"))

    assert [revision.text for revision in field.revisions.order_by("sequence")] == [
        original.text,
        "Letters from Edith Ashby.",
        original.text,
    ]
    assert statuses(NAME) == ["open"]


def test_a_note_is_added_once_to_a_unit_and_undo_withdraws_it(archivist):
    first, second = flag_on("his wife", "Omission"), flag_on("his wife", "Stereotype")
    notes = Field.objects.filter(element="context_note", withdrawn=False)
    adding = add_note([first.pk], "context", "She is not named.", Act(archivist))
    sharing = add_note([second.pk], "context", "She is not named.", Act(archivist))
    assert [note.current.text for note in notes.all()] == ["She is not named."]
    with pytest.raises(Refused):
        undo(adding.batch, author=archivist)

    undo(sharing.batch, author=archivist)
    undo(adding.batch, author=archivist)

    assert (notes.count(), statuses("his wife")) == (0, ["open", "open"])


def test_a_warning_about_internal_words_is_internal(archivist):
    make_fonds("Second", scope=FieldRecord("scope", "Miss Orr asked for privacy.", internal=True))
    raise_flags()

    add_note([flag_on("Miss Orr").pk], "warned", "Mentions Miss Orr.", Act(archivist))

    note = field_with("Mentions Miss Orr.")
    assert (note.element, note.internal) == ("content_warning", True)


def test_a_reviewer_s_flag_outlives_classification_and_other_revisions(archivist):
    field = field_with("Kept by a pilot and his wife.")
    flag = add_flag(field, "A  pilot", "Omission", author=archivist, reason="Who?").flag
    assert add_flag(field, "a pilot", "Omission", author=archivist).flag == flag

    reword(field, "A log kept by a pilot and his wife.", archivist)
    run_jobs()

    flag.refresh_from_db()
    assert (flag.origin, flag.current, flag.places) == ("person", True, [[14, 21]])


@pytest.mark.parametrize(
    ("words", "code"), [("a sailor", "Omission"), (" ", "Omission"), ("a", "")]
)
def test_a_flag_needs_a_code_and_words_from_the_text(archivist, words, code):
    with pytest.raises(Refused):
        add_flag(field_with("Kept by a pilot and his wife."), words, code, author=archivist)
    assert not Flag.objects.filter(origin="person")


@pytest.mark.parametrize("target", [Field, Revision])
def test_every_reference_to_fields_and_revisions_is_indexed(target):
    """The two refer to each other, so SQLite searches every referring table on each insert."""
    unindexed = []
    for relation in target._meta.get_fields(include_hidden=True):
        if relation.auto_created and not relation.concrete:
            table, column = relation.related_model._meta.db_table, relation.field.column
            with connection.cursor() as cursor:
                found = connection.introspection.get_constraints(cursor, table).values()
            keys = [key for key in found if key["index"] or key["unique"] or key["primary_key"]]
            if not any(key["columns"][:1] == [column] for key in keys):
                unindexed.append(f"{table}.{column}")
    assert unindexed == []


def test_a_unit_with_no_flag_takes_a_note_once_and_it_can_be_undone(papers, archivist):
    act, text = Act(archivist), "These letters describe a death."
    action = add_unit_note(papers.unit, "warned", text, act)
    assert add_unit_note(papers.unit, "warned", text, act) == action
    with pytest.raises(Refused, match="has that note already"):
        add_unit_note(papers.unit, "warned", text, Act(archivist))
    assert field_with(text).element == "content_warning"

    undo(action.batch, author=archivist)
    assert field_with(text).withdrawn
