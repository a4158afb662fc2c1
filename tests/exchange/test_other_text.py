"""Fields under their own labels, from import to export, in fictional records."""

import pytest
from django.urls import reverse

from catalog_review.catalog.models import Field, Revision, Source, Unit
from catalog_review.catalog.visibility import visible_fields
from catalog_review.core.formats import calm as calm_format
from catalog_review.core.formats.markup import flow
from catalog_review.flagging.analysis.models import Flag
from catalog_review.transfer.exchange.exporting.sources import export_sources
from catalog_review.transfer.exchange.importing.intake import read_again
from catalog_review.transfer.exchange.publicity import set_markings
from tests.exchange.helpers import changed, exported, load, rewrite
from tests.factories import field_with, run_jobs
from tests.formats.test_more_systems import EAC
from tests.formats.test_other_text import calm, marc

pytestmark = [pytest.mark.django_db, pytest.mark.one_database]

CAPTION = "Letters of Mrs John Oake"
RECORD = calm(f"<Title>Mill</Title><Caption>{CAPTION}</Caption><DonorNote>Lives alone</DonorNote>")


def test_it_is_flagged_shown_under_its_label_and_written_back(client, archivist, tmp_path):
    load(RECORD)
    run_jobs()
    assert Flag.objects.filter(field=field_with(CAPTION), code="Omission").exists()
    client.force_login(archivist)
    page = client.get(reverse("catalog:search"), {"q": "letters"})
    assert "Caption:" in page.text
    rewrite(CAPTION, "Letters of Ann Oake", archivist)
    sent = exported(tmp_path)["oake.xml"].decode()
    assert "<Caption>Letters of Ann Oake</Caption>" in sent and "Caption revised" in sent
    assert changed(load(sent)) == {}


def test_a_doubtful_label_hides_it_until_a_person_says_otherwise(archivist, volunteer):
    [(marking, count)] = load(RECORD)["files"][0]["hidden"].items()
    assert "Donor Note" in marking and count == 1
    assert not visible_fields(volunteer).filter(own_label="Donor Note").exists()
    set_markings(Source.objects.all(), {marking}, True, archivist)
    run_jobs()
    assert visible_fields(volunteer).filter(own_label="Donor Note").exists()


def test_reading_again_adds_fields_and_keeps_revisions(archivist, monkeypatch, tmp_path):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(calm_format, "other_passages", lambda *_: [])
        earlier_release.setattr(flow, "plain", str)
        load(RECORD.replace("Mill", "Mrs&amp;nbsp;Oake&lt;br&gt;wove"))
    rewrite("Mrs&nbsp;Oake<br>wove", "Ann&nbsp;Oake<br>wove", archivist)
    read_again(Source.objects.all(), None)
    [(_, waiting)] = export_sources(tmp_path)
    assert waiting.path is None
    run_jobs()
    assert (Field.objects.count(), Revision.objects.count()) == (3, 4)
    assert b"<Title>Ann&amp;nbsp;Oake&lt;br&gt;wove</Title>" in exported(tmp_path)["oake.xml"]


def test_typed_markup_that_comes_back_is_no_conflict(archivist, tmp_path):
    load(RECORD)
    rewrite(CAPTION, "Letters of <b>Ann</b> &amp; son", archivist)
    assert changed(load(exported(tmp_path)["oake.xml"])) == {}
    assert field_with("Letters of <b>Ann</b> &amp; son").imported.author == archivist


def test_marc_that_went_out_as_marcxml_comes_back_as_the_same_source(archivist, tmp_path):
    titles = ("Letters of the mill", "Deeds of the mill")
    records = (marc(("245", f"a{title}"), ("520", f"aOn {title}")) for title in titles)
    load(b"".join(records), "mill.mrc")
    rewrite(f"On {titles[0]}", "Letters. " * 1200, archivist)
    load(exported(tmp_path)["mill.xml"], "mill.xml")
    assert (Source.objects.get().format, Unit.objects.count()) == ("marcxml", 2)


def test_a_file_with_one_authority_record_is_called_by_its_name():
    load(EAC)
    assert Source.objects.get().fonds.get().title == "Oake, Ann"
