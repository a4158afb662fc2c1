import json
import shutil
import sqlite3
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from django.core.management import call_command

from catalog_review.core.errors import Refused
from catalog_review.operations.backups.layout import MANIFEST
from tests.installation import PASSWORD, Session
from tests.programs import wait_until
from tests.worked_archive import work_in_archive

# Made by the first release from tests/worked_archive.py. Never replace it: add a newer one.
FIRST_RELEASE = Path(__file__).with_name("first-release.zip")

# The same, with what the second release got wrong: private rows taken for public, a draft's and a
# withdrawn unit's wording, a reviewer's note in a flag, an undone approval and a closed account.
SECOND_RELEASE = Path(__file__).with_name("second-release.zip")
# One process then restores each backup once.
pytestmark = pytest.mark.xdist_group("backups")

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


@pytest.mark.parametrize(
    "target", [pytest.param("sqlite", marks=pytest.mark.one_database), "postgresql"]
)
def test_everything_comes_back_on_either_database(backup, install, request, target):
    variables = {}
    if target == "postgresql":
        variables["DATABASE_URL"] = request.getfixturevalue("postgresql").new_database("restored")
    installation = install(**variables)
    before = tables_in(backup)
    assert all(before[label] for label in HUMAN_WORK)

    installation.run("restore", backup)

    # Not the command, which would first add what a new start adds.
    again = (
        "from catalog_review.operations.backups.writing import *; write_backup(Path('again.zip'))"
    )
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
    installation = install("restore", FIRST_RELEASE)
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
    installation = install("restore", FIRST_RELEASE, **variables)

    script = (
        "from catalog_review.catalog.search import *;"
        "print([hit.title for hit in search(None, Query.parse('robin')).hits])"
    )
    assert "Robin Lane" in installation.run("shell", "--no-imports", "-c", script).stdout
    if target == "postgresql":
        assert installation.ask("SELECT count(*) FROM pg_stats WHERE tablename = 'analysis_flag'")


@pytest.mark.parametrize("target", ["sqlite", "postgresql"])
def test_the_second_release_s_data_opens_whole_and_is_made_safe(install, request, target):
    variables = {}
    if target == "postgresql":
        variables["DATABASE_URL"] = request.getfixturevalue("postgresql").new_database("second")
    installation = install("restore", SECOND_RELEASE, **variables)
    names = (
        "SELECT DISTINCT priority, rank / 100000 FROM analysis_flag WHERE kind = 'husbands-name'"
    )
    assert installation.rows(names) == [("high", 1)]
    installation.serve()
    wait_until(installation.idle, what="the jobs of the upgrade")
    seen = {}
    for name in ("volunteer", "archivist"):
        session = Session(installation.url)
        session.get("/account/login/")
        session.post("/account/login/", {"username": name, "password": PASSWORD})
        pages = [f"/units/{pk}/" for (pk,) in installation.rows("SELECT id FROM catalog_unit")]
        for (pk,) in installation.rows("SELECT id FROM catalog_field"):
            pages += [f"/review/descriptions/{pk}/", f"/review/descriptions/{pk}/history/"]
        pages += ["/review/proposals/", "/search/?q=file", "/exchange/flags/?status=all"]
        seen[name] = " ".join(session.http.get(installation.url + page).text for page in pages)
    for word in ("Draftwood", "Gonebury", "Notyetson", "Closedale", "Officeham", "Whynote"):
        assert word in seen["archivist"] and word not in seen["volunteer"], word
    for words in (
        "Names one patient",
        "Fictional rent roll",
        "Folder 3",
        "Waiting for an archivist",
    ):
        assert words in seen["volunteer"]
    assert installation.ask("SELECT times_closed FROM accounts_user WHERE username = 'leaver'") == 1
    assert installation.ask("SELECT count(*) FROM analysis_analysis WHERE outcome = 'failed'") == 0

    installation.run("backup", "--out", "now.zip")
    then, now = tables_in(SECOND_RELEASE), tables_in(installation.folder / "now.zip")
    for label in HUMAN_WORK:
        assert {row[0] for row in then[label]} <= {row[0] for row in now[label]}, label
    assert then["catalog.revision"] == now["catalog.revision"]

    refusal = installation.run("restore", FIRST_RELEASE, "--overwrite", check=False).stderr
    assert "stop the server" in refusal
    assert installation.ask("SELECT count(*) FROM catalog_source") == 3


def test_an_empty_data_folder_does_not_replace_a_backup(install):
    mistyped = install()
    good = shutil.copy(FIRST_RELEASE, mistyped.folder / "good.zip")
    assert "holds no accounts" in mistyped.run("backup", "--out", good, check=False).stderr
    assert good.read_bytes() == FIRST_RELEASE.read_bytes()
    assert "holds no accounts" in mistyped.run("backup", "--out", "empty.zip").stderr
    install().run("restore", mistyped.folder / "empty.zip")


def test_a_full_disk_gets_a_plain_message_and_leaves_no_partial_file(install):
    installation = install("restore", FIRST_RELEASE)
    installation.run("export_flags", "--out", "out/flags.csv")
    flags = (installation.folder / "out/flags.csv").read_bytes()
    # Once it has started, the command may make no file grow past a few bytes.
    script = (
        "import resource, sys; from catalog_review import cli;"
        "run = cli.execute_from_command_line;"
        "limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200));"
        "cli.execute_from_command_line = lambda arguments: (limit(), run(arguments)); cli.main()"
    )
    # Without -B, the limit would leave cut-off bytecode for later tests to import.
    installation.program = [sys.executable, "-B", "-c", script]
    for command in (["export_flags", "--out", "out/flags.csv"], ["export_catalog", "--out", "out"]):
        failed = installation.run(*command, check=False)
        assert failed.returncode == 1 and "disk is full" in failed.stderr
        assert "Traceback" not in failed.stderr
    assert {path.name: path.read_bytes() for path in (installation.folder / "out").iterdir()} == {
        "flags.csv": flags
    }


def test_a_database_that_cannot_be_opened_in_place_is_still_backed_up(install):
    installation = install("restore", FIRST_RELEASE)
    # SQLite cannot make this file on a full or read-only disk either.
    (installation.data / "catalog.sqlite3-shm").symlink_to(installation.folder / "nowhere" / "shm")
    refusal = installation.run("export_flags", "--out", "flags.csv", check=False).stderr
    assert "may be full or read-only" in refusal
    installation.run("backup", "--out", "saved.zip")
    saved = tables_in(installation.folder / "saved.zip")
    assert saved["catalog.revision"] == tables_in(FIRST_RELEASE)["catalog.revision"]


def test_an_upgrade_takes_a_backup_first(install):
    installation = install("restore", FIRST_RELEASE)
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
    new, used = install("migrate"), install("migrate")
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
