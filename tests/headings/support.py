"""Fictional catalogues with headings, and the way through the pages."""

import re
from html import unescape

from django.urls import reverse

from catalog_review.catalog.attributions import authorities_of
from catalog_review.catalog.models import Field, Unit
from catalog_review.core.jobs.runner import run_due
from catalog_review.flagging.headings.index import index_units
from catalog_review.flagging.headings.models import Heading
from tests.exchange import helpers

ENSLAVED = "http://id.loc.gov/authorities/subjects/sh85123347"


def access_points(*markup):
    return f"<controlaccess>{''.join(markup)}</controlaccess>"


def subject(text, attributes='source="lcsh"'):
    return f"<subject {attributes}>{text}</subject>"


def load(content, name="oake.xml"):
    """Import, flag listed terms and list the headings, without classifying."""
    report = helpers.load(content, name)
    settle()
    return report


def settle():
    run_due(kind="terms.scan")
    index_units(list(Unit.objects.values_list("pk", flat=True)))


def standing(element="subject"):
    """Each heading as (text, type, source, URI), in a fixed order."""
    fields = Field.objects.filter(element=element, withdrawn=False)
    texts = dict(fields.values_list("pk", "current__text"))
    return sorted((texts[pk], *known.authority) for pk, known in authorities_of(texts).items())


def listed():
    return {str(heading): (heading.uses, heading.flags) for heading in Heading.objects.all()}


def preview(client, do, words="", **values):
    sent = {"do": do, "words": words, "note": "House policy", "longer": "on", **values}
    return client.post(reverse("headings:heading"), sent)


def form_of(page):
    """What a browser would send from the preview."""
    sent = {"apply": [""]}
    for tag in re.findall(r"<input [^>]*>", page.text.partition("<main")[2]):
        attributes = dict(re.findall(r'(\w+)="([^"]*)"', tag))
        if attributes.get("type") != "checkbox" or " checked" in tag:
            value = unescape(attributes.get("value", "on"))
            sent.setdefault(attributes["name"], []).append(value)
    return sent


def send(client, sent):
    return client.post(reverse("headings:heading"), sent, follow=True)


def act(client, do, words="", **values):
    page = preview(client, do, words, **values)
    assert page.status_code == 200, page.context["refusal"]
    done = send(client, form_of(page))
    assert done.status_code == 200, done.context["refusal"]
    return done.context["receipt"].action


def undo(client, action):
    assert client.post(reverse("headings:undo"), {"batch": action.batch}).status_code == 302
