import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from django.core.management import call_command

from catalog_review.backups.layout import MANIFEST
from catalog_review.errors import Refused
from tests.installation import PASSWORD, Session
from tests.worked_archive import work_in_archive

# Made by the first release from tests/worked_archive.py. Never replace it: add a newer one.
FIRST_RELEASE = Path(__file__).with_name("first-release.zip")

HUMAN_WORK = [
    "accounts.user",
    "analysis.modelversion",
    "audits.audit",
    "catalog.restriction",
    "catalog.revision",
    "catalog.source",
    "files.chunk",
    "guidelines.pageversion",
    "people.research",
    "review.comment",
    "review.decision",
    "terms.term",
]


def tables_in(backup):
    with zipfile.ZipFile(backup) as archive:
        return {
            label: [row for line in archive.open(f"{label}.jsonl") for row in json.loads(line)]
            for label in json.loads(archive.read(MANIFEST))["tables"]
        }


def rewritten(backup, path, change):
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return path


@pytest.fixture
def backup(transactional_db, tmp_path):
    work_in_archive()
    call_command("backup", out=tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


@pytest.mark.parametrize("target", ["sqlite", "postgresql"])
def test_everything_comes_back_on_either_database(backup, install, request, target):
    variables = {}
    if target == "postgresql":
        variables["DATABASE_URL"] = request.getfixturevalue("postgresql").new_database("restored")
    installation = install(**variables)
    before = tables_in(backup)
    assert all(before[label] for label in HUMAN_WORK)

    installation.run("restore", backup)

    # Not the command, which would first add what a new start adds.
    again = "from catalog_review.backups.writing import *; write_backup(Path('again.zip'))"
    installation.start("-m", "django", "shell", "--settings=catalog_review.settings", "-c", again,
                       program=installation.program[:1]).wait()  # fmt: skip
    assert tables_in(installation.folder / "again.zip") == before

    assert "--overwrite" in installation.run("restore", backup, check=False).stderr
    installation.run("restore", backup, "--overwrite")
    (replaced,) = (installation.data / "backups").iterdir()
    assert tables_in(replaced) == before
    # New rows must not collide with restored ones.
    (installation.folder / "new.csv").write_text("Reference,Title\nN/1,Diary of Mrs John Hale\n")
    installation.run("import_catalog", "new.csv")


def test_the_first_release_s_backup_opens_and_is_backed_up_while_serving(install):
    installation = install()
    installation.run("restore", FIRST_RELEASE)
    installation.serve()
    session = Session(installation.url)
    session.get("/account/login/")
    session.post("/account/login/", {"username": "manager", "password": PASSWORD})

    assert "Robin Lane" in session.get("/search/?q=robin").text
    assert "Kept, with a reason" in session.get("/review/?status=kept").text
    assert "Alan Vane" in session.get("/exchange/sources/1/download/").text
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        installation.ask("DELETE FROM review_decision")

    installation.run("backup", "--out", "now.zip")
    then, now = tables_in(FIRST_RELEASE), tables_in(installation.folder / "now.zip")
    for label in HUMAN_WORK:
        assert {row[0] for row in then[label]} <= {row[0] for row in now[label]}, label


@pytest.mark.parametrize("target", ["sqlite", "postgresql"])
def test_the_first_release_s_catalogue_is_searched_and_ranked(install, request, target):
    variables = {}
    if target == "postgresql":
        variables["DATABASE_URL"] = request.getfixturevalue("postgresql").new_database("first")
    installation = install(**variables)
    installation.run("restore", FIRST_RELEASE)

    script = (
        "from catalog_review.catalog.search import *;"
        "print([hit.title for hit in search(None, Query.parse('robin')).hits])"
    )
    assert "Robin Lane" in installation.run("shell", "--no-imports", "-c", script).stdout
    if target == "postgresql":
        assert installation.ask("SELECT count(*) FROM pg_stats WHERE tablename = 'analysis_flag'")


def test_an_upgrade_takes_a_backup_first(install):
    installation = install()
    installation.run("restore", FIRST_RELEASE)
    with closing(sqlite3.connect(installation.data / "catalog.sqlite3")) as older:
        older.executescript("DROP TABLE api_token; DELETE FROM django_migrations WHERE app = 'api'")

    installation.run("export_flags", "--out", "flags.csv")

    (saved,) = (installation.data / "backups").iterdir()
    assert "api.token" not in tables_in(saved)
    later = install()
    later.run("restore", saved)
    assert later.ask("SELECT count(*) FROM review_decision") > 0
    assert later.ask("SELECT count(*) FROM api_token") == 0


def test_only_an_unused_installation_is_replaced_unasked(install):
    new, used = install(), install()
    new.run("migrate")
    (used.folder / "terms.txt").write_text("gadabout\n")
    used.run("import_terms", "terms.txt")

    assert new.run("restore", FIRST_RELEASE, check=False).returncode == 0
    assert "already holds data" in used.run("restore", FIRST_RELEASE, check=False).stderr


def cut_short(path):
    path.write_bytes(FIRST_RELEASE.read_bytes()[:-200])


def one_bit_flipped(path):
    content = bytearray(FIRST_RELEASE.read_bytes())
    with zipfile.ZipFile(FIRST_RELEASE) as archive:
        content[archive.getinfo("catalog.revision.jsonl").header_offset + 150] ^= 1
    path.write_bytes(content)


def edited(path):
    rewritten(FIRST_RELEASE, path, lambda _, content: content.replace(b"Robin", b"Robyn"))


def from_the_future(path):
    rewritten(FIRST_RELEASE, path, lambda _, content: content.replace(b"0001_", b"9999_"))


def another_zip(path):
    shutil.move(shutil.make_archive(path, "zip", Path(__file__).parent), path)


@pytest.mark.parametrize(
    "spoil", [cut_short, one_bit_flipped, edited, from_the_future, another_zip]
)
def test_a_damaged_backup_is_refused_before_the_database_is_touched(tmp_path, spoil):
    spoil(tmp_path / "backup.zip")
    with pytest.raises(Refused, match="newer" if spoil is from_the_future else "damaged"):
        call_command("restore", tmp_path / "backup.zip", overwrite=True)


def test_a_backup_never_replaces_another_kind_of_file(tmp_path):
    (tmp_path / "notes").write_text("Keep me")
    with pytest.raises(Refused, match="left alone"):
        call_command("backup", out=tmp_path / "notes")
