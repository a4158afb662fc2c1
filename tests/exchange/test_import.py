import io
import json
import zipfile

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError
from django.utils import timezone

from catalog_review.catalog.models import Field, Fonds, Source, Unit
from catalog_review.core.errors import Refused
from catalog_review.core.files.models import StoredFile
from catalog_review.core.jobs.models import Job
from catalog_review.core.jobs.queue import cancel
from catalog_review.core.jobs.runner import run_due
from catalog_review.flagging.analysis.models import Analysis, Flag
from catalog_review.transfer.exchange.exporting.sources import edits_of
from catalog_review.transfer.exchange.importing import intake, storing
from catalog_review.transfer.exchange.jobs import complete_cancelled_imports
from catalog_review.transfer.exchange.models import Import
from classifiers.codes import CODES
from classifiers.kinds import KINDS
from tests.exchange.helpers import C, changed, ead, load, queue, tree

pytestmark = pytest.mark.django_db


def import_catalog(*paths):
    out = io.StringIO()
    call_command("import_catalog", *map(str, paths), "--json", stdout=out)
    return json.loads(out.getvalue())


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_the_sample_shows_every_code_and_named_kind():
    report = import_catalog(intake.SAMPLE)
    assert report["units"] == report["created"] == Unit.objects.count() > 50
    assert {span.code for found in Analysis.objects.all() for span in found.spans} == set(CODES)
    assert set(Flag.objects.values_list("kind", flat=True)) >= set(KINDS) - {"weighted-words"}
    assert Unit.objects.filter(flags=None).count() > report["units"] / 2
    assert Field.objects.filter(internal=True).exists()


def test_folders_and_zips_give_all_their_catalogues(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "oake.xml").write_text(ead("Plans"))
    (tmp_path / "scan.jpg").write_bytes(b"\xff\xd8")
    members = {"../../list.csv": "Title\nMaps\nDeeds\n", "__MACOSX/._list.csv": "\0"}
    (tmp_path / "more.zip").write_bytes(zipped(members))
    report = import_catalog(tmp_path)
    assert report["created"] == 4
    assert {file["name"]: file["state"] for file in report["files"]} == {
        "oake.xml": "done",
        "more.zip": "done",
        "scan.jpg": "skipped",
        "list.csv": "done",
    }
    assert StoredFile.objects.count() == Source.objects.count() == 2
    assert import_catalog(tmp_path)["unchanged"] == 4


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_text_file_in_a_folder_or_zip_is_read_only_if_it_is_a_table(tmp_path, encoding):
    table = "Title\tDate\r\nBoxing match\t1921\r\nRegatta\t1922\r\n"
    (tmp_path / "export.TXT").write_bytes(table.encode(encoding))
    (tmp_path / "README.txt").write_bytes("Files:\n\tone\n\ttwo\n".encode(encoding))
    members = {"list.txt": "Ref\tTitle\nA/1\tMaps\n", "notes.txt": "Ask about box 4."}
    (tmp_path / "more.zip").write_bytes(zipped(members))
    report = import_catalog(tmp_path)
    assert report["created"] == 3
    skipped = {file["name"] for file in report["files"] if file["state"] == "skipped"}
    assert skipped == {"README.txt", "notes.txt"}


def test_a_broken_file_leaves_nothing_and_does_not_stop_the_others(tmp_path, monkeypatch):
    monkeypatch.setattr(storing, "UNITS_PER_STEP", 2)
    (tmp_path / "a.xml").write_text(ead(*"abcdefg").replace("</dsc>", "\n\n</wrong>"))
    (tmp_path / "b.csv").write_text("Title\nMaps\n")
    with pytest.raises(CommandError, match=r"a\.xml: .*[Ll]ine 3"):
        import_catalog(tmp_path)
    assert tree() == ["Maps"] and StoredFile.objects.count() == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"a.xml": b" " * 30_000_000}), "times its size"),
        (zipped({"a.xml": ead()})[:-30], "damaged"),
        (zipped({"a.pdf": "x"}), "no catalogue files"),
    ],
    ids=["expanding", "cut off", "irrelevant"],
)
def test_a_bad_zip_is_refused_with_its_cause(content, message):
    (file,) = load(content, "a.zip")["files"]
    assert file["state"] == "failed" and message in file["messages"][0]


def test_an_empty_template_says_so():
    (file,) = load("legacyId,title\n", "a.csv")["files"]
    assert file["state"] == "done" and "empty template" in file["messages"][0]
    assert not Source.objects.exists()


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(Refused, match="nowhere does not exist"):
        import_catalog(tmp_path / "nowhere")


def test_loose_rows_share_a_fonds_that_is_hidden_if_they_all_are():
    load("Title,Status\nMaps,Draft\nDeeds,Internal\n", "Box 4.csv")
    load("Collection,Title\nOake,Plans\nRoe,Wills\nOake,Logs\n", "mixed.csv")
    assert list(Fonds.objects.order_by("pk").values_list("title", "unit_count", "hidden")) == [
        ("Box 4", 2, True),
        ("Oake", 2, False),
        ("Roe", 1, False),
    ]


FIRST = ead(C("Series", [C("File", [*"abc"]), "d"]), "e")
SECOND = ead("e", C("Series", ["x", C("File", [*"cya"])]))
SECOND_TREE = [("Oake papers", ["e", ("Series", ["x", ("File", [*"cya"])])])]


@pytest.fixture
def interrupt(monkeypatch):
    """interrupt(n) makes the nth write from now fail as on a full disk, after doing its work."""
    monkeypatch.setattr(storing, "UNITS_PER_STEP", 2)
    write, left = storing._Batch.write, [0]

    def failing(batch, planned):
        write(batch, planned)
        left[0] -= 1
        if left[0] == 0:
            raise OperationalError("database or disk is full")

    monkeypatch.setattr(storing._Batch, "write", failing)

    def run(after):
        left[0] = after
        run_due(kind="exchange.import")
        return Import.objects.get(state="storing")

    return run


@pytest.mark.parametrize("step", [1, 2, 4])
def test_an_interrupted_import_goes_on_where_it_stopped(interrupt, step):
    for content in (FIRST, SECOND):
        upload = queue(content)
        item = interrupt(step)
        with pytest.raises(Refused, match="still being imported"):
            edits_of(item.source)
        Job.objects.update(due_at=timezone.now())
        run_due(kind="exchange.import")
    item = upload.imports.get()
    assert (item.state, item.created, item.withdrawn, item.unchanged) == ("done", 2, 2, 6)
    assert tree() == SECOND_TREE and Unit.objects.count() == 10


def test_a_newer_file_first_completes_an_interrupted_one(interrupt):
    queue(FIRST)
    interrupt(2)
    assert changed(load(SECOND)) == {"created": 2, "withdrawn": 2}
    Job.objects.update(due_at=timezone.now())
    run_due(kind="exchange.import")
    assert tree() == SECOND_TREE


def test_cancelling_leaves_no_file_half_imported(interrupt):
    files = [("a.xml", io.BytesIO(SECOND.encode())), ("b.csv", io.BytesIO(b"Title\nMaps\n"))]
    intake.import_files(files)
    cancel(interrupt(2).job)
    complete_cancelled_imports()
    run_due(kind="exchange.complete")
    assert tree() == SECOND_TREE
