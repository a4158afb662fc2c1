import pytest

from catalog_review.core.jobs.models import Job
from catalog_review.flagging.analysis.models import Flag, Origin, Status
from catalog_review.flagging.learning.term_senses import LEARN_SENSES, learn_senses_when_due
from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.terms import editing
from catalog_review.flagging.terms.models import Term, TermList
from catalog_review.flagging.terms.scanning import term_spans
from classifiers.contract import Description
from tests.factories import make_fonds, run_jobs

HORSES = [f"Drudge harness, set {number}" for number in range(5)]
PERSON = "Wages of a drudge"


@pytest.fixture
def drudge(manager):
    term = Term(term_list=TermList.objects.create(name="Ours"), wording="drudge", category="Work")
    editing.save_term(term, [], manager)
    make_fonds(children=[*HORSES, PERSON])
    run_jobs()
    return term


def flag_on(text):
    return Flag.objects.get(origin=Origin.TERM, revision__text=text)


def give(verdict, texts, user):
    decide([flag_on(text).pk for text in texts], verdict, Act(user, "Why"))
    learn_senses_when_due()
    run_jobs()


def test_three_dismissals_lower_that_sense_only_and_one_upheld_flag_ends_it(drudge, manager):
    give(Status.DISMISSED, HORSES[:2], manager)
    assert flag_on(HORSES[4]).priority == "medium"
    give(Status.DISMISSED, HORSES[2:3], manager)
    assert (flag_on(HORSES[4]).priority, flag_on(PERSON).priority) == ("low", "medium")
    assert "dismissed it 3 times before “harness”" in flag_on(HORSES[4]).reason
    assert term_spans([Description("New drudge harness")])[0][0].priority == "low"

    give(Status.CONFIRMED, HORSES[3:4], manager)
    assert flag_on(HORSES[4]).priority == "medium"
    learnt = Job.objects.filter(kind=LEARN_SENSES).count()
    learn_senses_when_due()
    assert Job.objects.filter(kind=LEARN_SENSES).count() == learnt


@pytest.mark.parametrize(("verdict", "priority"), [("confirmed", "medium"), ("kept", "low")])
def test_acting_on_low_hits_queues_their_like_but_keeping_them_does_not(
    drudge, manager, verdict, priority
):
    drudge.priority = "low"
    editing.save_term(drudge, [], manager)
    run_jobs()
    give(Status(verdict), HORSES[:3], manager)
    assert (flag_on(HORSES[4]).priority, flag_on(PERSON).priority) == (priority, "low")
