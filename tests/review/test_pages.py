from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse
from django.utils import timezone

from catalog_review.catalog.models import Field, Revision
from catalog_review.catalog.privacy import restrict
from catalog_review.core.errors import Refused
from catalog_review.core.formats.records import FieldRecord
from catalog_review.flagging.review import bulk
from catalog_review.flagging.review.decisions import add_note, decide
from catalog_review.flagging.review.filters import queue_url
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.models import Action, Assignment, Proposal
from catalog_review.flagging.review.proposals import propose
from catalog_review.flagging.review.teamwork import add_comment, assign
from catalog_review.flagging.review.undoing import undo
from tests.factories import field_with, make_fonds, run_jobs
from tests.review.support import flag_on, form_for, page_of, raise_flags, reword, statuses

pytestmark = pytest.mark.usefixtures("papers")
NAME = "Mrs Tom Ashby"


def post_verdict(client, flag, form):
    return client.post(reverse("review:decide", args=[flag.field_id]), form)


def test_the_shipped_model_s_flag_is_explained(client_as, archivist):
    make_fonds("Second", scope="Letters from Mrs John Smith about her garden.")
    run_jobs()
    flag = field_with("Letters from Mrs John Smith about her garden.").flags.get(code="Omission")

    client = client_as(archivist)
    response = client.get(page_of(flag))

    assert "A woman named by her husband&#x27;s name" in response.text
    guidance = reverse("guidelines:page", args=["husbands-name"])
    assert guidance in response.text and client.get(guidance).status_code == 200
    assert f"score is {flag.score:.2f}" in response.text
    feminine = {code.code: code for code in response.context["highlighted"].context_codes()}[
        "Feminine"
    ]
    assert "Mrs" in feminine.found[0].evidence


def test_sending_a_form_twice_revises_once(client_as, archivist):
    flag, client = flag_on(NAME), client_as(archivist)
    form = form_for(flag, verdict="revised", text="From Edith Ashby.", note="Her name")

    answers = [post_verdict(client, flag, form).status_code for _ in range(2)]

    assert (answers, flag.field.revisions.count()) == ([302, 302], 2)


def test_another_verdict_from_a_stale_page_is_refused(client_as, archivist):
    flag, client = flag_on(NAME), client_as(archivist)
    form = form_for(flag, verdict="confirmed")
    post_verdict(client, flag, form)

    response = post_verdict(client, flag, form | {"verdict": "dismissed"})

    assert "got there first" in response.text
    assert statuses(NAME) == ["confirmed"]


@pytest.mark.parametrize("note", ["Mine", "", "Bad \x01 character"])
def test_the_second_editor_sees_both_texts(client_as, archivist, colleague, note):
    flag = flag_on(NAME)
    form = form_for(flag, verdict="revised", panel="revise", text="From E. Ashby.", note=note)
    reword(flag.field, "Letters from Edith Ashby.", colleague)

    response = post_verdict(client_as(archivist), flag, form)

    assert response.status_code == 409
    assert "Letters from Edith Ashby." in response.text
    assert "From E. Ashby.</textarea>" in response.text


@pytest.mark.parametrize(
    "fault",
    [{"flag": 10**30}, {"token": "x"}, {"verdict": ""}, {"text": "\0"}, {"based_on": ""}],
)
def test_a_damaged_form_changes_nothing(client_as, archivist, fault):
    flag = flag_on(NAME)
    form = form_for(flag, verdict="revised", text="New", note="Why") | fault

    assert post_verdict(client_as(archivist), flag, form).status_code == 400
    assert not Action.objects.exists()


def test_a_description_is_read_as_it_stood(client_as, archivist, monkeypatch):
    field, client, today = flag_on(NAME).field, client_as(archivist), timezone.localdate()
    recorded_at = Revision._meta.get_field("recorded_at")
    with monkeypatch.context() as patch:
        patch.setitem(vars(recorded_at), "_get_default", lambda: timezone.now() + timedelta(9))
        reword(field, "Letters from Edith Ashby.", archivist)

    def on(days):
        return client.get(field.unit.get_absolute_url(), {"on": today + timedelta(days)}).text

    assert "had not been imported" in on(-1)
    assert NAME in on(3) and "Inherited wording, dated 1971" in on(3) and "Edith" not in on(3)
    assert "Edith" in on(10) and "Written here by" in on(10) and NAME not in on(10)


