import pytest
from scipy.stats import binomtest

from catalog_review.catalog.models import Revision
from catalog_review.core.errors import Refused
from catalog_review.flagging.analysis.models import Flag, Origin, Status
from catalog_review.flagging.learning import rounds
from catalog_review.flagging.learning.estimates import Estimate
from catalog_review.flagging.learning.evidence import answers_by_description
from catalog_review.flagging.learning.models import Round
from catalog_review.flagging.learning.spot_checks import FondsState, result_of
from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.policy import PolicyChange, change_policy
from classifiers import store
from classifiers.contract import Description
from classifiers.models.adaptation.cases import Cases
from classifiers.models.adaptation.learning import Evidence
from classifiers.models.adaptation.selection import choose
from tests.factories import make_fonds, run_jobs
from tests.learning.fictional import (
    LETTERS,
    PLAIN,
    classified_fonds,
    decide_first,
    learn,
    omissions,
)
from tests.review.support import flag_on, raise_flags


def drawn(round_):
    run_jobs()
    round_.refresh_from_db()
    return round_


def asked(round_):
    return {question.revision.text: question for question in rounds.standing_questions(round_)}


def answer_all(round_, user, biased=()):
    for text, question in asked(round_).items():
        rounds.answer(question, ["Omission"] if text in biased else [], "", user)
    rounds.finish(round_, user)
    return round_


def test_teaching_asks_what_the_measured_selection_chooses_and_never_twice(archivist):
    fonds = classified_fonds()
    first = drawn(rounds.start_teaching(fonds, archivist))
    assert rounds.start_teaching(fonds, archivist) == first
    texts = [fonds.title, *LETTERS, *PLAIN]
    model = store.load()
    pool = Cases.examined_by(model, [Description(t, "Title", fonds=str(fonds.pk)) for t in texts])
    expected = choose(pool, Evidence.of(Cases.examined_by(model, []), [], pool))
    assert list(asked(first)) == [texts[position] for position in expected]

    answer_all(first, archivist, LETTERS)
    second = drawn(rounds.start_teaching(fonds, archivist))
    assert len(asked(first).keys() | asked(second).keys()) == 20


def test_answers_reach_the_queue_only_when_the_round_is_finished(archivist):
    fonds = classified_fonds([LETTERS[0], PLAIN[0]])
    round_ = drawn(rounds.start_teaching(fonds, archivist))
    letter, accounts = asked(round_)[LETTERS[0]], asked(round_)[PLAIN[0]]
    with pytest.raises(Refused, match="not in this description"):
        rounds.answer(accounts, ["Stereotype"], "ledger", archivist)
    rounds.answer(accounts, ["Stereotype"], "accounts", archivist)
    rounds.answer(letter, [], "", archivist)
    assert not answers_by_description()

    rounds.finish(round_, archivist)
    assert omissions(fonds).get().status == Status.DISMISSED
    added = Flag.objects.get(origin=Origin.PERSON)
    assert (added.code, added.matched, added.status) == ("Stereotype", "Accounts", Status.OPEN)
    assert len(answers_by_description()) == 2
    with pytest.raises(Refused, match="finished"):
        rounds.answer(letter, ["Omission"], "", archivist)


def test_a_spot_check_says_when_a_fonds_is_done(archivist):
    fonds = classified_fonds([*LETTERS, *(f"Accounts, box {n}" for n in range(149))])
    check = answer_all(drawn(rounds.start_spot_check(fonds, 100, archivist)), archivist, LETTERS)
    result = result_of(check)
    assert (result.right, result.missed) == (Estimate(20, 20, 30), Estimate(0, 80, 150))
    assert result.verdict == FondsState.FLAGS_WAITING
    decide_first(30, fonds, Status.KEPT, archivist)
    assert result_of(check).verdict == FondsState.DONE
    check.drawn_at = Revision.objects.earliest("recorded_at").recorded_at.replace(year=2000)
    assert result_of(check).verdict == FondsState.OUT_OF_DATE


def test_flags_that_a_later_model_drops_unread_do_not_make_a_fonds_done(archivist):
    fonds = classified_fonds()
    check = answer_all(drawn(rounds.start_spot_check(fonds, 100, archivist)), archivist)
    decide_first(20, fonds, Status.DISMISSED, archivist)
    learn()
    assert (result_of(check).waiting, result_of(check).verdict) == (0, FondsState.OUT_OF_DATE)


