import pytest
from playwright.sync_api import expect

from catalog_review.catalog import tree
from tests.browser import assert_accessible
from tests.factories import make_fonds, run_jobs, unit_titled


def test_the_empty_home_page_offers_an_upload_and_the_sample(client_as, archivist):
    page = client_as(archivist).get("/").text
    assert "Upload a finding aid" in page and "Load the sample" in page


def test_a_long_series_is_walked_in_both_directions(client_as, archivist, monkeypatch):
    monkeypatch.setattr(tree, "WINDOW", 3)
    address = make_fonds(children=list("abcdefg")).unit.get_absolute_url()

    def shown(**edge):
        asked = {name: unit_titled(title).pk for name, title in edge.items()}
        window = client_as(archivist).get(address, asked).context["window"]
        return window.has_earlier, "".join(map(str, window.units)), window.has_later

    assert shown() == (False, "abc", True)
    assert shown(after="c") == (True, "def", True)
    assert shown(after="f") == (True, "g", False)
    assert shown(before="g") == (True, "def", True)
    assert shown(before="d") == (False, "abc", True)


def test_internal_units_are_hidden_from_volunteers(client_as, volunteer):
    fonds = make_fonds(children=[{"title": "Sealed file", "internal": True}, "Open file"])
    make_fonds("Closed deposit", internal=True)
    client = client_as(volunteer)

    page = client.get(fonds.unit.get_absolute_url()).text
    assert "Open file" in page and "Sealed file" not in page
    assert "Closed deposit" not in client.get("/").text
    assert client.get(unit_titled("Sealed file").get_absolute_url()).status_code == 404


def test_browsing_and_searching(page_as, archivist):
    make_fonds(children=[{"title": "Letters", "children": [{"title": "A", "scope": "On tin"}]}])
    page = page_as(archivist)
    assert_accessible(page)

    page.get_by_role("link", name="Fictional papers", exact=True).click()
    page.get_by_role("button", name="Contents of Letters").click()
    expect(page.get_by_role("link", name="A", exact=True)).to_be_visible()
    assert_accessible(page)

    page.get_by_label("Search this fonds").fill("tin")
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_have_text("tin")
    assert_accessible(page)


@pytest.mark.parametrize("size", [2, 150])
def test_query_counts_do_not_grow(client_as, archivist, django_assert_num_queries, size):
    series = {"title": "Series", "children": [{"title": "Map", "scope": "A map"}] * size}
    make_fonds(children=[series])
    run_jobs()
    client, address = client_as(archivist), unit_titled("Series").get_absolute_url()

    for page, queries in {"/": 4, address: 8, f"{address}branch/": 4, "/search/?q=map": 5}.items():
        with django_assert_num_queries(queries):
            client.get(page)
