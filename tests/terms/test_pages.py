import re

from django.urls import reverse
from playwright.sync_api import expect

from catalog_review.flagging.analysis.models import Flag, Origin
from catalog_review.flagging.terms.editing import import_terms, tidy
from catalog_review.flagging.terms.models import Term, TermList
from tests.browser import assert_accessible
from tests.factories import make_fonds, run_jobs


def test_a_manager_imports_a_list_and_quietens_a_term(page_as, manager):
    make_fonds("Farm papers", ["Fat cattle at the fair", "A fat drover"])
    page = page_as(manager, reverse("terms:import"))
    upload = {"name": "body.txt", "mimeType": "text/plain", "buffer": b"fat\nthin*\n"}
    page.get_by_label("File", exact=True).set_input_files(upload)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Line 2")).to_be_visible()
    page.get_by_role("link", name="choose it again").click()
    assert_accessible(page)
    page.get_by_label("File", exact=True).set_input_files({**upload, "buffer": b"fat\nthin(ner)\n"})
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("cell", name="thin; thinner")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Add 2 terms").click()
    expect(page.get_by_text("Added 2 terms to “body”")).to_be_visible()
    assert_accessible(page)

    run_jobs()
    page.get_by_role("link", name="fat").click()
    expect(page.get_by_text("2 flags")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Edit or add exceptions").click()
    page.get_by_label("Exceptions").fill("fat cattle")
    assert_accessible(page)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("is being searched")).to_be_visible()
    run_jobs()
    page.reload()
    expect(page.locator("#places")).to_contain_text(re.compile(r"1 flag\s+A fat drover"))

    page.goto(page.url.split("/terms/")[0] + reverse("terms:index"))
    page.get_by_label("Text to try").fill("<b>Thin</b> and fat cattle")
    page.get_by_role("button", name="Try it").click()
    expect(page.locator("mark")).to_have_text("Thin")
    assert_accessible(page)

    page.get_by_role("link", name="body").click()
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Leave out a collection").fill("farm")
    page.get_by_role("option", name="Farm papers").click()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Settings").click()
    expect(page.get_by_role("checkbox", name="Farm papers")).to_be_checked()
    assert_accessible(page)
    run_jobs()
    assert not Flag.objects.filter(origin=Origin.TERM, current=True)


def test_a_manager_builds_a_list_by_hand(client_as, manager):
    fonds = make_fonds(scope="Two crones.")
    client = client_as(manager)
    client.post(reverse("terms:new_list"), {"name": "Ours", "active": "on"})
    assert "already" in client.post(reverse("terms:new_list"), {"name": "ours"}).text
    add = reverse("terms:add_term", args=[TermList.objects.get().pk])
    client.post(add, {"wording": "crone(s)", "other_forms": "hag\r\n", "category": "Age"})
    assert Term.objects.get().forms == ("crone", "crones", "hag")
    assert "already has" in client.post(add, {"wording": "Crone.", "category": "age"}).text
    run_jobs()
    flag, term = Flag.objects.get(origin=Origin.TERM), Term.objects.get()
    assert client.get(reverse("terms:of_flag", args=[flag.pk])).url == term.get_absolute_url()
    client.post(reverse("terms:except_in_fonds", args=[term.pk]), {"fonds": fonds.pk})
    assert list(term.except_fonds.all()) == [fonds]
    client.post(reverse("terms:delete_term", args=[term.pk]))
    client.post(reverse("terms:delete_list", args=[term.term_list_id]))
    assert not TermList.objects.exists()


def test_archivists_read_every_page_of_a_list_but_cannot_change_it(client_as, archivist):
    terms = [tidy(Term(wording=f"word{n // 3}", category=f"C{n % 3}")) for n in range(250)]
    term_list, _ = import_terms("Long", terms, None)
    client, after, seen = client_as(archivist), "", []
    while after is not None:
        context = client.get(term_list.get_absolute_url(), {"after": after}).context
        seen, after = seen + context["terms"], context["next_after"]
    assert len(seen) == len(set(seen)) == 250
    download = client.get(reverse("terms:download", args=[term_list.pk]))
    assert len(download.getvalue().splitlines()) == 251
    assert client.post(reverse("terms:delete_list", args=[term_list.pk])).status_code == 403


def listed(name, wording, language="", **more):
    term = tidy(Term(wording=wording, category=name, **more))
    return import_terms(name, [term], None, language)[0].terms.get()


def flagged():
    run_jobs()
    flags = Flag.objects.filter(origin=Origin.TERM, current=True).exclude(code="Term: C")
    return sorted(flags.values_list("code", "fonds__title"))


def test_a_term_on_two_lists_can_be_quietened_or_deleted_on_both(client_as, manager):
    farm = make_fonds("Farm", ["Two crones"])
    make_fonds("Town", ["The crones", "Ewes and crones"])
    ours, theirs = listed("A", "crone", "en"), listed("B", "hag", other_forms="Crones")
    listed("C", "crone", "fr"), listed("D", "cronet")
    client, also = client_as(manager), {"also": theirs.pk}

    def post(name, **values):
        return client.post(reverse(f"terms:{name}", args=[ours.pk]), values, follow=True)

    post("edit_term", wording="crone", category="A", except_phrases="ewes")
    page = post("except_in_fonds", fonds=farm.pk)
    assert page.context["still_flagging"] == page.context["namesakes"] == [theirs]
    assert len(flagged()) == 4
    page = post("copy_exceptions", **also)
    assert "Added the same exceptions on “B”" in page.text
    assert not page.context["still_flagging"]
    assert "Added the same" not in post("copy_exceptions", **also).text
    assert flagged() == [("Term: A", "Town"), ("Term: B", "Town")]

    listed("E", "crones")
    page = post("delete_term", **also)
    assert "from “A” and “B”" in page.text
    assert "still flagged, because it is on “E”" in page.text
    assert {code for code, _ in flagged()} == {"Term: E"}


def test_a_list_is_filtered_by_words_category_and_priority(client_as, archivist):
    rows = [("fishwife", "Class", "high"), ("yokel", "Class", "low"), ("crone", "Age", "high")]
    terms = [tidy(Term(wording=w, category=c, priority=p)) for w, c, p in rows]
    address = import_terms("Ours", terms, None)[0].get_absolute_url()

    def shown(**filters):
        return [
            term.wording for term in client_as(archivist).get(address, filters).context["terms"]
        ]

    assert shown(q="Fishwives") == shown(category="Class", priority="high") == ["fishwife"]
    assert shown(q="?") == []
