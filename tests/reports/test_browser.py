from playwright.sync_api import expect

from catalog_review.catalog.models import Fonds
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.ledger import Act
from tests.browser import assert_accessible
from tests.corpus_catalogue import load_corpus
from tests.factories import run_jobs


def test_a_manager_goes_from_the_corpus_dashboard_to_a_report(shared, manager, page_as, tmp_path):
    load_corpus(shared, most_per_fonds=3)
    run_jobs()
    assert Fonds.objects.count() == 262
    confirmed = Flag.objects.filter(code="Omission").values_list("pk", flat=True)[:30]
    decide(list(confirmed), "confirmed", Act(manager))
    run_jobs()

    page = page_as(manager)
    page.get_by_role("link", name="Decided", exact=True).click()
    expect(page.locator("tbody tr").first).to_contain_text("In progress")
    assert_accessible(page)

    page.set_viewport_size({"width": 1280, "height": 800})
    page.get_by_role("link", name="Dashboard").click()
    assert page.locator("#overview .chart").count() >= 2
    overview = page.locator("#overview").bounding_box()
    assert overview["y"] + overview["height"] <= 800
    page.get_by_text("Table: Flags to review, by topic").click()
    assert_accessible(page)
    page.get_by_role("link", name="What was flagged").click()
    page.get_by_role("link", name="30 Confirmed flags").click()
    expect(page.locator("mark").first).to_be_visible()
    assert_accessible(page)

    page.go_back()
    page.get_by_role("link", name="About the model").click()
    expect(page.locator("#record")).to_contain_text("decided on 30 of its flags, and upheld 30")
    assert_accessible(page)

    page.go_back()
    page.get_by_role("link", name="Stereotype and Omission").click()
    page.locator("#places .chart-label a").first.click()
    page.get_by_role("link", name="Phrases", exact=True).click()
    expect(page.locator("#phrases figure").first).to_contain_text("machine flags")
    page.get_by_role("link", name="Statement for visitors").click()
    assert "Descriptions are not neutral" in page.get_by_label("Draft").input_value()

    page.get_by_role("link", name="The whole catalogue").click()
    page.get_by_role("link", name="Funding report").click()
    page.get_by_label("Cost of an hour’s work").fill("25")
    page.get_by_label("Currency").fill("£")
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the document").click()
    download.value.save_as(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".summary").first).to_contain_text("at £25.00 an hour")
    assert_accessible(page)