def test_a_note_that_was_taken_back_did_not_stand_that_evening(client_as, archivist):
    flag = flag_on(NAME)
    evening = f"{flag.unit.get_absolute_url()}?on={timezone.localdate()}"
    action = add_note([flag.pk], "context", "A hasty note.", Act(archivist))
    assert "hasty" in client_as(archivist).get(evening).text

    undo(action.batch, author=archivist)

    assert "hasty" not in client_as(archivist).get(evening).text


def test_any_two_versions_are_compared(client_as, archivist):
    field = flag_on(NAME).field
    reword(field, "Letters from E Ashby.", archivist)
    reword(field, "Letters from Edith Ashby.", archivist)

    page = client_as(archivist).get(
        reverse("review:history", args=[field.pk]), {"old": 1, "new": 3}
    )

    assert page.context["comparison"] == "Letters from <del>Mrs Tom</del><ins>Edith</ins> Ashby."


def every_page(client, field):
    history = reverse("review:history", args=[field.pk])
    addresses = [
        queue_url(status="all"),
        *(f"{reverse(f'review:{name}')}?status=all" for name in ("together", "repeated")),
        f"{reverse('review:proposals')}?answered=1",
        f"{reverse('review:actions')}?everyone=1",
        *(reverse("review:proposal", args=[proposal.pk]) for proposal in Proposal.objects.all()),
        *(page_of(flag) for flag in field.flags.all()),
        history,
        f"{history}?old=1&new=2",
        field.unit.get_absolute_url(),
        f"{field.unit.get_absolute_url()}?on=2999-01-01",
    ]
    return "".join(client.get(address).text for address in addresses)


@pytest.mark.parametrize("classified_again", [False, True])
def test_a_restricted_version_is_absent_for_all_but_managers(
    client_as, volunteer, archivist, manager, classified_again
):
    flag = flag_on(NAME)
    field, first = flag.field, flag.revision
    propose(field, "From Tom's wife.", author=volunteer, reason="Tom", based_on=first.pk)
    add_comment(field, "Who was Tom?", author=archivist, based_on=first.pk)
    decide([flag.pk], "research", Act(archivist, "Look up Tom"))
    action = reword(field, "Letters from Edith Ashby.", archivist, "Takes out Tom")
    if classified_again:
        raise_flags()

    restrict(first, manager=manager)

    assert "Tom" not in every_page(client_as(archivist), field)
    assert "Tom" not in every_page(client_as(volunteer), field)
    for_manager = every_page(client_as(manager), field)
    assert all(words in for_manager for words in (NAME, "Who was Tom", "Look up Tom", "out Tom"))
    with pytest.raises(Refused, match="restricted"):
        undo(action.batch, author=archivist)
    form = {"token": uuid4(), "based_on": field.current_id, "note": "Why"}
    restoring = reverse("review:restore", args=[first.pk])
    assert client_as(archivist).post(restoring, form).status_code == 404
    assert client_as(manager).post(restoring, form).status_code == 400


def test_a_volunteer_sees_no_internal_text_and_no_staff_notes(client_as, volunteer, archivist):
    secret = FieldRecord("processing", "Secret: Miss Orr paid.", internal=True)
    hidden = {"title": "Secret file of his wife", "internal": True}
    make_fonds("Second", [hidden], scope="The chairman spoke.", processing=secret)
    raise_flags()
    public = field_with("The chairman spoke.")
    decide([public.flags.get().pk], "research", Act(archivist, "Secret lead"))
    add_comment(public, "Secret remark", author=archivist, based_on=public.current_id)

    for field in (public, field_with(secret.text), field_with(hidden["title"])):
        assert "Secret" not in every_page(client_as(volunteer), field)
        assert "Secret" in every_page(client_as(archivist), field)
    with pytest.raises(Refused):
        field = field_with(secret.text)
        propose(field, "New", author=volunteer, reason="Why", based_on=field.current_id)


