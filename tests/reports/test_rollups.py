import random

import pytest

from catalog_review.catalog.models import Unit
from catalog_review.catalog.privacy import restrict
from catalog_review.core.jobs.queue import enqueue
from catalog_review.core.jobs.runner import run_due
from catalog_review.evidence.reports.counts.measures import TO_DECIDE, UNITS
from catalog_review.evidence.reports.counts.rollups import count_units, forget_counts
from catalog_review.evidence.reports.jobs import ask_for_recount
from catalog_review.evidence.reports.models import MeasureIndex, PhraseCount, Rollup
from catalog_review.evidence.reports.scopes import scope_of
from catalog_review.flagging.analysis.models import Analysis
from catalog_review.flagging.review.decisions import add_flag, add_note, decide
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.undoing import undo
from catalog_review.flagging.terms.editing import import_terms
from catalog_review.flagging.terms.models import Term
from tests.exchange.helpers import C, ead, load
from tests.factories import field_with, make_fonds, run_jobs, unit_titled
from tests.reports.helpers import flags_on, judge, reword
from tests.reports.recount import assert_rollups_equal_a_full_recount

LETTER = "Letter from Mrs John Hale"
CARD = "Card from Mrs John Hale"


def settled():
    run_jobs()
    return assert_rollups_equal_a_full_recount()


def test_a_series_counts_itself_and_all_below_and_a_leaf_has_no_rollup(fonds):
    assert settled()["unread|language"] == 1
    series = scope_of(unit_titled("Correspondence")).counts.stored()
    assert (series["units"], series["assessed"], series["language|fre"]) == (6, 7, 1)
    assert series["flag|machine|Generalization"] == 1
    assert not Rollup.objects.filter(scope=unit_titled(LETTER).pk).exists()


def test_counts_follow_every_decision_and_its_undoing(fonds, archivist, manager):
    start = settled()
    actions = [
        judge(CARD, "postponed", archivist),
        judge(CARD, "dismissed", archivist),
        reword(LETTER, "Letter from Ann Hale", archivist),
        add_note(flags_on("Mrs Basil Quince signed."), "context", "Unnamed.", Act(archivist)),
    ]
    done = settled()
    assert done["flag|confirmed|Omission"] == 2
    assert (done["changed|revised"], done["changed|added"]) == (1, 1)
    for action in reversed(actions):
        undo(action.batch, author=archivist)
        end = settled()
    assert end["todo"] == start["todo"]
    assert not end["flag|confirmed|Omission"] and not end["changed|revised"]


def test_counts_follow_term_lists_reviewers_flags_and_restrictions(fonds, archivist, manager):
    terms = [Term(wording="deeds", category="Law"), Term(wording="John Hale", category="5%, kin")]
    import_terms("Fictional list", terms, manager)
    missed = add_flag(field_with("Minutes"), "Minutes", "Stereotype", author=archivist).flag
    counts = settled()
    assert counts["flag|machine|Term: Law"] == counts["flag|raised|Stereotype"] == 1
    assert counts["about|5%25%2C kin,Gender|todo"] == 2
    decide([missed.pk], "confirmed", Act(archivist))
    before = field_with(LETTER).current
    reword(LETTER, "Letter from Ann Hale", archivist)
    restrict(before, manager=manager)
    counts = settled()
    assert counts["judged|missed|Stereotype"] == counts["flag|confirmed|Omission"] == 1
    assert not PhraseCount.objects.filter(group="phrase|confirmed|Omission").exists()


@pytest.mark.django_db
def test_counts_follow_a_reimport_that_moves_withdraws_and_adds(archivist):
    bundle = C("Bundle", [C(LETTER, id="letter")], id="bundle")
    first, second = C("First", [bundle, C(CARD, id="card")], id="1"), C("Second", id="2")
    load(ead(first, second))
    settled()
    judge(CARD, "confirmed", archivist)
    assert settled()["flag|confirmed|Omission"] == 1

    first.children, second.children = [], [bundle, C("Notes by the chairman", id="new")]
    load(ead(first, second))
    assert not settled()["flag|confirmed|Omission"]
    assert scope_of(unit_titled("Second")).counts[UNITS] == 4
    assert not scope_of(unit_titled("First")).counts[TO_DECIDE]


def test_counts_follow_reclassification_by_another_model(fonds, archivist):
    judge(CARD, "confirmed", archivist)
    before = settled()
    # The stored output of a model that found nothing.
    Analysis.objects.update(packed_spans=[])
    enqueue("analysis.reclassify")
    after = settled()
    assert before["todo"] and before["code|Gendered Role"]
    assert not after["todo"] and not after["code|Gendered Role"]
    assert after["flag|confirmed|Omission"] == 1


def test_counting_in_any_order_and_twice_gives_the_same_sums(fonds):
    units = list(Unit.objects.values_list("pk", flat=True)) * 2
    random.Random(1).shuffle(units)
    forget_counts()
    for unit in units:
        count_units([unit])
    assert_rollups_equal_a_full_recount()


@pytest.mark.parametrize(
    ("model", "damage"),
    [(Rollup, {"counts": {"units": 99}}), (PhraseCount, {"count": 7}), (MeasureIndex, {"bits": 1})],
)
def test_a_recount_repairs_damaged_counts(fonds, model, damage):
    model.objects.update(**damage)
    with pytest.raises(AssertionError):
        assert_rollups_equal_a_full_recount()
    ask_for_recount()
    settled()


@pytest.mark.django_db
def test_text_that_waits_for_the_classifier_is_not_assessed():
    make_fonds(children=[LETTER])
    ask_for_recount()
    run_due(kind__startswith="reports.")
    counts = assert_rollups_equal_a_full_recount()
    assert (counts["unread|waiting"], counts["assessed"]) == (2, 0)
