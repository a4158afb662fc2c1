from playwright.sync_api import expect

from tests.browser import assert_accessible


def test_a_volunteer_reads_searches_and_checks_a_draft(page_as, volunteer):
    page = page_as(volunteer, "/guide/")
    assert_accessible(page)
    page.get_by_role("link", name="a ten-minute guide").click()
    expect(page.get_by_role("link", name="Edit", exact=True)).to_have_count(0)
    assert_accessible(page)
    page.emulate_media(media="print")
    expect(page.get_by_role("heading", name="Four questions to ask")).to_be_visible()
    expect(page.get_by_label("Search the guide")).to_be_hidden()
    page.emulate_media(media="screen")

    page.get_by_label("Search the guide").fill("herring")
    page.get_by_role("button", name="Find").click()
    expect(page.get_by_role("link", name="Gender assumed from an image")).to_be_visible()

    page.get_by_role("link", name="Check a draft").click()
    draft = page.get_by_label("Your description")
    draft.fill("Letters from Mrs Josiah Carrow about the harbour.")
    expect(page.locator("#check mark").first).to_contain_text("Mrs")
    assert_accessible(page)
    with page.expect_popup() as guidance:
        page.get_by_role("link", name="Guidance: A woman named by her husband").click()
    expect(guidance.value.get_by_role("heading", name="Why it matters")).to_be_visible()
    draft.fill("Plans of the harbour, with tide tables.")
    expect(page.get_by_role("status")).to_have_text("Nothing was flagged")
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0


def test_an_archivist_previews_and_saves_a_page(page_as, archivist):
    page = page_as(archivist, "/guide/pages/honours/edit/")
    page.get_by_label("Text").fill("We list **every** honour.")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_label("Preview").locator("strong")).to_have_text("every")
    assert_accessible(page)
    page.get_by_role("button", name="Save the page").click()
    page.get_by_role("link", name="History").click()
    expect(page.get_by_role("heading", name="Version 1")).to_be_visible()
    assert_accessible(page)
