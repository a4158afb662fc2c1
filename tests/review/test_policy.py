"""House policy, and the offer of one. All the wording is fictional."""

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from catalog_review.flagging.analysis.models import STANDING, Flag, Policy
from catalog_review.flagging.review import policy
from catalog_review.flagging.review.decisions import add_flag, decide
from catalog_review.flagging.review.filters import queue_url
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.policy import PolicyChange, change_policy, preview
from catalog_review.flagging.review.undoing import undo
from tests.factories import field_with, make_fonds, run_jobs
from tests.reports.recount import assert_rollups_equal_a_full_recount
from tests.review.support import MORE_FINDINGS, flag_on, listed, page_of, raise_flags, reword

JOBS = "gendered-job-title"
CHANGE = "/review/policy/change/"


def priorities(**filters):
    return list(Flag.objects.filter(**filters).order_by("pk").values_list("priority", flat=True))


def test_a_policy_is_previewed_applied_twice_and_taken_back(papers, client_as, manager):
    client, lower = client_as(manager), {"kind": JOBS, "fonds": "", "treatment": "low"}

    assert "1 flag would leave the queue" in client.get(CHANGE, lower).text
    assert "chairman" in listed(client)
    for _ in range(2):
        page = client.post(CHANGE, lower, follow=True)
    assert "Lower all to low" in page.text and Policy.objects.count() == 1
    assert "chairman" not in listed(client) and listed(client, priority="low") == ["chairman"]
    assert "House policy gives it this priority" in client.get(page_of(flag_on("chairman"))).text

    make_fonds("Later", ["The chairman"])
    raise_flags()
    assert priorities(kind=JOBS) == ["low", "low"]

    back = lower | {"treatment": ""}
    assert "2 flags would join the queue" in client.get(CHANGE, back).text
    client.post(CHANGE, back)
    assert priorities(kind=JOBS) == ["medium", "medium"]
    assert client.post(CHANGE, back).status_code == 400


@pytest.mark.parametrize(
    ("treatment", "expected"),
    [
        ("high", ["high", "high", "high"]),
        ("at-least-medium", ["high", "medium", "medium"]),
        ("at-most-medium", ["medium", "medium", "low"]),
        ("low", ["low", "low", "low"]),
    ],
)
def test_the_preview_counts_what_each_treatment_then_does(manager, treatment, expected):
    given = {"Ann": "high", "Bea": "medium", "Cis": "low"}
    make_fonds(children=list(given))
    raise_flags([(name, "Omission", "partial-name", 0.9, "", given[name]) for name in given])
    change = PolicyChange("partial-name", None, treatment)

    foreseen = preview(change)
    change_policy(change, manager)

    assert priorities() == expected
    assert [after for *_, after in foreseen.rows[:3]] == list(map(expected.count, given.values()))


def test_the_policy_of_a_fonds_overrules_the_archive_s(papers, manager):
    other = make_fonds("Other", ["The chairman"])
    raise_flags()

    change_policy(PolicyChange(JOBS, other, "high"), manager)
    assert priorities(kind=JOBS) == ["medium", "high"]
    assert preview(PolicyChange(JOBS, None, "low")).leaving == 1
    change_policy(PolicyChange(JOBS, None, "low"), manager)
    assert priorities(kind=JOBS) == ["low", "high"]
    change_policy(PolicyChange(JOBS, other, "usual"), manager)
    assert priorities(kind=JOBS) == ["low", "medium"]
    change_policy(PolicyChange(JOBS, other, ""), manager)
    assert priorities(kind=JOBS) == ["low", "low"]


