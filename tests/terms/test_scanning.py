import io
import json

import pytest
from django.core.management import call_command
from django.urls import reverse

from catalog_review.catalog.revisions import revise
from catalog_review.core.formats import registry
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.core.formats.records import ReadLog
from catalog_review.core.jobs.models import Job, State
from catalog_review.core.jobs.runner import run_due
from catalog_review.flagging.analysis.models import Flag, Origin, Status
from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.terms import editing, scanning, starter
from catalog_review.flagging.terms.models import Term, TermList
from catalog_review.flagging.terms.scanning import term_spans
from classifiers.contract import Description
from tests.factories import add_field, field_with, make_fonds, run_jobs


@pytest.fixture
def crone(manager):
    term = Term(
        term_list=TermList.objects.create(name="Ours"),
        wording="crone",
        category="Age",
        explanation="Belittles older women.",
        suggestion="older woman",
    )
    editing.save_term(term, [], manager)
    return term


def flagged():
    run_jobs()
    return Flag.objects.filter(origin=Origin.TERM, current=True)


def test_a_hit_in_any_field_is_a_flag_with_its_explanation(crone):
    make_fonds(children=[dict.fromkeys(ELEMENTS, "A crone.")])
    assert {flag.element for flag in flagged()} == set(ELEMENTS)
    assert set(flagged().values_list("code", "matched", "reason", "suggestion")) == {
        ("Term: Age", "A crone", "Belittles older women.", "An older woman")
    }


def test_a_revision_clears_the_flag_and_our_own_note_raises_none(crone, manager):
    make_fonds(scope="A crone.")
    assert flagged()
    field = field_with("A crone.")
    add_field(field.unit, "context_note", "The donor wrote crone.", author=manager, reason="Why")
    assert flagged().get().element == "scope"
    revise(field, "A neighbour.", author=manager, reason="Why", based_on=field.current_id)
    assert not flagged()


def test_decisions_outlast_every_change_to_the_list(crone, manager):
    fonds = make_fonds(scope="A crone.")
    flag = flagged().get()
    decide([flag.pk], Status.KEPT, Act(manager, "The creator's word"))
    editing.except_in_fonds(crone, fonds, manager)
    assert not flagged()
    crone.category, crone.explanation = "Ageism", "Unkind."
    editing.save_term(crone, [], manager)
    assert list(flagged().values_list("pk", "status", "code", "reason")) == [
        (flag.pk, Status.KEPT, "Term: Ageism", "Unkind.")
    ]
    editing.delete_list(crone.term_list)
    assert not flagged()
    assert Flag.objects.get(pk=flag.pk).status == Status.KEPT


def test_a_list_can_be_switched_off_or_leave_out_a_fonds(crone, manager):
    farm = make_fonds("Farm papers", scope="A crone.", reference_code="GB 1")
    town = make_fonds("Town papers", scope="A crone.")
    editing.save_list(crone.term_list, [farm], manager)
    assert flagged().get().fonds == town
    names = [farm.pk, "farm PAPERS", "GB 1", "Town papers", None]
    spans = term_spans([Description("A crone")] * len(names), names)
    assert [len(found) for found in spans] == [0, 0, 0, 1, 1]
    crone.term_list.active = False
    editing.save_list(crone.term_list, [], manager)
    assert not flagged()


def test_edits_in_a_row_cost_one_pass(crone, manager):
    make_fonds(scope="A crone.")
    run_jobs()
    for _ in range(3):
        editing.save_term(crone, [], manager)
        run_due(kind="terms.rescan")
    assert Job.objects.filter(kind="terms.scan", state=State.QUEUED).count() == 1


def test_a_scan_that_a_change_overtakes_stores_nothing_stale(crone, manager, monkeypatch):
    make_fonds(scope="A crone.")
    read = scanning.field_texts

    def read_while_a_manager_edits(unit_ids, **filters):
        if crone.pk:
            editing.delete_term(crone, manager)
        return read(unit_ids, **filters)

    monkeypatch.setattr(scanning, "field_texts", read_while_a_manager_edits)
    run_jobs()
    assert not Flag.objects.filter(origin=Origin.TERM)


def test_the_command_imports_searches_and_keeps_edited_terms(crone, tmp_path):
    make_fonds(scope="A yokel.")
    run_jobs()
    path = tmp_path / "ours.csv"
    path.write_text("term,category,explanation\nCrone,age,Other\nyokel,Place,\n")
    out = io.StringIO()
    call_command("import_terms", path, "--json", stdout=out, stderr=io.StringIO())
    assert json.loads(out.getvalue())["added"] == 1
    assert Term.objects.get(key="crone").explanation == "Belittles older women."
    assert Flag.objects.get(origin=Origin.TERM).reason == "“yokel” is on the term list “Ours”."


def test_the_starter_list_never_undoes_a_managers_work(manager, monkeypatch):
    starter.install_starter_list()
    assert "model-written" in TermList.objects.get().name
    edited, deleted = Term.objects.order_by("pk")[:2]
    edited.wording = "our own word"
    editing.save_term(edited, [], manager)
    editing.delete_term(deleted, manager)
    before = set(Term.objects.values_list("wording", flat=True))

    later = starter.starter_terms() | {
        "dodderer": editing.tidy(Term(wording="dodderer", category="Age"))
    }
    for term in later.values():
        term.advice = "Newer advice."
    retired = later.pop("negroid").wording
    monkeypatch.setattr(starter, "starter_terms", lambda: later)
    monkeypatch.setattr(starter, "_edition", lambda: str(len(later)))
    starter.install_starter_list()
    assert set(Term.objects.values_list("wording", flat=True)) == before - {retired} | {"dodderer"}
    assert Term.objects.exclude(advice="Newer advice.").get() == edited

    editing.delete_list(TermList.objects.get())
    later["yokel"] = editing.tidy(Term(wording="yokel", category="Place"))
    starter.install_starter_list()
    assert not TermList.objects.exists()


@pytest.mark.parametrize(
    ("text", "hits"),
    [
        ("Blackface ewes at the show, and fat cattle", 0),
        ("A hand-coloured map of the Rio Negro by Mr Savage, a native of Fife", 0),
        ("Lettre sur les aborigines et le crétin du village, avec des notes", 0),
        ("Brieven van de familie Moron over het leper huis", 0),
        ("A concert party in blackface", 1),
        ("Natives outside the lunatic asylum", 2),
    ],
)
def test_the_starter_list_tells_harm_from_innocent_uses(db, text, hits):
    starter.install_starter_list()
    assert len(term_spans([Description(text)])[0]) == hits


def test_the_starter_list_is_quiet_on_catalogues_in_other_languages(db, shared):
    starter.install_starter_list()
    descriptions = [
        Description(field.text, language=unit.description_language)
        for path in (shared / "catalogues").glob("ead*/*.xml")
        if path.stat().st_size < 300_000
        for unit in registry.read(path, "ead", ReadLog())
        if unit.description_language not in ("", "eng")
        for field in unit.fields
    ]
    assert len(descriptions) > 100
    assert not any(term_spans(descriptions))


def test_flags_follow_a_change_to_their_term_s_priority(crone, manager, client_as):
    make_fonds(children=["A crone"])
    assert flagged().get().priority == "medium"
    form = {"wording": "crone", "category": "Age", "priority": "low"}
    client_as(manager).post(reverse("terms:edit_term", args=[crone.pk]), form)
    assert flagged().get().priority == "low"