def test_a_proposal_is_answered_once_and_an_outdated_one_overwrites_nothing(
    client_as, volunteer, archivist
):
    field, client = flag_on(NAME).field, client_as(archivist)
    based_on = field.current_id
    proposal = propose(field, "From Edith.", author=volunteer, reason="Census", based_on=based_on)
    address = reverse("review:proposal", args=[proposal.pk])
    form = {"token": uuid4(), "based_on": based_on, "text": proposal.text}
    reword(field, f"Ten letters from {NAME}.", archivist)

    assert "has changed since" in client.post(address, form).text
    assert client.post(address, form | {"decline": ""}).status_code == 400
    assert client.post(address, form | {"decline": "", "note": "Not her."}).status_code == 302
    late = client.post(address, form | {"based_on": field.current_id})

    assert "already been answered" in late.text
    assert field.revisions.count() == 2
    assert "Not her." in client_as(volunteer).get(reverse("review:proposals")).text


def test_archivists_assign_only_themselves(papers, archivist, colleague, volunteer, manager):
    assign(papers, archivist, by=archivist)
    for reviewer in (colleague, None):
        with pytest.raises(PermissionDenied):
            assign(papers, reviewer, by=colleague)
    with pytest.raises(Refused):
        assign(papers, volunteer, by=manager)

    assign(papers, colleague, by=manager)

    assert Assignment.objects.get().reviewer == colleague


@pytest.fixture
def previewed(client_as, archivist):
    """previewed(filters, **choices) gives a function that applies what the preview showed."""
    make_fonds("Second", ["Chairman", "Chairman", "The chairman and the vice chairman"])
    raise_flags()
    client = client_as(archivist)

    def ticked(response):
        return [group.choice for group, *_ in response.context["rows"]]

    def preview(query, **choices):
        address = f"{reverse('review:together')}?{query}"
        form = {"token": uuid4(), "chosen": ticked(client.get(address)), **choices}
        form["chosen"] = ticked(client.post(address, form))
        assert not Action.objects.exists()
        return lambda: client.post(address, form | {"apply": ""})

    return preview


def chair_texts():
    fields = Field.objects.filter(flags__code="Generalization").order_by("pk")
    return list(fields.values_list("current__text", flat=True))


def test_a_bulk_revision_and_its_undo_spare_what_others_changed(previewed, archivist, colleague):
    phrase = f"phrase={flag_on('chairman').fingerprint}"
    apply = previewed(phrase, verdict="revised", text="chair", note="Open to all")
    reword(field_with("Signed by the chairman."), "Sealed by the chairman.", colleague)

    assert [apply().status_code, apply().status_code] == [302, 302]

    action = Action.objects.get(author=archivist)
    assert (action.revision_count, action.skipped) == (3, 1)
    assert chair_texts() == [
        "Sealed by the chairman.",
        "Chair",
        "Chair",
        "The chair and the vice chair",
    ]
    reword(field_with("The chair and the vice chair"), "Both chairs", colleague)
    assert undo(action.batch, author=archivist).skipped == 1
    assert chair_texts() == ["Sealed by the chairman.", "Chairman", "Chairman", "Both chairs"]
    assert statuses("chairman") == ["open", "open", "open", "revised"]


def test_identical_texts_are_revised_whole_up_to_the_limit(previewed, monkeypatch):
    monkeypatch.setattr(bulk, "MOST_REVISIONS", 1)
    text = Field.objects.filter(current__text="Chairman")[0].flags.get().text_digest

    previewed(f"text={text}", verdict="revised", text="Papers of the chair", note="Clearer")()

    assert chair_texts()[1:3] == ["Papers of the chair", "Chairman"]


def test_a_bulk_verdict_leaves_a_colleague_s_decision(previewed, colleague):
    apply = previewed("kind=gendered-job-title", verdict="dismissed")
    decide([flag_on("chairman").pk], "confirmed", Act(colleague))

    apply()

    assert statuses("chairman") == ["confirmed", "dismissed", "dismissed", "dismissed"]
    assert statuses(NAME) == ["open"]
