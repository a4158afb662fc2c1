"""Flags under a stand-in model, whose output the tests can change."""

import re
from contextlib import suppress

import pytest
from django.db import OperationalError
from django.urls import reverse
from django.utils import timezone

from catalog_review.catalog.privacy import restrict
from catalog_review.catalog.revisions import revise
from catalog_review.core.jobs.models import UNFINISHED, Job
from catalog_review.core.jobs.runner import run_due
from catalog_review.flagging.analysis import classification
from catalog_review.flagging.analysis.active_model import (
    activate,
    active_version,
    adopt_shipped_model,
)
from catalog_review.flagging.analysis.flags import visible_flags
from catalog_review.flagging.analysis.models import (
    STANDING,
    Analysis,
    Assessment,
    Flag,
    ModelVersion,
    Outcome,
    Status,
)
from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.undoing import undo
from classifiers.contract import Prediction, Span
from tests.factories import field_with, make_fonds, run_jobs

TEXT = "From Mrs Ashby of Leith. MRS ASHBY signs it."


class PatternModel:
    pattern = "mrs ashby"

    def __init__(self):
        self.read = []

    @property
    def version(self):
        return active_version()

    def classify(self, descriptions):
        self.read += [description.text for description in descriptions]
        return [self._predict(description.text) for description in descriptions]

    def _predict(self, text):
        if "poison" in text:
            raise ValueError(text)
        found = re.finditer(self.pattern, text, re.IGNORECASE)
        return Prediction(tuple(Span("Omission", *match.span(), "Why") for match in found))

    def upgrade(self, pattern):
        self.pattern = pattern
        base = ModelVersion.objects.earliest("pk").version
        activate(ModelVersion.objects.create(version=pattern, base_version=base))
        run_jobs()


@pytest.fixture
def model(db, monkeypatch):
    stand_in = PatternModel()
    monkeypatch.setattr(classification, "active_classifier", lambda: stand_in)
    return stand_in


@pytest.fixture
def flag(model):
    make_fonds(scope=TEXT)
    run_jobs()
    return Flag.objects.get()


def reword(field, text, author):
    revise(field, text, author=author, reason="Why", based_on=field.current_id)
    run_jobs()


def test_the_same_words_twice_are_one_flag(flag):
    assert [TEXT[start:end] for start, end in flag.places] == ["Mrs Ashby", "MRS ASHBY"]


def test_repeated_text_is_classified_once(model):
    make_fonds(children=["To Mrs Ashby"] * 3)
    run_jobs()
    assert (model.read.count("To Mrs Ashby"), Flag.objects.count()) == (1, 3)


def test_a_flag_follows_its_words_through_a_revision(flag, archivist):
    Flag.objects.update(status=Status.KEPT)
    reword(field_with(TEXT), "A letter from Mrs Ashby.", archivist)

    assert list(Flag.objects.values_list("pk", "places", "status", "current")) == [
        (flag.pk, [[14, 23]], Status.KEPT, True)
    ]


def test_a_flag_on_restricted_words_is_for_managers_only(flag, archivist, manager):
    reword(field_with(TEXT), "From Edith Ashby.", archivist)
    assert not Flag.objects.get().current

    restrict(flag.revision, manager=manager)
    assert (visible_flags(archivist).count(), visible_flags(manager).count()) == (0, 1)


@pytest.mark.parametrize("pattern", ["mrs ashby of leith", "ashby", "mrs"])
def test_a_new_model_that_draws_the_span_differently_does_not_ask_again(model, flag, pattern):
    Flag.objects.update(status=Status.DISMISSED)
    model.upgrade(pattern)
    assert list(Flag.objects.values_list("pk", "status")) == [(flag.pk, Status.DISMISSED)]


def test_a_new_model_replaces_undecided_flags_and_the_old_output(model, flag):
    model.upgrade("leith")

    assert list(Flag.objects.filter(current=True).values_list("matched", flat=True)) == ["Leith"]
    assert Analysis.objects.count() == Assessment.objects.count()


