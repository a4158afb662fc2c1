from types import SimpleNamespace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog_review.core.accounts import access
from catalog_review.flagging.guidelines.checking import check_draft
from catalog_review.flagging.guidelines.contents import find_page
from catalog_review.flagging.guidelines.editing import save_page
from catalog_review.flagging.guidelines.forms import LONGEST_DRAFT
from catalog_review.flagging.guidelines.views.checker import CHECKS_PER_MINUTE, SAMPLE
from catalog_review.flagging.terms.starter import install_starter_list


@pytest.fixture
def check(client_as, volunteer):
    client = client_as(volunteer)
    return lambda text: client.post("/guide/check/", {"text": text, "element": "scope"})


def test_a_plain_form_post_gives_highlights_and_the_archives_own_guidance(check, archivist):
    page = find_page("husbands-name")
    save_page(page.slug, page.stamp, page.title, "Ask Morag first.", author=archivist)
    with CaptureQueriesContext(connection) as queries:
        response = check(f"{SAMPLE} <script>")
    assert "“Mrs Josiah Carrow”" in response.text and "Ask Morag first." in response.text
    assert "<script>" not in response.text and "no-store" in response["Cache-Control"]
    assert all(q["sql"].startswith("SELECT") and "Carrow" not in q["sql"] for q in queries)


def test_a_repeated_term_is_one_concern(db):
    install_starter_list()
    concerns = check_draft("Notes on a lunatic. The lunatic was discharged.", "scope").concerns
    assert [f.words for f in concerns if f.page.slug == "mental-health"] == ["lunatic"]


def test_text_that_was_not_assessed_is_not_called_clean(check):
    assert "Nothing was flagged" in check("Plans of the harbour, with tide tables.").text
    french = check("Lettres de la famille sur les travaux du port et sur la vente des terres.")
    assert "has not assessed" in french.text and "Nothing was flagged" not in french.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [("ab " * LONGEST_DRAFT, "up to 20,000 characters"), ("a\x02b", "control character")],
    ids=["long", "control"],
)
def test_bad_input_is_explained_and_given_back(check, text, cause):
    page = check(text).text
    assert cause in page and text in page


def test_there_is_a_rate_limit(check, volunteer, monkeypatch):
    monkeypatch.setattr(access, "time", SimpleNamespace(time=lambda: 0))
    assert check("Plans.").status_code == 200
    key = f"catalog_review.flagging.guidelines.views.checker.checker:{volunteer.pk}"
    for _ in range(CHECKS_PER_MINUTE - 1):
        access.over_rate(key, CHECKS_PER_MINUTE)
    assert check("Plans.").status_code == 429
