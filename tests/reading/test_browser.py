from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.exchange.helpers import rewrite
from tests.factories import make_fonds, run_jobs

LETTER = "Letter from Mrs John Ashby"


def test_editing_in_place_loses_nothing(page_as, archivist, manager):
    letter = {"title": LETTER, "scope": "On tin", "container": "Folder 2"}
    fonds = make_fonds(children=[{"title": "Letters", "container": "Box 1", "children": [letter]}])
    run_jobs()
    page = page_as(archivist, fonds.get_absolute_url())
    unit = page.locator(".unit", has_text="Box 1, Folder 2")

    unit.get_by_role("link", name="Add a note").click()
    page.get_by_label("A content warning").check()
    page.get_by_role("combobox", name="House templates").select_option(index=1)
    warning = page.get_by_label("Wording", exact=True).input_value()
    unit.get_by_role("link", name="Edit the title").click()
    page.get_by_label("New wording of Title").fill("Letter from Edith Ashby")
    page.get_by_label("Reason").fill("Names her")
    rewrite(LETTER, "Letter from Mrs Ashby", manager)
    page.keyboard.press("Control+Enter")
    expect(unit.get_by_role("alert")).to_contain_text("changed while you were editing")
    assert_accessible(page)

    page.get_by_role("button", name="Save the revision").click()
    expect(unit.get_by_role("heading")).to_have_text("Letter from Edith Ashby")
    page.get_by_role("button", name="Add the note").click()
    expect(unit.locator(".content_warning .description")).to_have_text(warning)

    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#receipt")).to_contain_text("Undone")
    expect(unit.locator(".content_warning")).to_have_count(0)

    page.get_by_role("button", name="Contents of Letters").click()
    expect(page.locator("#contents").get_by_role("link", name="Edith Ashby")).to_be_visible()
    page.get_by_label("Search this collection").fill("tin")
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_have_text("tin")
