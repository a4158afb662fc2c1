import csv
import io
import random
import zipfile

import pytest
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone
from openpyxl import load_workbook

from catalog_review.catalog.models import Field, Revision, Source
from catalog_review.catalog.privacy import restrict
from catalog_review.core.formats import registry
from catalog_review.core.formats.records import ReadLog
from catalog_review.transfer.exchange.exporting import atom
from catalog_review.transfer.exchange.exporting.notes import is_revision_note
from catalog_review.transfer.exchange.models import ExportPolicy
from tests.exchange.helpers import C, changed, ead, exported, load, rewrite
from tests.factories import add_field, field_with, run_jobs

pytestmark = pytest.mark.django_db

OLD, OURS = "Letters of Mrs John Oake", "Letters of Mary Oake"
# The formats' own tests revise the large files too. Here they would only add time.
LARGEST_SAMPLE = 50


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def download(client, name, *args, **query):
    response = client.get(reverse(f"exchange:{name}", args=args), query)
    assert response.status_code == 200
    return response.getvalue()


def wordings(pairs):
    return sorted((element, " ".join(text.split())) for element, text in pairs)


@pytest.mark.one_database
def test_every_sample_goes_out_and_comes_back(shared, archivist, tmp_path):
    folder = shared / "catalogues"
    with (folder / "expected.tsv").open(encoding="utf-8") as file:
        counts = {row["file"]: row["units"] for row in csv.DictReader(file, delimiter="\t")}
    originals = {}
    for name, count in counts.items():
        if count and int(count) <= LARGEST_SAMPLE:
            content = (folder / name).read_bytes()
            assert load(content, name)["created"] == int(count), name
            originals |= {name.split("/")[1]: content} if int(count) else {}
    assert exported(tmp_path) == originals

    chance = random.Random(5)
    for source in Source.objects.order_by("pk"):
        fields = list(Field.objects.filter(unit__fonds__source=source).order_by("pk"))
        for field in chance.sample(fields, min(3, len(fields))):
            rewrite(field, f"Zoë <Oake> & {field.current.text}", archivist)
        for element in ("context_note", "content_warning"):
            unit = chance.choice(fields).unit
            add_field(unit, element, f"Added as {element}.", author=archivist, reason="Why")
    sent, versions = exported(tmp_path), Revision.objects.count()
    for source in Source.objects.all():
        units = registry.read(tmp_path / source.name, source.format, ReadLog())
        there = [(f.element, f.text) for unit in units for f in unit.fields]
        here = Field.objects.filter(unit__fonds__source=source)
        assert any(is_revision_note(text) for _, text in there), source.name
        assert wordings(pair for pair in there if not is_revision_note(pair[1])) == wordings(
            here.values_list("element", "current__text")
        ), source.name
        # A revised creator also updates the unit's list of authors.
        assert set(changed(load(sent[source.name], source.name))) <= {"updated"}, source.name
    assert Revision.objects.count() == versions
    assert exported(tmp_path) == sent


def test_the_note_quotes_earlier_wording_only_by_choice(archivist, manager, client_as, tmp_path):
    load(ead(OLD, C("Plans", more='<odd audience="internal"><p>Secret</p></odd>')))
    first = field_with(OLD).current
    rewrite(OLD, OURS, archivist)
    rewrite("Secret", "Hidden", archivist)
    text = exported(tmp_path)["oake.xml"].decode()
    assert f"Description revised on {timezone.localdate()}" in text and "<revisiondesc>" in text
    assert OLD not in text

    choice = reverse("exchange:policy"), {"keep_earlier_wording": "on"}
    assert client_as(archivist).post(*choice).status_code == 403
    client_as(manager).post(*choice)
    text = exported(tmp_path)["oake.xml"].decode()
    assert f"Earlier wording of Title: “{OLD}”" in text and "Secret" not in text

    restrict(first, manager=manager)
    assert OLD not in exported(tmp_path)["oake.xml"].decode()
    (row, _) = rows_of(download(client_as(manager), "changes"))
    assert (row["earlier wording"], row["new wording"]) == ("[restricted]", OURS)


def test_a_later_restriction_reaches_notes_that_came_back(archivist, manager, tmp_path):
    ExportPolicy(keep_earlier_wording=True).save()
    load(ead(OLD))
    first = field_with(OLD).current
    rewrite(OLD, OURS, archivist)
    load(exported(tmp_path)["oake.xml"])
    assert OLD.encode() in exported(tmp_path)["oake.xml"]
    restrict(first, manager=manager)
    text = exported(tmp_path)["oake.xml"].decode()
    assert OLD not in text and "Title revised." in text


def test_a_revision_that_was_undone_changes_nothing(archivist, tmp_path):
    load(ead(OLD))
    rewrite(OLD, OURS, archivist)
    rewrite(OURS, OLD, archivist)
    assert exported(tmp_path) == {"oake.xml": ead(OLD).encode()}


ATOM = (
    "legacyId,parentId,title,generalNote,publicationStatus,slug,culture\n"
    "7,,Oake papers,One|Two,Published,oake,en\n"
    f"8,7,{OLD},,Published,letters,en\n"
    "9,7,Plans,,Published,plans,en\n"
)


def test_flag_downloads_obey_roles(volunteer, archivist, client_as):
    internal = '<bioghist audience="internal"><p>Kept by Mrs Peter Roe.</p></bioghist>'
    load(ead(C(f"={OLD}", more=internal)))
    run_jobs()
    assert b"Peter Roe" in download(client_as(archivist), "flags")
    content = download(client_as(volunteer), "flags")
    assert b"Peter Roe" not in content and rows_of(content)[0]["unit"] == f"'={OLD}"
    for name in ("download_all", "changes", "index"):
        assert client_as(volunteer).get(reverse(f"exchange:{name}")).status_code == 403


def test_the_commands_write_their_files(archivist, client_as, tmp_path):
    load(ATOM, "atom.csv")
    run_jobs()
    rewrite("Two", "Three", archivist)
    rewrite("Plans", "Sail plans", archivist)
    for form in ("source", "atom-update", "change-log"):
        call_command("export_catalog", "--out", str(tmp_path), "--as", form)
    call_command("export_flags", "--out", str(tmp_path / "flags.xlsx"))
    names = {"atom-atom-update.csv", "atom-by-hand.xlsx", "change-log.xlsx", "flags.xlsx"}
    assert {path.name for path in tmp_path.iterdir()} == {"atom.csv", *names}

    update = atom.update_for(Source.objects.get())
    assert (tmp_path / "atom-atom-update.csv").read_bytes() == update.csv()

    header, *rows = load_workbook(tmp_path / "flags.xlsx").active.values
    wanted = ("fonds", "unit", "field", "matched", "status")
    found = {tuple(row[header.index(name)] for name in wanted) for row in rows}
    assert ("Oake papers", OLD, "Title", "Mrs John Oake", "open") in found

    client, revised = client_as(archivist), (tmp_path / "atom.csv").read_bytes()
    assert zipfile.ZipFile(io.BytesIO(download(client, "download_all"))).read("atom.csv") == revised
    assert download(client, "download", Source.objects.get().pk) == revised
