from datetime import timedelta

import numpy as np
import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from catalog_review.catalog.models import Fonds, Restriction
from catalog_review.core.errors import Refused
from catalog_review.core.jobs.models import Job
from catalog_review.flagging.analysis.models import Flag, ModelVersion, Status
from catalog_review.flagging.learning import versions
from catalog_review.flagging.learning.evidence import answers_by_description
from catalog_review.flagging.learning.models import ModelEvent
from catalog_review.flagging.review.decisions import add_flag, decide
from catalog_review.flagging.review.ledger import Act
from classifiers.models.adaptation.learning import _compare
from tests.factories import field_with, run_jobs
from tests.learning.fictional import (
    LETTERS,
    PLAIN,
    classified_fonds,
    decide_first,
    learn,
    omissions,
)


def answers():
    return {description.text: found for description, found in answers_by_description().items()}


@pytest.mark.parametrize(
    ("verdict", "taught"),
    [
        (Status.KEPT, {"Omission": True}),
        (Status.CONFIRMED, {"Omission": True}),
        (Status.DISMISSED, {"Omission": False}),
        (Status.POSTPONED, None),
    ],
)
def test_what_each_verdict_teaches(archivist, verdict, taught):
    decide_first(1, classified_fonds(LETTERS[:1]), verdict, archivist)
    assert answers().get(LETTERS[0]) == taught


def test_one_dismissed_flag_teaches_nothing_while_another_of_its_code_waits(archivist):
    fonds = classified_fonds(["Letter from Mr Ashley to Dr Woodford"])
    decide_first(1, fonds, Status.DISMISSED, archivist)
    assert answers() == {}
    decide([omissions(fonds).last().pk], Status.CONFIRMED, Act(archivist))
    assert list(answers().values()) == [{"Omission": True}]


def test_an_added_flag_teaches_unless_its_wording_is_restricted(manager):
    classified_fonds(PLAIN[:1])
    field = field_with(PLAIN[0])
    add_flag(field, "Accounts", "Stereotype", author=manager)
    assert answers() == {PLAIN[0]: {"Stereotype": True}}
    Restriction.objects.create(revision=field.current, manager=manager)
    assert answers() == {}


def test_dismissals_clear_like_flags_and_rolling_back_brings_them_back(archivist, manager):
    fonds = classified_fonds()
    shipped = versions.active_model()
    decide_first(20, fonds, Status.DISMISSED, archivist)
    run_jobs()
    versions.learn_when_due()
    run_jobs()
    assert versions.active_model().adapter
    assert not omissions(fonds).filter(status=Status.OPEN).exists()

    with pytest.raises(PermissionDenied):
        versions.roll_back(shipped, archivist)
    versions.roll_back(shipped, manager)
    run_jobs()
    assert omissions(fonds).filter(status=Status.OPEN).count() == 10
    assert Flag.objects.filter(status=Status.DISMISSED).count() == 20
    with pytest.raises(Refused, match="paused"):
        learn()

    versions.resume(manager)
    run_jobs()
    assert versions.active_model() != shipped


def test_kept_flags_move_their_like_up_the_queue(archivist):
    fonds = classified_fonds()
    before = omissions(fonds).last().score
    decide_first(20, fonds, Status.KEPT, archivist)
    learn()
    assert omissions(fonds).count() == len(LETTERS)
    assert omissions(fonds).last().score > before


def test_a_lesson_goes_when_its_decisions_are_taken_back(archivist):
    fonds = classified_fonds()
    decide_first(20, fonds, Status.DISMISSED, archivist)
    learn()
    dismissed = Flag.objects.filter(status=Status.DISMISSED).values_list("pk", flat=True)
    decide(list(dismissed), Status.OPEN, Act(archivist))
    learn()
    assert versions.active_model().adapter is None


def test_a_large_catalogue_rests_after_a_new_model_has_taken_over(archivist):
    def learns_after(**since_the_takeover):
        Job.objects.update(created_at=timezone.now() - timedelta(**since_the_takeover))
        ModelEvent.objects.update(made_at=timezone.now() - timedelta(**since_the_takeover))
        versions.learn_when_due()
        return Job.objects.filter(kind=versions.LEARN, state="queued").exists()

    fonds = classified_fonds()
    decide_first(20, fonds, Status.KEPT, archivist)
    learn()
    decide_first(10, fonds, Status.KEPT, archivist)
    run_jobs()
    Fonds.objects.update(unit_count=1_000_000)
    assert not learns_after(hours=16)
    assert learns_after(hours=17)


def test_learning_waits_for_ten_decisions_and_starts_again_on_a_new_release(archivist):
    def runs():
        run_jobs()
        Job.objects.update(created_at=timezone.now() - timedelta(hours=1))
        versions.learn_when_due()
        run_jobs()
        return ModelEvent.objects.count()

    fonds = classified_fonds()
    decide_first(9, fonds, Status.KEPT, archivist)
    assert runs() == 0
    decide([omissions(fonds).last().pk], Status.CONFIRMED, Act(archivist))
    assert (runs(), runs()) == (1, 1)
    earlier = ModelVersion.objects.create(version="local-old", base_version="an earlier release")
    ModelEvent.objects.update(model=earlier)
    assert runs() == 2


def test_a_version_of_an_earlier_release_cannot_be_used(manager):
    earlier = ModelVersion.objects.create(version="local-old", base_version="an earlier release")
    with pytest.raises(Refused, match="earlier release"):
        versions.roll_back(earlier, manager)


@pytest.mark.parametrize(
    ("current", "new", "takes_over"),
    [
        ([4.0] * 11, [1.0] * 11, False),
        ([4.0] * 11, [1.0] * 5 + [-2.0] * 6, True),
        ([-1.0] * 11, [-3.0] * 11, True),
        ([-1.0] * 11, [-1.0] * 11, False),
    ],
)
def test_only_a_model_that_does_better_is_adopted(current, new, takes_over):
    all_dismissed = np.zeros(11, dtype=bool)
    assert _compare(np.array(current), np.array(new), all_dismissed).takes_over == takes_over
