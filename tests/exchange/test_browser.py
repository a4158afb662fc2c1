from django.urls import reverse
from playwright.sync_api import expect

from catalog_review.catalog.models import Source
from tests.browser import assert_accessible
from tests.exchange.helpers import C, ead, load, rewrite, tree
from tests.factories import field_with, run_jobs

MARKUP = "<img src=x onerror=alert(1)>"
BOX_LIST = f"Box list\n\nNr;Wat;Notes\nA;Café papers;{MARKUP}\nA/1;Letters of Mrs Oake;\n"


def upload(page, files):
    payloads = [{"name": n, "mimeType": "text/plain", "buffer": b} for n, b in files.items()]
    page.get_by_label("Files to import").set_input_files(payloads)
    page.get_by_role("button", name="Upload and import").click()


def test_uploading_shows_progress_and_the_outcome_of_each_file(archivist, page_as):
    page = page_as(archivist, reverse("exchange:upload"))
    assert_accessible(page)
    upload(page, {f"{MARKUP}.xml": ead("Plans").encode(), "broken.xml": b"<ead>\n<a></ead>"})
    expect(page.get_by_role("progressbar", name="Reading")).to_be_visible()
    run_jobs()
    expect(page.get_by_role("heading", name="Import finished")).to_be_visible()
    expect(page.get_by_role("listitem").filter(has_text="broken.xml")).to_contain_text("ine 2")
    assert_accessible(page)
    page.get_by_role("link", name=f"{MARKUP}.xml").click()
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download", exact=True).click()
    assert download.value.path().read_text() == ead("Plans")


def test_a_box_list_is_previewed_and_its_mapping_remembered(archivist, page_as):
    page = page_as(archivist, reverse("exchange:upload"))
    upload(page, {"boxes.csv": BOX_LIST.encode("cp1252")})
    page.get_by_label("Wat", exact=True).select_option(label="Title")
    page.get_by_label("Nr", exact=True).select_option(label="Reference code")
    expect(page.locator("#preview .depth-1")).to_contain_text("Letters of Mrs Oake")
    expect(page.locator("#preview")).to_contain_text(MARKUP)
    assert_accessible(page)
    assert not Source.objects.exists()
    page.get_by_role("button", name="Import the list").click()
    expect(page.get_by_role("heading", name="Importing")).to_be_visible()
    page.goto("about:blank")
    run_jobs()
    load(BOX_LIST + "A/2;Plans;\n", "boxes.csv")
    assert tree() == [("Café papers", ["Letters of Mrs Oake", "Plans"])]


def test_a_conflict_is_found_and_resolved(archivist, page_as):
    load(ead(C("Plans", scope="By his wife")))
    rewrite("By his wife", "By Mary Oake", archivist)
    load(ead(C("Plans", scope=f"By his wife {MARKUP}")))
    page = page_as(archivist, reverse("exchange:index"))
    assert_accessible(page)
    page.get_by_role("link", name="Choose which wording").click()
    expect(page.locator("main")).to_contain_text(MARKUP)
    assert_accessible(page)
    page.get_by_text("Combine the two").click()
    page.get_by_label("New wording").fill("By Mary Oake, 1912")
    page.get_by_role("button", name="Save the new wording").click()
    expect(page.get_by_text("There are no conflicts")).to_be_visible()
    assert field_with("By Mary Oake, 1912").current.author == archivist
    page_as(archivist, reverse("exchange:atom", args=[Source.objects.get().pk]))
    assert_accessible(page)


def test_another_header_row_brings_its_own_columns(archivist, page_as):
    page = page_as(archivist, reverse("exchange:upload"))
    rows = "Oake papers,,\nRef,Title,Date\nSeries,Wat,Jaar\nMaps,Leith,1900\n,Perth,1901\n"
    upload(page, {"boxes.csv": rows.encode()})
    page.get_by_label("Header row").select_option("3")
    expect(page.get_by_label("Jaar", exact=True)).to_have_value("dates")
    expect(page.locator("#preview .depth-1")).to_have_count(2)
    expect(page.locator("#preview")).to_contain_text("3 units in the collection Oake papers")
    assert_accessible(page)
    page.get_by_role("button", name="Import the list").click()
    expect(page.get_by_role("heading", name="Importing")).to_be_visible()
    page.goto("about:blank")
    run_jobs()
    assert tree() == [("Maps", ["Leith", "Perth"])]
