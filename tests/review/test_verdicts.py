"""What the review page leads with, and what its suggestions write."""

import re

import pytest
from django.urls import reverse

from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.ledger import Act
from classifiers.topics import TERM_TOPICS
from tests.factories import field_with, make_fonds
from tests.review.support import flag_on, page_of, raise_flags

RACE = "Term: Race and ethnicity"
FINDINGS = [
    ("negro", RACE, "", 0.8, "Black", "medium"),
    ("half-breed", RACE, "", 0.9, "", "high"),
    ("eminent", "Term: Praise", "", 0.8, "", "high"),
    ("Mrs Tom Ashby", "Omission", "husbands-name", 0.9, "", "high"),
    ("airman", "Generalization", "gendered-job-title", 0.6, "flyer", "medium"),
]


@pytest.fixture
def page_on(client_as, archivist):
    def page(text, words, element="scope"):
        make_fonds(**{element: text})
        raise_flags(FINDINGS)
        return client_as(archivist).get(page_of(flag_on(words)))

    return page


def leading(page):
    lead = re.search(r'class="choices leading">(.*?)</div>', page.text, re.S)[1]
    return " ".join(re.findall(r'data-choice="(\w+)"', lead))


@pytest.mark.parametrize(
    ("text", "words", "names"),
    [
        ("A letter about a negro.", "negro", "suggested revised context dismissed"),
        ("A letter about a half-breed.", "half-breed", "revised context warned dismissed"),
        ("She was an eminent judge.", "eminent", "revised kept dismissed"),
        ("From Mrs Tom Ashby.", "Mrs Tom Ashby", "revised research context dismissed"),
        ("Diary of an airman.", "airman", "suggested revised kept dismissed"),
        ("Minutes of the Kelder Negro Business League.", "negro", "context kept dismissed"),
        ("He wrote “the half-breed is here”.", "half-breed", "context warned kept dismissed"),
    ],
)
def test_the_verdicts_that_lead_suit_the_flag_and_every_key_is_there(page_on, text, words, names):
    page = page_on(text, words)
    assert leading(page) == names
    keys = re.findall(r'data-key="(\w)"', page.text)
    assert set(keys) >= set("rcdxkwntp1234fmsqhg") and len(keys) == len(set(keys))


@pytest.mark.parametrize(
    ("verdict", "names"),
    [("confirmed", "suggested revised kept open"), ("dismissed", "open revised")],
)
def test_a_decided_flag_leads_with_what_is_left(page_on, client_as, archivist, verdict, names):
    page_on("Diary of an airman.", "airman")
    decide([flag_on("airman").pk], verdict, Act(archivist))
    assert leading(client_as(archivist).get(page_of(flag_on("airman")))) == names


@pytest.mark.parametrize(
    ("text", "words", "suggested"),
    [
        ("A letter about a negro.", "negro", "A letter about a Black person."),
        ("An airman wrote to an airman.", "airman", "A flyer wrote to a flyer."),
        (
            "A negro church and the Kelder Negro Business League.",
            "negro",
            "A Black church and the Kelder Negro Business League.",
        ),
    ],
)
def test_a_suggestion_fits_its_sentence_and_spares_names(page_on, text, words, suggested):
    assert re.findall(r'data-suggested="(.*?)"', page_on(text, words).text) == [suggested]


def test_missed_words_are_flagged_under_any_topic(client_as, archivist):
    make_fonds(scope="A clerk wrote.")
    field, client = field_with("A clerk wrote."), client_as(archivist)
    offered = client.get(reverse("review:field", args=[field.pk])).text

    for slug, topic in TERM_TOPICS.items():
        form = {"words": "clerk", "concern": f"Term: {topic}|"}
        assert f'value="{form["concern"]}"' in offered
        page = client.post(reverse("review:flag", args=[field.pk]), form, follow=True)
        assert page.context["flag"].code == f"Term: {topic}"
        assert reverse("guidelines:page", args=[slug]) in page.text


@pytest.mark.parametrize("element", ["subject", "creator"])
def test_a_heading_is_changed_everywhere_by_archivists(page_on, client_as, volunteer, element):
    page = page_on("Half-Breed Families", "half-breed", element)

    assert leading(page) == "everywhere revised kept dismissed"
    address = re.search(r'href="(.*?)"\s+data-choice="everywhere"', page.text)[1]
    assert "Half-Breed Families" in page.client.get(address, follow=True).text
    assert address not in client_as(volunteer).get(page_of(flag_on("half-breed"))).text
