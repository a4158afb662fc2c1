"""A fictional finding aid, read and edited as a document."""

import csv
import random
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from lxml import html

from catalog_review.catalog.models import Field, Fonds, Unit
from catalog_review.core.formats.records import FieldRecord
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.reading import contents, document
from catalog_review.flagging.reading.document import Document
from catalog_review.flagging.review.models import Action
from tests.exchange.helpers import C, ead, load, rewrite
from tests.factories import field_with, make_fonds, run_jobs, unit_titled

LETTER = "Letter from Mrs John Ashby"


def read(client, subject, **query):
    return html.fromstring(client.get(subject.get_absolute_url(), query, follow=True).text)


def texts(page, path):
    return [" ".join(node.text_content().split()) for node in page.xpath(path)]


def depth_first(parent):
    below = Unit.objects.filter(parent=parent, withdrawn=False, internal=False)
    return [pk for unit in below.order_by("position", "pk") for pk in (unit.pk, *depth_first(unit))]


@pytest.mark.parametrize("seed", range(4))
def test_pages_give_each_unit_once_and_in_order_both_ways(volunteer, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(document, "UNITS_PER_PAGE", chance.randint(3, 6))
    monkeypatch.setattr(document, "FIELDS_PER_PAGE", 7)

    def branch(depth):
        below = [branch(depth - 1) for _ in range(chance.randint(0, 3) if depth else 0)]
        notes = dict.fromkeys(["scope", "note"][: chance.randint(0, 2)], "Text")
        is_hidden = not below and chance.random() < 0.2
        return {"title": "Unit", "children": below, "internal": is_hidden, **notes}

    fonds = make_fonds(children=[branch(3) for _ in range(5)])
    # As after an import that inserts units, or from a sheet that lists children anywhere.
    for unit in Unit.objects.exclude(parent=None):
        Unit.objects.filter(pk=unit.pk).update(position=chance.randint(1, 9))
    whole, wanted = Document(volunteer, fonds, [fonds.unit]), depth_first(fonds.unit)

    pages = [whole.page()]
    while pages[-1].later:
        pages.append(whole.page(start=pages[-1].later))
    assert [section.unit.pk for page in pages for section in page.sections] == wanted
    assert [bool(page.own) for page in pages] == [True] + [False] * (len(pages) - 1)
    assert len(pages) > 2

    page, seen = pages[-1], []
    while page.resumed:
        seen[:0] = [section.unit.pk for section in page.sections]
        page = whole.page(before=seen[0])
    opening = [section.unit.pk for section in page.sections]
    assert opening + [pk for pk in seen if pk not in opening] == wanted


def test_a_part_holds_only_its_own_units_and_leads_on(client_as, archivist):
    load(ead(C("Letters", ["To Ann", "To Bo"]), C("Maps", ["Of Fife"])))
    load(ead(C("Letters", ["To Al", "To Ann"]), C("Maps", ["Of Fife"])))
    client, letters = client_as(archivist), unit_titled("Letters")

    page = read(client, letters, start=unit_titled("Of Fife").pk)

    assert texts(page, "//h3") == ["To Al", "To Ann"]
    assert texts(page, "//a[@rel='next']") == ["Read on: Maps"]
    assert texts(page, "//*[@id='contents']//li[a='To Bo']/span") == ["Withdrawn"]
    assert texts(read(client, unit_titled("To Ann")), "//a[@rel='next']") == ["Read on: Maps"]


def test_a_list_with_no_unit_for_the_whole_is_a_document_too(client_as, archivist):
    load("Box,Folder,Title\n1,1,Diary\n1,2,Maps\n", "shelf.csv")

    page = read(client_as(archivist), Fonds.objects.get())

    assert texts(page, "//h1 | //h3") == ["shelf", "Diary", "Maps"]
    assert texts(page, "//*[@class='shelf']") == ["Box 1, Folder 1", "Box 1, Folder 2"]


def test_the_list_of_flags_says_where_each_is(client_as, archivist):
    make_fonds(children=[{"title": LETTER, "container": "Box 4"}])
    run_jobs()
    sheet = client_as(archivist).get(reverse("exchange:flags")).getvalue().decode("utf-8-sig")
    assert {row["container"] for row in csv.DictReader(sheet.splitlines())} == {"Box 4"}


def test_the_contents_come_first_and_open_at_the_place(client_as, archivist, monkeypatch):
    monkeypatch.setattr(contents, "WINDOW", 3)
    monkeypatch.setattr(contents, "LEAD_IN", 1)
    make_fonds(children=[{"title": "Letters", "children": [*"abcd", LETTER, *"ef"]}, "Maps"])
    run_jobs()
    count = Flag.objects.filter(priority__in=["high", "medium"]).count()

    page = read(client_as(archivist), unit_titled(LETTER))

    listed = ["Letters", "Earlier…", "d", LETTER, "e", "Later…", "Maps"]
    assert texts(page, "//*[@id='contents']//li/a") == listed
    assert texts(page, "//*[@id='contents']//a[@aria-current]") == [LETTER]
    assert texts(page, "//*[@id='contents']//li/*[@class='tag strong']") == [f"{count} flag"] * 2
    assert page.xpath("//*[@id='contents']/following::*[@id='document']")


def test_long_text_is_folded_without_losing_a_word_or_a_flag(client_as, archivist):
    text = "\n\n".join(["The firm traded in tin. " * 20 + "It failed."] * 4 + [f"{LETTER}."])
    fonds = make_fonds(biography=text)
    run_jobs()

    page = read(client_as(archivist), fonds)

    opening, rest = page.xpath("//*[contains(@class, 'biography')]//*[@class='description']")
    assert f"{opening.text_content()}\n\n{rest.text_content()}" == text
    assert texts(rest, "./mark") == ["Mrs John Ashby"]
    assert texts(page, "//ul[contains(@class, 'flagged')]//a") == ["“Mrs John Ashby”"]


def test_a_long_list_and_many_flagged_notes_do_not_bury_the_units(client_as, archivist):
    series = "".join(f"<p>Series {number}</p>" for number in range(30))
    notes = f"<odd><p>{LETTER}.</p></odd>" * 8
    load(ead(more=f"<arrangement>{series}</arrangement>{notes}"))
    run_jobs()
    client = client_as(archivist)

    page = read(client, Fonds.objects.get())

    opening, rest = texts(page, "//*[contains(@class, 'arrangement')]//*[@class='description']")
    assert opening.endswith("Series 5") and rest.startswith("Series 6")
    assert len(page.xpath("//details//mark")) == 6
    (link,) = page.xpath("//p[contains(@class, 'flagged')]/a")
    assert link.text == "6 phrases to review in the folded text"
    assert "8 phrases" in client.get(link.get("href")).text


def test_a_draft_collection_says_so_once_and_not_of_every_unit(client_as, archivist):
    fonds = make_fonds(draft=True, children=[{"title": "Deeds", "draft": True}])

    page = read(client_as(archivist), fonds)

    assert texts(page, "//*[@class='tag']").count("Unpublished") == 1


def test_many_headings_are_folded_but_never_one_with_a_flag(client_as, archivist):
    names = [*"abcdefghij", "Ashby, Mrs. John"]
    headings = "".join(f"<persname>{name}</persname>" for name in names)
    load(ead(more=f"<controlaccess>{headings}</controlaccess>"))
    run_jobs()

    page = read(client_as(archivist), Fonds.objects.get())

    assert texts(page, "//details//*[@class='description']") == [*"ghij"]
    assert len(page.xpath("//*[contains(@class, 'subject')]")) == len(names)


def test_volunteers_read_only_what_is_public_and_cannot_edit(client_as, volunteer):
    secret = FieldRecord("scope", "Given by Mrs Hugh Sealed.", internal=True)
    children = [{"title": "Sealed file", "internal": True}, {"title": "Open", "scope": secret}]
    fonds = make_fonds(children=children)
    run_jobs()
    client, sealed = client_as(volunteer), unit_titled("Sealed file")

    for query in ({}, {"start": sealed.pk}, {"before": sealed.pk}):
        page = client.get(fonds.unit.get_absolute_url(), query).text
        assert "Open" in page and "Sealed" not in page
        assert "/read/" not in page and "1 flag" not in page
    assert client.get(sealed.get_absolute_url()).status_code == 404


def test_queries_do_not_grow_with_a_series(client_as, archivist):
    client, counts = client_as(archivist), []
    for size in (100, 200):
        fonds = make_fonds(children=[{"title": "Map", "scope": LETTER}] * size)
        with CaptureQueriesContext(connection) as queries:
            client.get(fonds.unit.get_absolute_url())
        counts.append(len(queries))
    assert counts[0] == counts[1] < 20


def edit(client, field, text, **more):
    sent = {"token": uuid4(), "based_on": field.current_id, "text": text, "note": "Names her"}
    return client.post(reverse("reading:edit", args=[field.pk]), sent | more)


def test_an_edit_settles_its_flag_once_and_is_undone(client_as, archivist):
    fonds = make_fonds(children=[LETTER])
    run_jobs()
    client, field, back = client_as(archivist), field_with(LETTER), fonds.unit.get_absolute_url()

    for token in [uuid4()] * 2:
        reply = edit(client, field, "Letter from Edith Ashby", token=token, back=back)
        assert reply.url == f"{back}#field-{field.pk}"
    assert field.revisions.count() == 2
    assert set(field.flags.values_list("status", flat=True)) == {"revised"}

    (undo,) = read(client, fonds).xpath("//*[@id='receipt']/form")
    client.post(undo.action, dict(undo.fields))
    assert texts(read(client, fonds), "//h3") == [LETTER]
    assert set(field.flags.values_list("status", flat=True)) == {"open"}


def test_a_colleagues_edit_is_shown_and_never_lost(client_as, archivist, manager):
    make_fonds(children=[LETTER])
    client, field = client_as(archivist), field_with(LETTER)
    rewrite(LETTER, "Letter from Mrs Ashby", manager)

    assert edit(client, field, "Mine", note="").status_code == 409
    reply = edit(client, field, "Letter from Edith")

    assert reply.status_code == 409 and "Letter from Mrs Ashby" in reply.text
    assert not Action.objects.exists()
    (form,) = html.fromstring(reply.text).xpath("//main//form")
    assert form.fields["text"].strip() == "Letter from Edith"
    client.post(form.action, dict(form.fields))
    assert field.revisions.latest("sequence").text == "Letter from Edith"


@pytest.mark.parametrize(
    ("sent", "cause"),
    [({"note": ""}, "Give a reason"), ({"text": "Typed\x07"}, "control character")],
)
def test_a_refused_edit_keeps_what_was_typed(client_as, archivist, sent, cause):
    make_fonds(children=[LETTER])
    reply = edit(client_as(archivist), field_with(LETTER), **{"text": "Typed", **sent})
    assert reply.status_code == 400 and cause in reply.text and "Typed" in reply.text


def test_a_warning_goes_on_a_unit_with_no_flag(client_as, archivist):
    make_fonds(children=["Maps"])
    client, unit = client_as(archivist), unit_titled("Maps")

    def add(**more):
        sent = {"token": uuid4(), "kind": "warned", "text": "Shows a massacre.", **more}
        return client.post(reverse("reading:note", args=[unit.pk]), sent)

    assert add(back="//elsewhere.invalid/").url == f"{unit.get_absolute_url()}#unit-{unit.pk}"
    assert "has that note already" in add().text
    add(kind="context", text="Ask the donor.", internal="on")

    notes = Field.objects.filter(imported=None).order_by("pk").values_list("element", "internal")
    assert list(notes) == [("content_warning", False), ("context_note", True)]
