import pytest

from catalog_review.catalog.models import Field
from catalog_review.evidence.reports.jobs import ask_for_recount
from catalog_review.evidence.reports.pace import Timing, pace_from, team_pace, weighted
from catalog_review.evidence.reports.scopes import scope_of
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.undoing import undo
from tests.factories import make_fonds, run_jobs
from tests.review.support import MORE_FINDINGS, raise_flags

JOBS, NAMES = "gendered-job-title", "husbands-name"
USUAL_WORK = [Timing(JOBS, "dismissed", 0.4), Timing(JOBS, "changed", 3), Timing(JOBS, "kept", 1)]


def estimate(timings, **phrases):
    return pace_from(list(weighted(timings))).estimate_of(phrases or {JOBS: 369})


def test_with_no_evidence_it_is_the_stated_default_from_half_to_double():
    assumed = estimate([])
    assert (assumed.likely, assumed.measured) == (pytest.approx(12.3), 0)
    assert (assumed.time, assumed.range) == ("12 hours", "6 to 25 hours")
    assert "assumes 2 minutes a phrase" in pace_from([]).assumption


@pytest.mark.parametrize("earlier", [0, 5, 33, 100, 300])
@pytest.mark.parametrize("dismissals", [6, 20, 60])
def test_a_minute_of_quick_dismissals_barely_moves_it(earlier, dismissals):
    before = USUAL_WORK * earlier
    burst = [Timing(JOBS, "dismissed", 0.99 / dismissals)] * dismissals
    assert 0.92 < estimate(before + burst).likely / estimate(before).likely < 1


def test_enough_evidence_replaces_the_default_and_narrows_the_range():
    measured = estimate(USUAL_WORK * 100)
    assert measured.likely == pytest.approx(369 * 4.4 / 3 / 60)
    assert (measured.measured, measured.high) == pytest.approx((1, 1.25 * measured.likely))


def test_dismissing_one_kind_all_day_says_little_of_another():
    pace = pace_from([Timing(JOBS, "dismissed", 0.25)] * 1000)
    assert pace.rate(JOBS).likely == pytest.approx(0.25)
    # Only the time of its dismissals changes: 40% of 15 seconds less.
    assert pace.rate(NAMES).likely == pytest.approx(1.9)
    assert pace.rate(NAMES).high == pytest.approx(3.8)


def test_one_long_pause_does_not_swell_it():
    assert estimate([Timing(JOBS, "changed", 30)]).likely < 1.15 * estimate([]).likely


def test_bulk_and_undone_actions_are_no_evidence_and_postponing_is_time_spent(archivist):
    make_fonds(children=[f"Minutes of the chairman, {year}" for year in range(1900, 1905)])
    run_jobs()
    flags = Flag.objects.filter(code="Generalization")
    ids, kind = list(flags.values_list("pk", flat=True)), flags[0].kind
    decide(ids[:3], "dismissed", Act(archivist, seconds=5))
    undo(decide(ids[3:4], "confirmed", Act(archivist, seconds=900)).batch, author=archivist)
    decide(ids[4:], "postponed", Act(archivist, seconds=300))
    assert team_pace() == pace_from([])
    decide(ids[4:], "confirmed", Act(archivist, seconds=60))
    assert team_pace() == pace_from([Timing(kind, "kept", 6)])


def test_the_pace_and_the_work_left_count_a_phrase_once_and_leave_out_low_flags(archivist):
    make_fonds(children=["Tom Reed and his wife"] * 5 + ["He was knighted"])
    run_jobs()
    Flag.objects.all().delete()
    raise_flags(MORE_FINDINGS)
    for field in Field.objects.filter(current__text__endswith="wife")[:2]:
        ids = list(field.flags.values_list("pk", flat=True))
        assert decide(ids, "confirmed", Act(archivist, seconds=60)).flag_count == 2
    ask_for_recount()
    run_jobs()

    assert "2 timed decisions" in team_pace().assumption
    by_hand = team_pace(5).estimate(scope_of().counts)
    assert (by_hand.phrases, by_hand.time, by_hand.range) == (3, "15 minutes", "")
