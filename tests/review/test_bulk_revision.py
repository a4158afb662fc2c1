from uuid import uuid4

import pytest
from django.urls import reverse

from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.review.models import Action
from catalog_review.flagging.review.undoing import undo
from tests.factories import make_fonds
from tests.review.support import flag_on, raise_flags, reword

SLAVES = [("slaves", "Stereotype", "", 0.8, "enslaved people", "high")]
MIXED = "Lists of slaves kept by the Society for the Relief of Slaves."
TEXTS = [
    MIXED,
    MIXED,
    "Slaves at the mill",
    "Copy of the Registration of Slaves Act 1820",
    'He wrote that "the slaves have all gone north".',
    "She noted ‘that Orr’s slaves weren't there’ in May.",
]


@pytest.fixture
def bulk(client_as, archivist):
    """bulk(texts, findings, wording) gives the preview's checkboxes, and a way to send them."""

    def preview(texts, findings, wording):
        make_fonds(children=[{"title": "File", "scope": text} for text in texts])
        raise_flags(findings)
        client = client_as(archivist)
        address = f"{reverse('review:together')}?phrase={flag_on(findings[0][0]).fingerprint}"
        form = {"token": uuid4(), "verdict": "revised", "text": wording, "note": "Why"}

        def send(ticks, *button):
            chosen = [tick.value for tick in ticks]
            return client.post(address, form | {"chosen": chosen} | dict.fromkeys(button, ""))

        return ticks_of(send(ticks_of(client.get(address)))), send

    return preview


def ticks_of(response):
    return [tick for _, ticks in response.context["rows"] for tick in ticks]


def ticked(ticks):
    return [tick for tick in ticks if tick.ticked]


def state():
    return list(Flag.objects.order_by("field").values_list("field__current__text", "status"))


def test_names_titles_and_quotations_start_unticked_and_stay_undecided(bulk, archivist):
    ticks, send = bulk(TEXTS, SLAVES, "enslaved people")
    assert sorted((tick.caution, tick.ticked) for tick in ticks) == [
        *[("", True)] * 2,
        *[("In a name", False)] * 2,
        *[("In a quotation", False)] * 2,
    ]

    send(ticked(ticks), "apply")

    assert state() == [
        *[(MIXED.replace("slaves", "enslaved people"), "open")] * 2,
        ("Enslaved people at the mill", "revised"),
        *[(text, "open") for text in TEXTS[3:]],
    ]
    action = Action.objects.get()
    assert (action.revision_count, action.flag_count, action.skipped) == (3, 1, 0)
    undo(action.batch, author=archivist)
    assert state() == [(text, "open") for text in TEXTS]


def test_capitals_around_a_word_are_enough_to_untick_it(bulk):
    texts = ["She taught Lives of Slaves", "Talk on Slaves Today", "List of Slaves", "The Slaves"]
    ticks, _ = bulk(texts, SLAVES, "enslaved people")
    assert [tick.html.split(" <del>")[0] for tick in ticked(ticks)] == ["List of", "The"]


def test_the_ticks_decide_and_outlast_going_back(bulk):
    (_, in_name), send = bulk([MIXED], SLAVES, "enslaved people")

    again = ticks_of(send(ticks_of(send([in_name], "change"))))
    send(ticked(again), "apply")

    assert state() == [(MIXED.replace("of Slaves", "of Enslaved People"), "open")]


def test_the_wording_is_fitted_to_each_sentence(bulk):
    texts = ["Sale of a bondsman.", "BONDSMAN AND CART", "Bondsman with a cart"]
    ticks, send = bulk(texts, [("bondsman", *SLAVES[0][1:])], "enslaved person")

    send(ticked(ticks), "apply")

    assert [text for text, _ in state()] == [
        "Sale of an enslaved person.",
        "ENSLAVED PERSON AND CART",
        "Enslaved person with a cart",
    ]


def test_a_name_that_is_flagged_as_a_name_starts_ticked(bulk):
    findings = [("Mrs Tom Ashby", "Omission", "husbands-name", 0.9, "", "high")]
    ticks, _ = bulk(["Letter from Mrs Tom Ashby"], findings, "Edith Ashby")
    assert [(tick.ticked, "<ins>Edith Ashby</ins>" in tick.html) for tick in ticks] == [
        (True, True)
    ]


def test_a_place_is_not_applied_to_a_text_that_has_changed(bulk, colleague):
    ticks, send = bulk([MIXED], SLAVES, "enslaved people")
    changed = "Acts for Slaves, and other papers."
    reword(flag_on("slaves").field, changed, colleague)

    assert "after your preview" in send(ticked(ticks), "apply").text
    assert state() == [(changed, "open")]
