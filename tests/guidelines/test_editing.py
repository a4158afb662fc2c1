import pytest
from django.db import DatabaseError, transaction
from django.urls import reverse

from catalog_review.core.errors import Refused
from catalog_review.flagging.guidelines import editing, shipped
from catalog_review.flagging.guidelines.contents import find_page
from catalog_review.flagging.guidelines.forms import LONGEST_PAGE
from catalog_review.flagging.guidelines.models import PageVersion


def url(name, *args):
    return reverse(f"guidelines:{name}", args=args)


def save(slug, body, author):
    page = find_page(slug)
    editing.save_page(slug, page.stamp, page.title, body, author=author)


def step(client, slug, name):
    return client.post(url("step", slug, name), {"stamp": find_page(slug).stamp}, follow=True)


@pytest.fixture
def upgrade(monkeypatch):
    def ship(slug, body):
        monkeypatch.setitem(shipped.sources(), slug, f"# Upgraded\n\n{body}")

    return ship


def test_an_edit_is_dated_shown_as_a_diff_and_restorable(client_as, archivist):
    client, page = client_as(archivist), find_page("honours")
    body = page.body.replace("A roll of medals", "A list of medals").replace("\n", "\r\n")
    form = {"title": page.title, "body": body, "note": "Plainer", "stamp": page.stamp}
    assert "A list of medals" in client.post(url("edit", "honours"), form, follow=True).text
    assert client.post(url("edit", "honours"), form).status_code == 302
    assert PageVersion.objects.count() == 1

    history = client.get(url("history", "honours")).text
    assert "<del>roll</del><ins>list</ins>" in history and history.count("<ins>") == 1
    assert "Plainer" in history and str(archivist) in history

    save("honours", "Something else.", archivist)
    client.post(url("restore", "honours", 1), {"stamp": find_page("honours").stamp})
    assert "A list of medals" in find_page("honours").body
    assert PageVersion.objects.count() == 3
    with pytest.raises(DatabaseError), transaction.atomic():
        PageVersion.objects.update(body="")


def test_the_second_of_two_editors_keeps_their_text_and_sees_the_first(
    client_as, archivist, manager
):
    form = {"title": "Omission", "body": "Mine.", "stamp": find_page("omission").stamp}
    save("omission", "Theirs.", manager)
    client = client_as(archivist)
    response = client.post(url("edit", "omission"), form)
    assert response.status_code == 409
    assert "<del>Theirs</del><ins>Mine</ins>" in response.text
    assert find_page("omission").body == "Theirs."
    client.post(url("edit", "omission"), response.context["form"].data)
    assert find_page("omission").body == "Mine."


def test_an_upgrade_changes_unedited_pages_only(client_as, archivist, upgrade):
    client = client_as(archivist)
    save("omission", "Our advice.", archivist)
    upgrade("omission", "Newer advice.")
    upgrade("honours", "Newer advice.")
    assert find_page("honours").body == "Newer advice."
    assert find_page("omission").body == "Our advice."

    save("omission", "Our own advice.", archivist)
    assert "An upgrade has" in client.get(url("index")).text
    assert "Newer" in client.get(url("history", "omission")).text
    kept = step(client, "omission", "keep").text
    assert "Our own advice." in kept and "An upgrade has" not in kept

    assert "Newer advice." in step(client, "omission", "shipped").text
    upgrade("omission", "Newest advice.")
    assert find_page("omission").body == "Newest advice."


def test_an_edit_outlives_the_page_that_it_came_from(client_as, archivist, monkeypatch):
    save("honours", "Our advice.", archivist)
    remaining = {slug: text for slug, text in shipped.sources().items() if slug != "honours"}
    monkeypatch.setattr(shipped, "sources", lambda: remaining)
    monkeypatch.setattr(shipped, "SECTIONS", {"All": tuple(remaining)})
    assert "Our advice." in client_as(archivist).get(url("index")).text


def test_own_pages_are_added_found_removed_and_brought_back(client_as, archivist, volunteer):
    client, reader = client_as(archivist), client_as(volunteer)
    form = {"title": "Gaelic names", "body": "Keep the sloinneadh."}
    assert "Keep the sloinneadh" in client.post(url("new"), {**form, "preview": "1"}).text
    assert not PageVersion.objects.exists()
    assert client.post(url("new"), form).url == url("page", "our-gaelic-names")
    assert "already has a page" in client.post(url("new"), form).text
    assert "<mark>sloinneadh</mark>" in reader.get(url("index"), {"q": "Sloinn"}).text

    step(client, "our-gaelic-names", "remove")
    assert reader.get(url("page", "our-gaelic-names")).status_code == 404
    for address in (url("index"), url("whole"), url("index") + "?q=keep"):
        assert "Gaelic" not in reader.get(address).text
    stamp = find_page("our-gaelic-names").stamp
    client.post(url("restore", "our-gaelic-names", 1), {"stamp": stamp})
    assert "sloinneadh" in reader.get(url("whole")).text


def test_titles_with_no_latin_letters_get_their_own_addresses(archivist):
    slugs = [editing.add_page(title, "Text", author=archivist) for title in ("名前", "Имена")]
    assert slugs == ["our-page", "our-page-2"]


def test_refusals(client_as, archivist, volunteer):
    with pytest.raises(Refused, match="not removed"):
        editing.remove_page("omission", find_page("omission").stamp, author=archivist)
    long = {"title": "Long", "body": "x" * (LONGEST_PAGE + 1)}
    response = client_as(archivist).post(url("new"), long)
    assert "at most" in response.text and long["body"] in response.text
    for address in (url("new"), url("edit", "start"), url("step", "start", "shipped")):
        assert client_as(volunteer).post(address, {"title": "A", "body": "B"}).status_code == 403
    assert not PageVersion.objects.exists()
