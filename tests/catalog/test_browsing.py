import pytest

from tests.factories import make_fonds, run_jobs


def test_the_empty_home_page_offers_an_upload_and_the_sample(client_as, archivist):
    page = client_as(archivist).get("/").text
    assert "Upload a finding aid" in page and "Load the sample" in page


def test_internal_fonds_are_hidden_from_volunteers(client_as, volunteer):
    make_fonds("Open deposit")
    make_fonds("Closed deposit", internal=True)

    page = client_as(volunteer).get("/").text
    assert "Open deposit" in page and "Closed deposit" not in page


@pytest.mark.parametrize("size", [2, 150])
def test_query_counts_do_not_grow(client_as, archivist, django_assert_num_queries, size):
    series = {"title": "Series", "children": [{"title": "Map", "scope": "A map"}] * size}
    make_fonds(children=[series])
    run_jobs()
    client = client_as(archivist)

    for page, queries in {"/search/?q=map": 5}.items():
        with django_assert_num_queries(queries):
            client.get(page)
