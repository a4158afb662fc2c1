import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from openpyxl import load_workbook
from playwright.sync_api import expect

from catalog_review.catalog.models import Restriction, Revision
from catalog_review.core.files.models import StoredFile
from catalog_review.core.jobs.queue import retry
from catalog_review.core.jobs.runner import run_due
from catalog_review.evidence.audits.models import Audit, Scheme
from catalog_review.evidence.audits.schemes import load_scheme, store_upload
from catalog_review.evidence.audits.starting import run_again, start_audit
from tests.audits.invented import biography
from tests.browser import assert_accessible
from tests.factories import make_fonds

SCHEME = "id,parent,label\n0,,Crafts\n1,0,<b>Lace</b>\n2,1,Bobbin lace\n3,0,=Weaving\n"


def test_upload_tag_audit_and_follow_a_link(page_as, archivist):
    make_fonds(children=[{"title": "Pattern book", "subject": "Bobbin lace"}])
    page = page_as(archivist, reverse("audits:upload"))
    page.get_by_label("Name").fill("Crafts")
    file = {"name": "crafts.csv", "mimeType": "text/csv", "buffer": SCHEME.encode()}
    page.get_by_label("File").set_input_files(file)
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("button", name="Western: <b>Lace</b>", exact=True).click()
    page.get_by_role("button", name="Non-western: =Weaving").click()
    expect(page.get_by_role("button", pressed=True)).to_have_count(2)
    assert_accessible(page)
    page.get_by_role("link", name="<b>Lace</b>").click()
    expect(page.get_by_text("western, inherited")).to_be_visible()
    page.get_by_role("link", name="Audit this scheme").click()
    assert_accessible(page)
    page.get_by_text("More choices").click()
    page.get_by_label("Share of categories due").fill("25")
    page.get_by_role("button", name="Start the audit").click()
    expect(page.get_by_text("The audit is waiting")).to_be_visible()
    run_due(kind="audit")
    expect(page.get_by_text("“western” has 2 categories and “non-western” has 1")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="<b>Lace</b>").click()
    assert Audit.objects.get().result["figures"]["topics"]["overall"]["count"]["baseline"] == 0.25
    page.get_by_role("link", name="Show its records").click()
    expect(page.get_by_role("link", name="Pattern book")).to_be_visible()


def test_an_uploaded_scheme_keeps_only_the_tags_that_start_a_branch(db, shared):
    file = SimpleUploadedFile("lcc.csv", (shared / "audits/hierarchy/lcc.csv").read_bytes())
    stored = store_upload(file, "LCC")
    tags = load_scheme(stored).tags
    assert (stored.tags.count(), (tags == 0).sum(), (tags == 1).sum()) == (62, 1617, 981)


def test_tags_can_be_ended_taken_off_and_renamed(client_as, archivist):
    client = client_as(archivist)
    scheme = store_upload(SimpleUploadedFile("a.csv", b"id,parent\n1,\n2,1\n3,2\n4,\n"), "Two tops")

    def tag(key, side):
        url = reverse("audits:tag", args=[scheme.pk])
        return client.post(url, {"key": key, "side": side}, follow=True).context["totals"]

    assert tag("1", 0) == {"western": 3, "non-western": 0}
    assert tag("2", -2) == {"western": 1, "non-western": 0}
    url = reverse("audits:groups", args=[scheme.pk])
    client.post(url, {"first_group": "Town", "second_group": "Country"})
    client.post(url, {"first_group": "Same", "second_group": "same"})
    assert tag("2", "") == {"town": 3, "country": 0}


def test_a_broken_upload_says_why_and_stores_nothing(client_as, archivist):
    data = {"name": "Loop", "file": SimpleUploadedFile("a.csv", b"id,parent\n1,2\n2,1\n")}
    assert "its own ancestor" in client_as(archivist).post(reverse("audits:upload"), data).text
    assert not Scheme.objects.filter(kind="uploaded").exists()


def test_an_outside_list_from_the_form_to_the_workbook_and_again(client_as, archivist):
    client = client_as(archivist)
    table = SimpleUploadedFile("results.csv", b"group\n" + b"=east\n" * 16 + b"west\n" * 16)
    data = {"table": table, "seed": 7, "top": 20, "click_model": "log", "threshold": 80}
    client.post(reverse("audits:outside"), data)
    first = Audit.objects.get()
    client.post(reverse("audits:again", args=[first.pk]))
    run_due(kind="audit")
    first, second = Audit.objects.order_by("pk")
    assert first.finding.startswith("In the outside catalogue, the search gives “=east” 87%")
    assert (second.seed, second.result) == (7, first.result)
    assert "even among equal numbers (BS-IB)" in client.get(first.get_absolute_url()).text
    book = load_workbook(io.BytesIO(client.get(reverse("audits:xlsx", args=[first.pk])).content))
    assert (book.worksheets[2]["D1"].value, book.worksheets[2]["D1"].data_type) == ("=east", "s")


def test_an_audit_is_deleted_with_the_file_that_no_other_uses(client_as, archivist, manager):
    table = SimpleUploadedFile("results.csv", b"group\n" + b"east\nwest\n" * 8)
    first = start_audit("search", {}, {"table": table}, user=manager)
    run_due(kind="audit")
    waiting = run_again(first, archivist)

    def delete(audit, user):
        return client_as(user).post(reverse("audits:discard", args=[audit.pk]), follow=True)

    assert delete(first, archivist).status_code == 403
    assert "“results.csv” is deleted" in delete(first, manager).text
    assert "already been deleted" in delete(first, manager).text
    assert StoredFile.objects.count() == 1
    delete(waiting, archivist)
    retry(waiting.job)
    run_due(kind="audit")
    waiting.job.refresh_from_db()
    assert waiting.job.error == "This audit has been deleted."
    assert not (Audit.objects.exists() or StoredFile.objects.exists())


def test_a_quotation_is_withheld_once_a_version_is_restricted(client_as, archivist, manager):
    notes = [{"title": "File", "biography": biography(n, n % 2, True)} for n in range(60)]
    make_fonds(children=notes)
    audit = start_audit("wording", {}, {})
    run_due(kind="audit")
    urls = [reverse(f"audits:{name}", args=[audit.pk]) for name in ("result", "json")]

    def quoted(user):
        return ["She was charming" in client_as(user).get(url).text for url in urls]

    assert quoted(archivist) == [True, True]
    for revision in Revision.objects.filter(text__contains="charming"):
        Restriction.objects.create(revision=revision, manager=manager)
    assert (quoted(archivist), quoted(manager)) == ([False, False], [True, True])


@pytest.mark.parametrize("name", ["index", "hierarchy", "wording", "search", "outside", "upload"])
def test_audits_are_not_for_volunteers(client_as, volunteer, archivist, name):
    url = reverse(f"audits:{name}")
    assert [client_as(user).get(url).status_code for user in (volunteer, archivist)] == [403, 200]
