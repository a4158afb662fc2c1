"""What one person did is not dropped or overridden by the next step."""

from uuid import uuid4

import pytest
from django.urls import reverse

from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.models import Proposal
from catalog_review.flagging.review.proposals import approve, propose
from catalog_review.flagging.review.rewording import restore
from catalog_review.flagging.review.undoing import undo
from tests.factories import field_with, make_fonds
from tests.review.support import flag_on, form_for, raise_flags, reword, statuses

TEXT = "Mrs Tom Ashby wrote to the chairman."
NAME = "Mrs Tom Ashby"


@pytest.fixture
def field(db):
    make_fonds(scope=TEXT)
    raise_flags()
    return field_with(TEXT)


def proposed(field, text, volunteer, reason="From the census", **options):
    return propose(
        field, text, author=volunteer, reason=reason, based_on=field.current_id, **options
    )


def test_approving_over_a_colleague_s_edit_shows_the_present_wording(
    field, volunteer, archivist, colleague, client_as
):
    proposal = proposed(field, "Edith Ashby wrote to the chairman.", volunteer)
    address = reverse("review:proposal", args=[proposal.pk])
    form = {"token": uuid4(), "based_on": field.current_id, "text": proposal.text, "approve": ""}
    reword(field, "Mrs Tom Ashby wrote to the chair.", colleague)
    page = client_as(archivist).post(address, form)
    assert page.status_code == 400 and "has the present wording" in page.text
    assert page.context["wording"] == "Mrs Tom Ashby wrote to the chair."
    assert page.context["unsaved"] == proposal.text
    assert Proposal.objects.get().state == "waiting"


@pytest.mark.parametrize(
    ("text", "name", "job"),
    [
        ("Mrs Tom Ashby wrote to the chair.", "open", "revised"),
        ("Mrs Tom Ashby [Edith Ashby] wrote to the chairman.", "revised", "open"),
        ("Edith Ashby (Mrs Tom Ashby) wrote to the chairman.", "revised", "open"),
        ("Mrs Tom Ashby wrote often to the chairman.", "open", "open"),
    ],
)
def test_approval_closes_the_flags_whose_words_it_changes(
    field, volunteer, archivist, text, name, job
):
    proposal = proposed(field, text, volunteer, flag_id=flag_on(NAME).pk)
    approve(proposal, text, field.current_id, Act(archivist))
    assert statuses(NAME) + statuses("chairman") == [name, job]


def test_an_undone_approval_waits_again(field, volunteer, archivist, client_as):
    proposal = proposed(field, "Edith Ashby wrote.", volunteer)
    undo(approve(proposal, proposal.text, field.current_id, Act(archivist)).batch, author=archivist)
    assert "Waiting for an archivist" in client_as(volunteer).get("/review/proposals/").text
    page = client_as(archivist).get(reverse("review:proposal", args=[proposal.pk]))
    assert page.context["wording"] == proposal.text and not page.context["since"]


def test_a_corrected_reason_is_kept(field, volunteer):
    for reason in ("From the 1901 census", "From the 1911 census"):
        proposed(field, "Edith Ashby wrote.", volunteer, reason)
    assert Proposal.objects.get().reason == "From the 1911 census"


@pytest.mark.parametrize("by_hand", [False, True])
def test_taking_the_answer_out_again_reopens_its_flag(field, archivist, by_hand):
    original = field.current
    reword(
        field, f"Edith Ashby ({NAME}) wrote to the chairman.", archivist, flags=[flag_on(NAME).pk]
    )
    reword(field, f"Edith Ashby ({NAME}) wrote to the chair.", archivist)
    assert statuses(NAME) == statuses("chairman") == ["revised"]
    if by_hand:
        reword(field, f"{NAME} wrote twice to the chair.", archivist)
    else:
        restore(original, field.current_id, Act(archivist, "The name was wrong"))
    assert statuses(NAME) + statuses("chairman") == ["open", "revised" if by_hand else "open"]


def test_a_revision_for_all_leaves_a_flag_that_was_decided_meanwhile(field, archivist, client_as):
    name, job = flag_on(NAME), flag_on("chairman")
    form = form_for(job, verdict="revised", also=name.pk, note="Why", text=f"{NAME} wrote to Ann.")
    decide([name.pk], "dismissed", Act(archivist))
    page = client_as(archivist).post(reverse("review:decide", args=[field.pk]), form, follow=True)
    assert statuses(NAME) + statuses("chairman") == ["dismissed", "revised"]
    assert "1 had changed meanwhile and was left alone" in page.text


@pytest.mark.parametrize(
    ("verdict", "status", "message"),
    [
        ("dismissed", "open", "Their flag was “Not an issue”. It is back in the queue."),
        ("confirmed", "confirmed", "Those words already have that flag: “Confirmed”."),
    ],
)
def test_flagging_decided_words_says_what_happened(
    field, archivist, client_as, verdict, status, message
):
    decide([flag_on(NAME).pk], verdict, Act(archivist))
    form = {"words": NAME, "concern": "Omission|", "note": "She has no name here"}
    page = client_as(archivist).post(reverse("review:flag", args=[field.pk]), form, follow=True)
    assert statuses(NAME) == [status] and message in page.text and form["note"] in page.text
