"""Tables on their way through the preview, an upgrade and export. The lists are fictional."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import reverse

from catalog_review.catalog.models import Fonds, Source, Unit
from catalog_review.core.jobs.runner import run_due
from catalog_review.transfer.exchange.exporting.sources import export_sources
from catalog_review.transfer.exchange.importing.intake import (
    prepare,
    queue_imports,
    read_again,
    start_upload,
)
from catalog_review.transfer.exchange.models import Conflict, Import
from tests.exchange.helpers import changed, exported, load, rewrite, tree

pytestmark = pytest.mark.django_db

SERIES = "{},,\nSeries,Title,Date\nMrs Oake's maps,Leith,1900\nMrs Oake's maps,Perth,1901\n"


def test_a_series_is_revised_and_the_list_stays_one_collection(archivist, tmp_path):
    load(SERIES.format("Oake papers: box list"), "boxes.csv")
    fonds = Fonds.objects.get(title="Oake papers")
    rewrite("Mrs Oake's maps", "Ann Oake's maps", archivist)
    back = exported(tmp_path)["boxes.csv"].decode()
    assert back.count("Ann Oake's maps") == 2 and "Mrs" not in back
    assert "Series note" in back and "Leith,1900,Revision note: " in back
    assert not changed(load(back.replace("Oake papers", "Oake family papers"), "boxes.csv"))
    assert tree() == [("Ann Oake's maps", ["Leith", "Perth"])]
    assert Fonds.objects.get(title="Oake family papers") == fonds


def test_the_preview_shows_the_tree_and_takes_another_header(archivist, client_as):
    content = b"Oake papers,\nTitle,Date\nWat,Jaar\nMAPS,\nLeith,1900\n"
    client, file = client_as(archivist), SimpleUploadedFile("boxes.csv", content)
    page = client.post(reverse("exchange:upload"), {"files": file}, follow=True)
    address, shown = page.request["PATH_INFO"], page.context["preview"]
    assert (shown.names, shown.header, shown.count) == (["Oake papers"], 2, 3)
    form = {"import": "", "header": 3, "shown_header": 2, "column_0": "note"}
    page = client.post(address, form)
    assert "Check the columns of this header" in page.text
    outline = [(unit.depth, unit.title) for unit in page.context["preview"].units]
    assert outline == [(0, "MAPS"), (1, "Leith")]
    client.post(address, form | {"shown_header": 3, "column_0": "title", "column_1": "dates"})
    run_due(kind="exchange.import")
    assert tree() == [("MAPS", ["Leith"])]
    assert "1 row above the header" in Import.objects.get().messages[0]


@pytest.mark.parametrize("name", ["box-list.ods", "box-list.xls"])
def test_a_revised_ods_or_xls_file_goes_back_as_xlsx_and_says_so(shared, archivist, tmp_path, name):
    content = (shared / "cases/reading" / name).read_bytes()
    load(content, name)
    assert exported(tmp_path) == {name: content}
    rewrite(Unit.objects.get().fields.get(), "Letters of Edith Harkaway", archivist)
    ((_, result),) = export_sources(tmp_path)
    assert result.path.name == "box-list.xlsx" and "is an XLSX workbook" in " ".join(
        result.messages
    )
    load(result.path.read_bytes(), result.path.name, replaces=Source.objects.get(), ask=False)
    assert Unit.objects.get().fields.get(element="title").imported.text.endswith("Edith Harkaway")


def test_an_upgrade_keeps_the_header_that_revisions_were_made_under(archivist, tmp_path):
    content = "Title:,Oake papers,\n,,\nPiece,Thing,Span\nK/1 by his wife,Old maps,1900\n"
    # The second release took the first row for the header, and read only its first column.
    item = prepare("boxes.csv", SimpleUploadedFile("boxes.csv", content.encode()))
    item.mapping = {
        "header": 1,
        "columns": {"Title:": "title", "Oake papers": "", "(column 3)": ""},
    }
    start_upload([item], None)
    run_due(kind="exchange.import")
    Source.objects.update(mapping=None)
    rewrite("K/1 by his wife", "K/1 by Ann", archivist)
    units = list(Unit.objects.values_list("pk", "position", "withdrawn").order_by("pk"))
    migration = import_module("catalog_review.transfer.exchange.migrations.0006_hold_tables")
    migration.hold_tables(apps, SimpleNamespace(connection=connection))
    queue_imports(list(Import.objects.filter(state="waiting")), None)
    run_due(kind="exchange.import")
    assert list(Unit.objects.values_list("pk", "position", "withdrawn").order_by("pk")) == units
    assert Unit.objects.get(position=4).fields.filter(current__text="Old maps").exists()
    assert not Conflict.objects.exists()
    assert b"\nK/1 by Ann,Old maps,1900" in exported(tmp_path)["boxes.csv"]


def test_a_flat_list_that_is_read_again_as_a_tree_stays_the_same_collection():
    item = prepare("a.csv", SimpleUploadedFile("a.csv", b"Ref,Title\nA,Oake papers\nA/1,Maps\n"))
    item.mapping = {"columns": {"Ref": ""}}
    start_upload([item], None)
    run_due(kind="exchange.import")
    fonds = Fonds.objects.get(title="a")
    Source.objects.update(mapping=None)
    read_again(Source.objects.all(), None)
    run_due(kind="exchange.import")
    assert tree() == [("Oake papers", ["Maps"])]
    assert list(Fonds.objects.values_list("pk", "title")) == [(fonds.pk, "Oake papers")]
