import re

from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.models import Decision
from tests.browser import assert_accessible
from tests.factories import PASSWORD, field_with, make_fonds, run_jobs
from tests.review.support import flag_on, page_of, raise_flags, reword, statuses

NAME = "Mrs Tom Ashby"


def in_hand(page, words):
    expect(page.locator("#in-hand")).to_contain_text(words)
    # The keys are shown once the page's script is listening for them.
    expect(page.locator("#workbench .key:not(.chord)").first).to_be_attached()


def receipt(page, words):
    expect(page.locator("#receipt")).to_contain_text(words)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_queue_is_cleared_by_keyboard_alone(page_as, papers, archivist):
    page = page_as(archivist, reverse("review:index"))
    assert_accessible(page)
    press(page, "s")
    in_hand(page, NAME)

    press(page, "d")
    in_hand(page, "his wife")
    press(page, "u")
    receipt(page, "Undone")
    in_hand(page, NAME)
    assert statuses(NAME) == ["open"]

    press(page, "r")
    assert_accessible(page)
    page.keyboard.type("Edith Ashby")
    press(page, "Tab")
    page.keyboard.type("Named in the census")
    press(page, "Control+Enter")
    in_hand(page, "his wife")
    assert field_with("Letters from Edith Ashby.").current.reason == "Named in the census"

    press(page, "2")
    expect(page.locator("#quick").get_by_role("button").first).to_contain_text("Add context")
    press(page, "x")
    page.keyboard.type("The diary does not name her.")
    press(page, "Control+Enter")
    in_hand(page, "chairman")

    press(page, "e", "Enter")
    expect(page.get_by_text("You have reached the end")).to_be_visible()
    revision = field_with("Signed by the chair.").current
    assert revision.reason == "Uses a job title that is open to any gender."
    assert field_with("The diary does not name her.").element == "context_note"
    noted = Decision.objects.filter(verdict="context")
    assert [(step.voice, step.seconds > 0) for step in noted] == [("creator", True)] * 2
    assert not Flag.objects.filter(status="open")


def test_no_key_shows_or_acts_until_the_page_s_script_has_loaded(page_as, papers, archivist):
    page, held = page_as(archivist, reverse("review:index")), []
    page.route("**/workbench*.js", lambda route: held.append(route))
    press(page, "s")
    while not held:
        page.wait_for_timeout(20)
    page.wait_for_timeout(300)
    press(page, "d")
    assert page.locator("#workbench .key:not(.chord)").count() == 0

    held[0].continue_()
    in_hand(page, NAME)
    assert not Decision.objects.exists()


def test_a_verdict_waits_for_nothing_and_a_lost_one_is_reported(
    page_as, papers, archivist, colleague
):
    page, held = page_as(archivist, page_of(flag_on(NAME))), []
    page.evaluate("upcoming.then(() => true)")
    page.route("**/decide/**", lambda route: held.append(route))

    press(page, "c")
    in_hand(page, "his wife")
    assert statuses(NAME) == ["open"]
    decide([flag_on(NAME).pk], "dismissed", Act(colleague))
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(page.locator("#unsaved")).to_contain_text("Fictional Colleague got there first")

    page.unroute("**/decide/**")
    page.get_by_label("Decide its Stereotype flag too").uncheck()
    press(page, "p")
    expect(page.locator("#in-hand + .tags")).to_contain_text("Stereotype")
    receipt(page, "Postponed")
    assert statuses("his wife") == ["postponed", "open"]

    page.get_by_label("Single-key shortcuts").uncheck()
    press(page, "r")
    expect(page.get_by_label("New wording")).to_be_hidden()


def test_a_draft_is_kept_and_meets_a_colleague_s_revision(page_as, papers, archivist, colleague):
    flag = flag_on(NAME)
    page = page_as(archivist, page_of(flag))
    press(page, "r")
    page.get_by_label("New wording").fill("Letters from Edith Ashby.")
    page.get_by_label("Reason", exact=True).fill("Her own name")
    reword(flag.field, f"Ten letters from {NAME}.", colleague)

    page.reload()
    press(page, "r")
    expect(page.get_by_label("New wording")).to_have_value("Letters from Edith Ashby.")
    page.get_by_role("button", name="Save the revision").click()
    expect(page.locator("#panel-revise")).to_contain_text(f"Ten letters from {NAME}.")
    page.get_by_label("New wording").fill("Ten letters from Edith Ashby.")
    page.get_by_role("button", name="Save the revision").click()
    page.get_by_role("link", name="See both versions").click()

    expect(page.locator(".version ins")).to_have_text(["Edith", "Ten letters"])
    assert page.evaluate("localStorage.length") == 0


