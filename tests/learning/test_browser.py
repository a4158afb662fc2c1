from playwright.sync_api import expect

from catalog_review.flagging.analysis.models import Status
from tests.browser import assert_accessible
from tests.factories import run_jobs
from tests.learning.fictional import LETTERS, PLAIN, classified_fonds, decide_first, omissions


def begin(page, button):
    page.get_by_role("button", name=button).click()
    expect(page.get_by_text("Choosing the descriptions…")).to_be_visible()
    run_jobs()
    page.get_by_role("link", name="Begin").click()


def answer_by_keyboard(page, count):
    for number in range(1, count + 1):
        expect(page.get_by_role("heading", level=1)).to_contain_text(f"{number} of {count}")
        page.wait_for_load_state()
        expect(page.get_by_role("checkbox").first).to_be_focused()
        if "Letter" in page.locator(".description").inner_text():
            page.keyboard.press("1")
        page.keyboard.press("Enter")
    expect(page.get_by_text(f"{count} of {count} answered")).to_be_visible()


def test_teaching_by_keyboard_then_a_spot_check(page_as, archivist):
    fonds = classified_fonds([LETTERS[0], PLAIN[0]])
    page = page_as(archivist, "/learning/")
    begin(page, "Ask me ten")
    assert_accessible(page)
    answer_by_keyboard(page, 3)
    assert_accessible(page)
    page.get_by_role("button", name="Finish", exact=True).click()
    expect(page.get_by_text("The model learns from these answers")).to_be_visible()
    assert omissions(fonds).get().status == Status.OPEN

    page = page_as(archivist, "/learning/")
    begin(page, "Start a spot check")
    answer_by_keyboard(page, 3)
    page.get_by_role("button", name="Finish and see the result").click()
    expect(page.get_by_text("1 of the 1")).to_be_visible()
    expect(page.get_by_role("link", name="Review the 1 undecided flag")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Teach or check again").click()
    expect(page.get_by_text("Flags still to decide")).to_be_visible()
    assert_accessible(page)


def test_a_manager_rolls_a_local_model_back(page_as, manager):
    decide_first(20, classified_fonds(), Status.DISMISSED, manager)
    page = page_as(manager, "/learning/models/")
    page.get_by_role("button", name="Learn now").click()
    expect(page.get_by_text("It is learning from your decisions now")).to_be_visible()
    run_jobs()
    expect(page.get_by_text("Omission: of 20 decisions")).to_be_visible()
    page.get_by_role("button", name="Go back to the shipped model").click()
    expect(page.get_by_text("The shipped model is in use.")).to_be_visible()
    expect(page.get_by_role("button", name="Use this version")).to_be_visible()
    assert_accessible(page)
