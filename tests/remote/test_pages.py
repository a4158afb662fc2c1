from django.urls import reverse
from playwright.sync_api import expect

from catalog_review.catalog.revisions import revise
from tests.browser import assert_accessible
from tests.factories import field_with

from .aspace_server import DIARY, LETTER, PASSWORD
from .loopback import work


def test_a_manager_harvests_then_previews_and_sends(page_as, manager, fonds, oai, aspace):
    def sign_in(button):
        page.get_by_label("Your ArchivesSpace username").fill("ann")
        page.get_by_label("Your ArchivesSpace password").fill(PASSWORD)
        page.get_by_role("button", name=button).click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        work()
        page.reload()

    page = page_as(manager, reverse("remote:add"))
    page.get_by_label("Name").fill("Fictional archive")
    page.get_by_role("textbox", name="Address").fill(oai.url)
    page.get_by_role("button", name="Save and harvest").click()
    expect(page.get_by_text("Waiting")).to_be_visible()
    work()
    page.reload()
    expect(page.get_by_text("5 new units")).to_be_visible()
    assert_accessible(page)

    for old, new in [("Diary of a spinster", "Diary"), ("Letter from Mrs John Reid", "Letter")]:
        field = field_with(old)
        revise(field, new, author=manager, reason="Review", based_on=field.current_id)
    aspace.records[LETTER]["title"] = "Letter from Annie"
    page.get_by_role("link", name="ArchivesSpace", exact=True).click()
    page.get_by_role("link", name="Preview").click()
    sign_in("Make the preview")
    expect(page.get_by_text("Annie")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Send the 1 that is ready").click()
    sign_in("Send")
    expect(page.get_by_text("Saved as version 4")).to_be_visible()
    assert aspace.records[DIARY]["title"] == "Diary"

    page.get_by_role("link", name="ArchivesSpace", exact=True).click()
    page.get_by_role("link", name="Connect a repository").click()
    page.get_by_label("Your ArchivesSpace username").fill("ann")
    page.get_by_label("Your ArchivesSpace password").fill(PASSWORD)
    page.get_by_role("button", name="List the repositories").click()
    assert_accessible(page)
    page.get_by_role("button", name="Fetch Fictional archive").click()
    expect(page.get_by_text("Waiting")).to_be_visible()
    work()
    page.reload()
    expect(page.get_by_text("1 finding aid that was already here")).to_be_visible()
    assert_accessible(page)