def test_an_old_version_is_restored_and_another_restricted(page_as, papers, manager, archivist):
    field = flag_on(NAME).field
    reword(field, "Letters from Edith Ashby.", archivist)
    address = reverse("review:history", args=[field.pk])
    page = page_as(manager, address)

    page.get_by_text("Restore version 1").click()
    page.get_by_label("Reason for restoring it").fill("The wrong woman")
    page.get_by_role("button", name="Restore as a new revision").click()
    expect(page.locator(".version").first).to_contain_text(
        "Inherited wording, dated 1971, restored"
    )
    page.get_by_text("Restrict version 2").click()
    assert_accessible(page)
    page.get_by_role("button", name="Restrict to managers").click()
    expect(page.get_by_text("Only managers can now see version 2")).to_be_visible()

    expect(page_as(archivist, address).locator("main")).not_to_contain_text("Edith")


def test_selected_words_are_flagged_discussed_and_referred(page_as, archivist, colleague):
    text = "𝔄𝔅 A clerk wrote to a clerk."
    make_fonds("Fictional", scope=text)
    run_jobs()
    field = field_with(text)
    page = page_as(archivist, reverse("review:field", args=[field.pk]))

    page.evaluate("for (const _ of [1, 2]) find('a clerk')")
    expect(page.get_by_label("Words to flag")).to_have_value("a clerk")
    press(page, "f")
    page.get_by_label("What is the concern?").select_option("Omission|unnamed-person")
    page.get_by_role("button", name="Add the flag").click()
    in_hand(page, "a clerk")
    flag = field.flags.get(origin="person")
    assert flag.places == [[20, 27]]

    press(page, "m")
    page.get_by_label("Your comment").fill("Try the <staff> book")
    page.get_by_role("button", name="Add the comment").click()
    expect(page.locator("aside")).to_contain_text("Try the <staff> book")
    page.get_by_text("Other verdicts").click()
    page.get_by_role("button", name="Refer to a colleague").click()
    page.get_by_role("button", name="Refer", exact=True).click()
    receipt(page, "Referred")

    page = page_as(colleague, reverse("review:assignments"))
    assert_accessible(page)
    page.get_by_role("link", name="Mine 1 referred").click()
    expect(page.locator(".queue mark")).to_have_text("a clerk")


def test_many_are_previewed_revised_and_undone_as_one(page_as, papers, archivist):
    make_fonds("Second", ["Chairman", "Chairman", "The Last Chairman: a novel"])
    raise_flags()
    page = page_as(archivist, reverse("review:repeated"))
    page.get_by_role("link", name="chairman", exact=True).click()
    page.get_by_label("Verdict").select_option("Revise")
    reason = page.get_by_label("Reason")
    assert reason.input_value()
    page.get_by_label("Verdict").select_option("Not an issue")
    expect(reason).to_be_empty()
    reason.fill("The post was open to all")
    page.get_by_label("Verdict").select_option("Revise")
    expect(reason).to_have_value("The post was open to all")
    assert_accessible(page)
    page.get_by_role("button", name="Preview").click()

    expect(page.locator(".groups ins")).to_have_text(["Chair", "chair", "Chair"])
    page.get_by_label("a novel").uncheck()
    page.get_by_role("button", name="Apply").click()
    receipt(page, "3 descriptions")
    assert statuses("chairman") == ["revised", "revised", "revised", "open"]

    page.get_by_role("link", name="Decisions").click()
    page.get_by_role("button", name="Undo").click()
    receipt(page, "Undone")
    assert statuses("chairman") == ["open"] * 4
    assert field_with("Signed by the chairman.").current.sequence == 3


def test_a_volunteer_proposes_and_an_archivist_approves(page_as, papers, volunteer, archivist):
    page = page_as(volunteer, page_of(flag_on(NAME)))
    expect(page.get_by_role("button", name="Not an issue")).to_have_count(0)
    page.get_by_role("button", name="Propose a revision").click()
    page.get_by_label("New wording").fill("Letters from Edith Ashby.")
    page.get_by_label("Reason", exact=True).fill("She signs them Edith")
    page.get_by_role("button", name="Send the proposal").click()
    expect(page.get_by_text("An archivist will look")).to_be_visible()
    assert statuses(NAME) == ["open"]

    page = page_as(archivist, reverse("review:proposals"))
    page.get_by_role("link", name="Letters").click()
    assert_accessible(page)
    page.get_by_role("button", name="Approve").click()
    receipt(page, "Revised")

    saved = field_with("Letters from Edith Ashby.").current
    assert saved.reason == "Proposed by Fictional Volunteer: She signs them Edith"
    assert (saved.author, statuses(NAME)) == (archivist, ["revised"])


