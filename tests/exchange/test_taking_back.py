"""Asking before a large change, listing it, undoing it, and removing a file for good."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, transaction
from django.urls import reverse

from catalog_review.catalog.models import Fonds, Revision, Source, Unit
from catalog_review.core.accounts.models import Role
from catalog_review.core.files.models import StoredFile
from catalog_review.evidence.audits.starting import start_audit
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.learning.rounds import start_teaching
from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.teamwork import add_comment, assign
from catalog_review.transfer.exchange.exporting.changes import unsent_fields
from catalog_review.transfer.exchange.models import Conflict, Import
from tests.exchange.helpers import C, changed, ead, exported, load, rewrite, tree
from tests.factories import add_field, field_with, make_user, run_jobs

pytestmark = pytest.mark.django_db

TITLES = [
    f"{kind} of Mrs John Oake" for kind in "Letters Deeds Maps Wills Plans Bills Songs".split()
]
OTHER = ead("Scores", "Fixtures", title="Fictional golf club", code="GC 9", eadid="gc9")


@pytest.fixture
def client(client_as, archivist):
    return client_as(archivist)


def upload(client, content, name="oake.xml", replaces=None):
    address = reverse("exchange:upload") + (f"?replaces={replaces.pk}" if replaces else "")
    page = client.post(address, {"files": SimpleUploadedFile(name, content.encode())})
    run_jobs()
    return client.get(page["Location"]).text


def answer(client, choice):
    item = Import.objects.filter(forecast__isnull=False).latest("pk")
    client.post(reverse("exchange:question", args=[item.pk]), {"answer": choice})
    run_jobs()


def undo(client, item=None):
    item = item or Import.objects.latest("pk")
    response = client.post(reverse("exchange:undo", args=[item.pk]))
    run_jobs()
    return response


@pytest.mark.parametrize(
    ("choice", "titles"),
    [
        ("version", ["Fictional golf club"]),
        ("separate", ["Oake papers", "Fictional golf club"]),
        ("discard", ["Oake papers"]),
    ],
)
def test_an_unrelated_new_version_asks_first(client, choice, titles):
    load(ead("Deeds"))
    assert "needs your answer" in upload(client, OTHER, "golf.xml", Source.objects.get())
    assert tree() == [("Oake papers", ["Deeds"])]
    page = client.get(reverse("exchange:question", args=[Import.objects.latest("pk").pk])).text
    assert "does not look like a version" in page and "Deeds" in page and "Scores" in page
    answer(client, choice)
    assert [title for title, _ in tree()] == titles


def test_a_small_change_is_not_asked_about_and_a_large_one_is(client):
    load(ead(*TITLES))
    assert "Import finished" in upload(client, ead(*TITLES[1:]))
    assert "withdraw 5 and change 0 of its 7 units" in upload(client, ead(TITLES[1]))
    assert Unit.objects.filter(withdrawn=True).count() == 1


def test_an_answer_does_not_hold_after_a_colleague_s_import(client):
    load(ead(*TITLES))
    upload(client, ead(TITLES[0]))
    load(ead(*TITLES, "Accounts"))
    answer(client, "version")
    assert "withdraw 7 " in Import.objects.get(state="asking").messages[0]


def test_the_command_goes_ahead_only_when_told(tmp_path):
    load(ead(*TITLES))
    (tmp_path / "oake.xml").write_text(ead(TITLES[0]))
    with pytest.raises(CommandError, match="would withdraw 6 .* add --yes"):
        call_command("import_catalog", tmp_path / "oake.xml")
    assert not Unit.objects.filter(withdrawn=True).exists()
    assert not Import.objects.filter(state="asking").exists()
    call_command("import_catalog", tmp_path / "oake.xml", "--yes")
    assert tree() == [("Oake papers", TITLES[:1])]


def test_the_changes_are_listed(client):
    load(ead(C("Deeds", id="a"), C("Maps", id="b"), C("Wills", id="c")))
    load(ead(C("Deeds", id="a"), C("Old maps", id="b"), C("Songs", id="d")))
    address = reverse("exchange:import", args=[Import.objects.latest("pk").pk])
    for kind, title in {"withdrawn": "Wills", "changed": "Old maps", "added": "Songs"}.items():
        page = client.get(address, {"kind": kind}).context["page"]
        assert [change.unit.title for change in page] == [title]


def test_undo_brings_back_the_file_the_tree_and_the_work(client, archivist, tmp_path):
    load(ead(C("Series", ["Letters", "Letters", *TITLES[:2]]), scope="Papers of Mrs John Oake"))
    run_jobs()
    rewrite(Unit.objects.filter(title="Letters").last().fields.get(), "Letters of Ann", archivist)
    rewrite("Papers of Mrs John Oake", "Papers of Ann Oake", archivist)
    decide([Flag.objects.get(revision__text=TITLES[0]).pk], "postponed", Act(archivist))
    before = tree(), exported(tmp_path / "before"), set(Unit.objects.values_list("pk"))
    load(OTHER, "golf.xml", replaces=Source.objects.get(), ask=False)
    wrong = Import.objects.latest("pk")
    assert Conflict.objects.exists()

    assert undo(client).status_code == 302
    live = set(Unit.objects.filter(withdrawn=False).values_list("pk"))
    assert (tree(), exported(tmp_path / "after"), live) == before
    assert not Conflict.objects.exists() and Fonds.objects.get().title == "Oake papers"
    assert Flag.objects.get(status="postponed").current
    assert "no longer that" in undo(client, wrong).text

    undo(client)
    assert tree()[0][0] == "Fictional golf club"


def test_undo_makes_what_the_file_had_taken_up_a_change_to_send_again(client, archivist, tmp_path):
    load(ead(TITLES[0]))
    unit = rewrite(TITLES[0], "Letters of Ann Oake", archivist).field.unit
    add_field(unit, "context_note", "Her own words.", author=archivist, reason="Context")
    load(exported(tmp_path)["oake.xml"])
    assert unsent_fields().count() == 0
    undo(client)
    assert unsent_fields().count() == 2 and not Conflict.objects.exists()


def test_a_revision_of_the_wrong_file_s_words_is_a_conflict_after_undo(client, archivist):
    load(ead("Deeds"))
    load(OTHER, replaces=Source.objects.get(), ask=False)
    rewrite("Fictional golf club", "Fictional golfers", archivist)
    undo(client)
    assert Conflict.objects.get().theirs == "Oake papers"


def test_revisions_stay_on_their_folders(shared, archivist):
    first, second = ((shared / f"cases/reimport/folders-v{n}.csv").read_bytes() for n in (1, 2))
    load(first, "folders.csv")
    for folder in (2, 3):
        unit = Unit.objects.get(container=f"Box 1, Folder {folder}")
        rewrite(unit.fields.get(), f"Revised in folder {folder}", archivist)
    assert changed(load(second, "folders.csv")) == {"created": 1}
    titles = Unit.objects.filter(container__startswith="Box 1").order_by("container")
    assert [unit.title for unit in titles][1:] == ["Revised in folder 2", "Revised in folder 3"]


def folders(*rows):
    did = '<did><container type="folder">{}</container><unittitle>{}</unittitle></did>'
    components = "".join(f"<c>{did.format(*row)}</c>" for row in rows)
    return ead().replace("<dsc>", f"<dsc>{components}")


@pytest.mark.parametrize(
    ("rows", "lands_in"),
    [
        ([(1, "Letters"), (2, "Letters"), (3, "Letters"), (4, "Maps"), (5, "Wills")], "Folder 2"),
        ([(3, "Letters"), (4, "Maps"), (5, "Wills"), (6, "Letters")], None),
        # Everything was renumbered, so the numbers say nothing.
        ([(3, "Letters"), (4, "Letters"), (5, "Maps"), (6, "Wills")], "Folder 3"),
    ],
)
def test_components_with_one_title_are_told_apart_by_their_containers(archivist, rows, lands_in):
    load(folders((2, "Letters"), (3, "Letters"), (4, "Maps"), (5, "Wills")))
    rewrite(Unit.objects.get(container="Folder 2").fields.get(), "Letters of Ann", archivist)
    load(folders(*rows))
    revised = Unit.objects.get(title="Letters of Ann")
    assert (None if revised.withdrawn else revised.container) == lands_in


def test_another_collection_s_list_of_the_same_name_replaces_nothing(shared):
    for name in ("golf-club", "guild"):
        report = load((shared / f"cases/reimport/{name}.xlsx").read_bytes(), "box list.xlsx")
    assert changed(report) == {"created": 6} and Fonds.objects.filter(unit_count=6).count() == 2


def test_a_revision_follows_its_column(shared, client, archivist, tmp_path):
    load((shared / "cases/box-lists/quinn.xlsx").read_bytes(), "quinn.xlsx")
    revised = rewrite("Kept by his wife", "Kept by Ida Quinn", archivist).field
    page = client.post(reverse("exchange:remap", args=[Source.objects.get().pk]), follow=True)
    roles = {"column_0": "reference", "column_1": "title", "column_2": "note", "column_3": "dates"}
    client.post(page.request["PATH_INFO"], {"import": "", **roles})
    run_jobs()
    assert field_with("Kept by Ida Quinn") == revised and not Conflict.objects.exists()
    assert field_with("Kept by Ida Quinn").element == "note"
    assert not Flag.objects.filter(current=True).exclude(element="title", origin="model").exists()
    load(exported(tmp_path)["quinn.xlsx"], "quinn.xlsx")
    assert field_with("Kept by Ida Quinn").imported.text == "Kept by Ida Quinn"


DONORS = "legacyId,title,scopeAndContent\n1,Gift of Mrs John Donorname,From Mr Donorname's wife\n"


def rows_with(word):
    found = []
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            found += [table for row in cursor.fetchall() if word in str(row).lower()]
    return set(found)


def test_a_file_that_nobody_has_worked_on_is_removed_for_good(
    transactional_db, client, archivist, settings
):
    load(ead(*TITLES))
    run_jobs()
    dashboard = client.get("/dashboard/").context["scope"].counts
    upload(client, DONORS, "list.csv")
    source = Source.objects.get(name="list.csv")
    upload(client, DONORS + "2,Loan,\n", "list.csv", replaces=source)
    assign(source.fonds.get(), archivist, by=archivist)
    start_teaching(source.fonds.get(), archivist)
    start_audit("wording", {}, {}, user=archivist)
    run_jobs()
    assert len(rows_with("donorname")) > 5

    client.post(reverse("remove_source", args=[source.pk]), {"remove": ""})
    run_jobs()
    assert rows_with("donorname") == set()
    assert Source.objects.count() == StoredFile.objects.count() == 1
    assert client.get("/dashboard/").context["scope"].counts == dashboard
    if connection.vendor == "sqlite":
        stored = b"".join(path.read_bytes() for path in settings.DATA_DIR.glob("test.sqlite3*"))
        assert b"oake" in stored.lower() and b"donorname" not in stored.lower()
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
        Revision.objects.all()._raw_delete("default")


@pytest.mark.parametrize(
    "work",
    [
        lambda user: rewrite(TITLES[0], "Letters of Ann Oake", user),
        lambda user: decide([Flag.objects.first().pk], "dismissed", Act(user)),
        lambda user: add_comment(field_with(TITLES[0]), "Ask", author=user, based_on=0),
    ],
)
def test_a_file_with_anyone_s_work_is_not_removed(client_as, manager, work):
    load(ead(TITLES[0]))
    run_jobs()
    work(manager)
    address = reverse("remove_source", args=[Source.objects.get().pk])
    assert "cannot be removed" in client_as(manager).get(address).text
    assert client_as(manager).post(address, {"remove": ""}).status_code == 400
    run_jobs()
    assert Unit.objects.filter(withdrawn=False).count() == 2


def test_an_archivist_removes_only_their_own_upload(client, client_as):
    upload(client, ead("Deeds"))
    address = reverse("remove_source", args=[Source.objects.get().pk])
    colleague = client_as(make_user(Role.ARCHIVIST, "colleague"))
    assert colleague.post(address, {"remove": ""}).status_code == 403


def test_export_replaces_its_own_files_and_no_others(archivist, tmp_path):
    load(ead(TITLES[0]))
    load(OTHER, "golf.xml")
    call_command("export_catalog", out=tmp_path)
    rewrite(TITLES[0], "Letters of Ann Oake", archivist)
    (tmp_path / "golf.xml").write_text("A newer working copy")
    with pytest.raises(CommandError, match="golf.xml .* left alone"):
        call_command("export_catalog", out=tmp_path)
    assert (tmp_path / "golf.xml").read_text() == "A newer working copy"
    assert "Ann Oake" in (tmp_path / "oake.xml").read_text()
    call_command("export_catalog", "--overwrite", out=tmp_path)
    assert (tmp_path / "golf.xml").read_text() == OTHER
    assert sorted(path.name for path in tmp_path.iterdir()) == ["golf.xml", "oake.xml"]


@pytest.mark.parametrize("name", ["export.csv", "reid.xml"])
def test_our_own_download_does_not_clear_what_atom_never_received(shared, client, archivist, name):
    load((shared / "cases/atom" / name).read_bytes(), name)
    rewrite("A chairman at his desk.", "A chair at a desk.", archivist)
    download = client.get(reverse("exchange:download", args=[Source.objects.get().pk])).getvalue()
    report = load(download, name)
    assert "downloaded from here" in report["files"][0]["messages"][0] and not changed(report)
    assert unsent_fields().count() == 1
    load(download + b"\n", name)
    assert unsent_fields().count() == 0


@pytest.mark.parametrize("inner", ["File", "Item"])
def test_rows_are_told_apart_by_box_and_file_in_either_order(archivist, inner):
    load(f"Box,{inner},Title\n1,2,Letters\n1,3,Letters\n1,4,Maps\n", "list.csv")
    rewrite(Unit.objects.get(container=f"Box 1, {inner} 2").fields.get(), "Ann's", archivist)
    rows = f"{inner},Box,Title\n1,1,Letters\n2,1,Letters\n3,1,Letters\n4,1,Maps\n"
    assert changed(load(rows, "list.csv", replaces=Source.objects.get())) == {"created": 1}
    assert Unit.objects.get(title="Ann's").container == f"Box 1, {inner} 2"


def test_an_import_says_which_unsent_revisions_it_withdrew(client, archivist):
    load(ead("Deeds", "Maps", "Wills", "Plans"))
    rewrite("Wills", "Wills of Ann", archivist)
    (file,) = load(ead("Deeds", "Maps"))["files"]
    assert "revisions that were never sent: 1." in file["messages"][0]
    page = client.get(reverse("exchange:import", args=[Import.objects.last().pk])).text
    assert page.count("never sent") == 1 and page.index("never sent") < page.index("Plans")


def test_an_unrevised_download_is_the_catalogue_s_own_file(client):
    first = "legacyId,title,publicationStatus\n1,Deeds,Published\n2,Maps,Published\n"
    load(first, "atom.csv")
    client.get(reverse("exchange:download", args=[Source.objects.get().pk])).getvalue()
    assert changed(load(first + "3,Wills,Published\n", "atom.csv")) == {"created": 1}
    assert changed(load(first, "atom.csv")) == {"withdrawn": 1}


def test_a_revision_does_not_move_to_a_like_record_with_another_code(archivist):
    maps = C("Maps", code="9")
    load(ead(C("Letter from Mrs John Gow", code="1"), maps))
    rewrite("Letter from Mrs John Gow", "Letter from Ann Gow", archivist)
    report = load(ead(C("Letter from Mrs John Orde", code="2"), maps))
    assert changed(report) == {"created": 1, "withdrawn": 1}
    assert Unit.objects.get(withdrawn=True).title == "Letter from Ann Gow"