def test_a_text_that_breaks_the_classifier_is_reported_alone(model, client_as, archivist):
    make_fonds(children=["To Mrs Ashby", "A poison pen letter"])
    run_jobs()

    failed = Assessment.objects.get(analysis__outcome=Outcome.FAILED)
    assert (failed.revision.text, Flag.objects.count()) == ("A poison pen letter", 1)
    assert "A poison pen letter" in client_as(archivist).get(reverse("jobs:index")).text


def test_a_slow_job_does_not_flag_wording_that_was_replaced_meanwhile(model, archivist):
    make_fonds(scope=TEXT)

    def revise_first(descriptions):
        del model.classify
        reword(field_with(TEXT), "From Edith Ashby.", archivist)
        return model.classify(descriptions)

    model.classify = revise_first
    run_jobs()

    assert not Flag.objects.exists()
    assert Assessment.objects.get(field__element="scope").revision.text == "From Edith Ashby."


def test_going_back_to_a_release_brings_its_model_back(db):
    shipped = active_version()
    activate(ModelVersion.objects.create(version="later", base_version="later"))
    adopt_shipped_model()
    assert active_version() == shipped


@pytest.mark.parametrize("verdicts", [["postponed"], ["research"], ["referred"], ["kept", "open"]])
def test_no_model_drops_a_flag_that_someone_has_in_hand(model, flag, archivist, verdicts):
    for verdict in verdicts:
        decide([flag.pk], verdict, Act(archivist, "Why"), colleague=archivist)
    model.upgrade("nothing at all")
    assert Flag.objects.filter(STANDING, status=verdicts[-1]).get() == flag
    reword(flag.field, "From Edith Ashby.", archivist)
    assert not Flag.objects.get().current


def test_undo_brings_back_a_postponed_flag_that_a_model_dropped_meanwhile(model, flag, archivist):
    decide([flag.pk], "postponed", Act(archivist))
    dismissal = decide([flag.pk], "dismissed", Act(archivist))
    model.upgrade("nothing at all")
    undo(dismissal.batch, author=archivist)
    assert Flag.objects.filter(STANDING, status="postponed").get() == flag


def test_the_flags_that_came_and_went_with_a_model_are_listed(model, flag, archivist, client_as):
    make_fonds(scope="To Dr Vane.")
    run_jobs()
    model.upgrade("dr vane")
    make_fonds(scope="Imported later, by Dr Vane.")
    run_jobs()
    address = reverse("learning:changes", args=[ModelVersion.objects.get(active=True).pk])
    for side, text in {"went": TEXT, "came": "To Dr Vane."}.items():
        page = client_as(archivist).get(address, {"side": side}).context["page"]
        assert [listed.revision.text for listed in page] == [text]


def run_until_done():
    while Job.objects.filter(state__in=UNFINISHED).update(due_at=timezone.now()):
        with suppress(SystemExit):
            run_due()


@pytest.mark.parametrize("postponing_fails", [False, True])
def test_a_full_disk_is_not_blamed_on_the_text(model, monkeypatch, postponing_fails):
    def store(analyses):
        if faults:
            raise faults.pop()
        really_store(analyses)

    # A worker that cannot even record its failure looks as if it had died.
    full = [OperationalError("database or disk is full")]
    faults = [SystemExit(), *full * 3] if postponing_fails else full * 6
    really_store = classification._store
    monkeypatch.setattr(classification, "_store", store)
    make_fonds(scope=TEXT)
    run_until_done()
    assert not faults and Flag.objects.count() == 1
    assert not Assessment.objects.filter(analysis__outcome=Outcome.FAILED).exists()


def test_a_text_that_keeps_killing_its_worker_is_set_aside_and_can_be_tried_again(
    model, archivist, client_as
):
    def die_on_it(descriptions):
        if any(description.text == TEXT for description in descriptions):
            raise SystemExit
        return PatternModel.classify(model, descriptions)

    model.classify = die_on_it
    make_fonds(scope=TEXT)
    run_until_done()
    assert Assessment.objects.get(analysis__outcome=Outcome.FAILED).revision.text == TEXT
    del model.classify
    client_as(archivist).post(reverse("retry_failures"))
    run_jobs()
    assert Flag.objects.count() == 1