def test_a_verdict_for_all_leaves_out_the_flag_just_decided(page_as, archivist):
    make_fonds(scope="Mrs Tom Ashby and Miss Orr wrote to the chairman.")
    raise_flags()
    page = page_as(archivist, page_of(flag_on(NAME)))
    in_hand(page, NAME)
    press(page, "d")
    in_hand(page, "Miss Orr")
    press(page, "a", "r")
    page.keyboard.type("Jean Orr")
    page.fill("#revise-note", "Named in the census")
    press(page, "Control+Enter")
    receipt(page, "Revised")
    expect(page.locator("#receipt")).not_to_contain_text("left alone")
    assert [*statuses(NAME), *statuses("Miss Orr"), *statuses("chairman")] == [
        "dismissed",
        "revised",
        "revised",
    ]


def test_signing_in_after_a_lapsed_save_leads_back_to_the_draft(page_as, papers, archivist):
    page = page_as(archivist, page_of(flag_on(NAME)))
    in_hand(page, NAME)
    press(page, "r")
    page.keyboard.type("Edith Ashby")
    page.fill("#revise-note", "Named in the census")
    Session.objects.all().delete()
    press(page, "Control+Enter")
    expect(page.locator("main")).to_contain_text("your last step was not saved")
    page.fill("[name=username]", archivist.username)
    page.fill("[name=password]", PASSWORD)
    press(page, "Enter")
    in_hand(page, NAME)
    expect(page.locator("#revise-text")).to_have_value("Letters from Edith Ashby.")


FILLER = "The fictional firm kept its ledgers, letter books and plans at the mill in Kelder. "
BIOGRAPHY = (
    f"{FILLER * 30}\n\n𝔄 gift came from {NAME} in 1955. {FILLER * 20}\n\n{FILLER * 9}".strip()
)


def assert_on_screen(page, *selectors):
    """Wholly in view, and neither scrolled away nor clipped by a box of its own."""
    for selector in selectors:
        for part in page.locator(selector).all() or [page.locator(selector)]:
            expect(part).to_be_in_viewport(ratio=0.99, timeout=2000)


def test_text_reason_and_verdicts_fit_the_first_screen(page_as, archivist):
    item = {"title": f"{FILLER}From Miss Orr", "biography": BIOGRAPHY}
    make_fonds(FILLER.strip(), [{"title": FILLER.strip(), "children": [item]}])
    raise_flags()
    for size in ({"width": 1280, "height": 680}, {"width": 390, "height": 800}):
        for words in ("Miss Orr", NAME):
            page = page_as(archivist, page_of(flag_on(words)))
            page.set_viewport_size(size)
            in_hand(page, words)
            expect(page.locator("#quick .choice:visible")).to_have_count(4)
            assert page.evaluate("scrollY") == 0
            assert_on_screen(page, "#wording", ".hl-active", ".reason", ".leading .choice")
            assert page.evaluate("wording.scrollHeight - wording.clientHeight") < 2

            press(page, "r")
            assert_on_screen(page, ".reason", "#revise-text", "#panel-revise .primary")
            selected = "box => box.value.slice(box.selectionStart, box.selectionEnd)"
            assert page.locator("#revise-text").evaluate(selected) == words

    assert_accessible(page)
    press(page, "Escape", "v")
    assert page.inner_text("#wording") == BIOGRAPHY


def test_what_is_tucked_away_is_there_on_request(page_as, archivist):
    text = f"She wrote to {NAME} and to the chairman."
    make_fonds(scope=text)
    run_jobs()
    page = page_as(archivist, page_of(flag_on(NAME)))
    pronoun = page.locator("#wording .hl-context", has_text="She")
    expect(pronoun).to_have_css("text-decoration-line", "none")
    page.get_by_text("Codes, names and pronouns").click()
    page.get_by_text("Other verdicts").click()
    expect(pronoun).to_have_css("text-decoration-line", "underline")
    assert_accessible(page)

    press(page, "s")
    in_hand(page, "chairman")
    expect(pronoun).to_have_css("text-decoration-line", "underline")
    press(page, "3", "x")
    note = page.get_by_label("Context note")
    expect(note).to_have_value(re.compile("^Words in quotation marks"))
    page.get_by_role("combobox", name="House templates").select_option(index=1)
    expect(note).to_have_value("“chairman” was the title of the post at the time.")
    press(page, "Control+Enter")
    receipt(page, "Context added")
    assert field_with("“chairman” was the title of the post at the time.").element == "context_note"