@pytest.mark.parametrize(("found", "verdict"), [(0, FondsState.UNSURE), (6, FondsState.MISSES)])
def test_a_short_check_never_calls_a_fonds_done(archivist, found, verdict):
    fonds = classified_fonds(PLAIN)
    check = drawn(rounds.start_spot_check(fonds, 100, archivist))
    for number, question in enumerate(rounds.standing_questions(check)[:8]):
        rounds.answer(question, ["Omission"] * (number < found), "", archivist)
    rounds.finish(check, archivist)
    assert result_of(check).verdict == verdict
    assert omissions(fonds).count() == found


def test_a_fonds_cannot_be_checked_before_it_is_classified(archivist):
    with pytest.raises(Refused, match="still being classified"):
        rounds.start_spot_check(make_fonds(), 100, archivist)
    assert not Round.objects.exists()


@pytest.mark.parametrize("found", [0, 3, 80])
def test_the_interval_of_a_vast_fonds_is_clopper_and_pearsons(found):
    exact = binomtest(found, 80).proportion_ci()
    low, high = Estimate(found, 80, 100_000).interval
    assert (low / 100_000, high / 100_000) == pytest.approx(exact, abs=1e-3)


def test_reading_everything_leaves_no_doubt():
    assert Estimate(3, 40, 40).interval == (3, 3)


def test_a_spot_check_leaves_a_colleague_s_dismissal_and_says_so(archivist, manager, client_as):
    fonds = classified_fonds(LETTERS[:1])
    decide_first(1, fonds, Status.DISMISSED, manager)
    check = answer_all(drawn(rounds.start_spot_check(fonds, 100, archivist)), archivist, LETTERS)
    assert list(omissions(fonds).values_list("status", flat=True)) == [Status.DISMISSED]
    assert (
        "an answer in this round disagrees"
        in client_as(archivist).get(check.get_absolute_url()).text
    )


def test_a_flag_in_a_reviewer_s_name_is_on_their_words_or_the_whole_text(archivist):
    texts = ["Minutes of March", "Accounts of the porter"]
    fonds = classified_fonds(texts)
    questions = asked(round_ := drawn(rounds.start_teaching(fonds, archivist)))
    rounds.answer(questions[texts[0]], ["Omission"], "", archivist)
    rounds.answer(questions[texts[1]], ["Omission"], "the porter", archivist)
    rounds.finish(round_, archivist)
    added = Flag.objects.filter(origin=Origin.PERSON)
    assert sorted(added.values_list("matched", flat=True)) == [texts[0], "the porter"]


@pytest.mark.parametrize("treatment", ["low", "off"])
def test_an_answer_brings_a_flag_outside_the_queue_into_it(manager, treatment):
    fonds = classified_fonds(LETTERS[:2])
    change_policy(PolicyChange("title-and-surname", None, treatment), manager)

    answer_all(drawn(rounds.start_teaching(fonds, manager)), manager, biased=LETTERS[:1])

    assert [flag.queued for flag in omissions(fonds)] == [True, False]


def test_a_dismissal_teaches_without_waiting_for_the_low_flags_beside_it(archivist):
    make_fonds(scope="Ann and Bea")
    given = {"Ann": "high", "Bea": "low"}
    raise_flags([(name, "Omission", "partial-name", 0.9, "", given[name]) for name in given])

    decide([flag_on("Ann").pk], Status.DISMISSED, Act(archivist))

    assert list(answers_by_description().values()) == [{"Omission": False}]


def test_teaching_a_french_fonds_says_why_it_cannot_be_done(client_as, archivist):
    french = {"description_language": "fre"}
    letter = {"title": "Lettres de la famille à leur père", **french}
    fonds = make_fonds("Papiers de la famille et des domaines", [letter], **french)
    client = client_as(archivist)
    early = rounds.start_teaching(fonds, archivist)
    run_jobs()

    assert "cannot read 2 descriptions" in client.get(early.get_absolute_url()).text
    page = client.post("/learning/teach/", {"fonds": fonds.pk}, follow=True).text
    assert "reads English only" in page and "Not yet finished" not in page
