import pytest
from django import forms
from django.http import QueryDict
from django.urls import reverse
from playwright.sync_api import expect

from catalog_review.catalog import fonds_picker
from catalog_review.catalog.fonds_picker import FondsPicker
from catalog_review.catalog.models import Fonds
from catalog_review.catalog.visibility import visible_fonds
from tests.browser import assert_accessible
from tests.factories import make_fonds


@pytest.fixture
def shelves(db):
    make_fonds("Letters to Émile Orr", reference_code="GD 12")
    make_fonds("Orr <b>estate</b> papers", reference_code="GD 120")
    make_fonds("Corran ferry logs")
    return make_fonds("Orr sealed papers", draft=True)


def found(client, typed, **more):
    answer = client.get(reverse("catalog:fonds_matches"), {"q": typed, **more}).json()
    return [fonds["title"][:10] for fonds in answer["fonds"]]


def test_typed_words_begin_words_of_a_title_or_code(shelves, client_as, archivist, monkeypatch):
    client = client_as(archivist)

    assert found(client, "ORR") == ["Orr <b>est", "Orr sealed", "Letters to"]
    assert found(client, "orr emi") == ["Letters to"]
    assert found(client, "gd/12") == ["Letters to", "Orr <b>est"]
    assert found(client, "gd 120") == ["Orr <b>est"]
    monkeypatch.setattr(fonds_picker, "MOST_SHOWN", 1)
    assert found(client, "") == ["Corran fer"]
    assert len(found(client, "orr", many=1)) == 3


def test_a_hidden_title_is_neither_offered_nor_named(shelves, client_as, volunteer):
    class Choice(forms.Form):
        fonds = forms.ModelMultipleChoiceField(
            visible_fonds(volunteer), widget=FondsPicker(many=True)
        )

    ids = [*Fonds.objects.values_list("pk", flat=True), "x", "²", 10**30]
    drawn = str(Choice(QueryDict("&".join(f"fonds={pk}" for pk in ids))))

    assert found(client_as(volunteer), "sealed") == []
    assert "Corran" in drawn and "sealed" not in drawn and "<b>" not in drawn


def test_a_fonds_is_chosen_with_the_keyboard(shelves, page_as, archivist):
    page = page_as(archivist, reverse("review:index"))
    box = page.get_by_role("combobox", name="Collection")

    box.fill("orr")
    expect(page.locator(".picker [role=option]").first).to_contain_text("Orr <b>estate</b>")
    assert_accessible(page)
    for key in ("ArrowUp", "ArrowUp", "Enter", "Enter"):
        box.press(key)
    page.wait_for_url(f"**fonds={shelves.pk}&**")
    expect(box).to_have_value("Orr sealed papers")

    box.fill("nothing of the kind")
    expect(page.locator(".picker-popup")).to_contain_text("No collection has those words")
    assert box.evaluate("box => box.form.checkValidity()") is False
    box.fill("")
    box.press("Enter")
    page.wait_for_url("**fonds=&**")