def test_switching_off_spares_decisions_and_what_people_have_in_hand(client_as, manager):
    make_fonds(children=[f"Minutes of the chairman, {year}" for year in range(1901, 1905)])
    make_fonds("Other", scope="A clerk wrote.")
    run_jobs()
    untouched, postponed, confirmed, revised = Flag.objects.filter(kind=JOBS).order_by("pk")
    decide([postponed.pk], "postponed", Act(manager))
    action = decide([confirmed.pk], "confirmed", Act(manager))
    add_flag(field_with("A clerk wrote."), "clerk", "Generalization", author=manager, kind=JOBS)

    change_policy(PolicyChange(JOBS, None, "off"), manager)
    reword(revised.field, "Minutes", manager)
    run_jobs()

    client, standing = client_as(manager), Flag.objects.filter(STANDING, kind=JOBS, origin="model")
    assert set(standing) == {postponed, confirmed}
    assert sorted(listed(client, kind=JOBS, status="pending")) == ["chairman", "clerk"]
    assert "Nothing is flagged here" in client.get(page_of(untouched)).text
    assert assert_rollups_equal_a_full_recount()[f"kind|machine|{JOBS}"] == 1

    undo(action.batch, author=manager)
    assert set(standing.all()) == {postponed}
    change_policy(PolicyChange(JOBS, None, ""), manager)
    run_jobs()
    assert set(standing.all()) == {untouched, postponed, confirmed}
    assert assert_rollups_equal_a_full_recount()[f"kind|machine|{JOBS}"] == 3


def test_lowering_a_kind_lowers_the_flags_that_it_had_lifted(papers, manager):
    change_policy(PolicyChange("unnamed-person", None, "off"), manager)
    assert priorities(matched="his wife") == ["off", "low"]


def test_a_large_change_is_left_to_a_job_and_says_so(client_as, manager, monkeypatch):
    make_fonds(children=["Minutes of the chairman"] * 2)
    run_jobs()
    monkeypatch.setattr(policy, "MOST_UNITS_AT_ONCE", 1)

    page = client_as(manager).post(CHANGE, {"kind": JOBS, "treatment": "low"}, follow=True)

    assert "in the background" in page.text and priorities(kind=JOBS) == ["medium"] * 2
    run_jobs()
    assert priorities(kind=JOBS) == ["low"] * 2
    assert assert_rollups_equal_a_full_recount()["todo"] == 0


def test_only_a_manager_sets_policy(papers, client_as, archivist, manager):
    with pytest.raises(PermissionDenied):
        change_policy(PolicyChange(JOBS, None, "off"), archivist)
    page = client_as(archivist).get(reverse("review:policy")).text
    assert f"ask a manager: {manager}" in page and CHANGE not in page


@pytest.mark.parametrize("sent", [{"kind": "lost"}, {"treatment": "up"}, {"fonds": 10**30}])
def test_a_policy_that_cannot_be_read_is_refused(client_as, manager, sent):
    form = {"kind": JOBS, "treatment": "low"} | sent
    client = client_as(manager)
    assert client.get(CHANGE, form).status_code == client.post(CHANGE, form).status_code == 400


def test_a_run_of_dismissals_brings_an_offer(client_as, archivist, manager, volunteer):
    fonds = make_fonds(children=["The chairman was knighted"] * 8)
    raise_flags(MORE_FINDINGS)
    upheld, *dismissed, last_dismissed, waiting = Flag.objects.filter(kind=JOBS).order_by("pk")[:7]
    decide(
        list(Flag.objects.filter(kind="honours").values_list("pk", flat=True)),
        "dismissed",
        Act(archivist),
    )
    decide([upheld.pk], "confirmed", Act(archivist))
    decide([flag.pk for flag in dismissed], "dismissed", Act(archivist))

    def offers(user, address):
        return client_as(user).get(address).text.count("as not an issue")

    assert offers(manager, queue_url()) == 0
    action = decide([last_dismissed.pk], "dismissed", Act(archivist))
    assert f"ask {manager}" in client_as(archivist).get(page_of(waiting)).text
    assert (offers(manager, queue_url()), offers(volunteer, page_of(waiting))) == (1, 0)

    undo(action.batch, author=archivist)
    assert offers(manager, queue_url()) == 0
    decide([last_dismissed.pk], "dismissed", Act(archivist))
    offered = client_as(manager).get(client_as(manager).get(page_of(waiting)).context["run"].url)
    assert offered.context["change"] == PolicyChange(JOBS, fonds, "low")
    assert "2 flags would leave the queue" in offered.text
    change_policy(offered.context["change"], manager)
    assert offers(manager, queue_url()) == 0
