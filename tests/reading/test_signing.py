"""Signing off, and what it does to exports."""

import io
import zipfile

import pytest
from django.core.management import call_command
from django.urls import reverse
from lxml import html

from catalog_review.catalog.models import Field, Fonds, Restriction, Source
from catalog_review.catalog.privacy import restrict
from catalog_review.core.errors import Refused
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.reading.models import SignOff
from catalog_review.flagging.reading.outstanding import changes_since
from catalog_review.flagging.reading.signing import in_force, reopen, sign_off, version_of
from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.ledger import Act
from catalog_review.operations.removal.removing import remove_source
from catalog_review.transfer.exchange.exporting import atom
from catalog_review.transfer.exchange.exporting.changes import unsent_fields
from catalog_review.transfer.exchange.models import ExportPolicy
from tests.exchange.atom_site import AtomSite
from tests.exchange.helpers import C, changed, ead, exported, load, rewrite
from tests.factories import field_with, run_jobs

NOTE = "Women's names were added. Earlier wording of any title is available on request."
FILE = ead(C("Diary of a spinster", scope="Kept in Fife."), "Letter from Mrs John Ashby")


@pytest.fixture
def fonds(db):
    load(FILE)
    return Fonds.objects.get()


@pytest.fixture
def export(tmp_path):
    return lambda name="oake.xml": exported(tmp_path)[name].decode()


def open_form(client, fonds):
    page = html.fromstring(client.get(reverse("reading:sign_off", args=[fonds.pk])).text)
    return page, dict(page.xpath("//form[.//textarea]")[0].form_values())


def submit(client, fonds, sent):
    return client.post(reverse("reading:sign_off", args=[fonds.pk]), sent, follow=True)


def test_the_note_stands_for_the_revisions_that_it_covers(fonds, archivist, export):
    rewrite("Diary of a spinster", "Diary of Ann Oake", archivist)
    first = sign_off(fonds, NOTE, author=archivist)
    assert f"<p>{NOTE}</p>" in export() and export().count(f"language: {NOTE}</p>") == 1
    assert "Title revised" not in export() and "Information added" not in export()

    rewrite("Diary of Ann Oake", "A slip", archivist)
    rewrite("A slip", "Diary of Ann Oake", archivist)
    assert "Title revised" not in export() and not changes_since(first, fonds)

    rewrite("Kept in Fife.", "Kept in Leith.", archivist)
    assert f"language: Scope and Contents revised. {NOTE}</p>" in export()

    sign_off(fonds, "Names were added.", author=archivist, based_on=version_of(in_force(fonds)))
    assert export().count("Names were added.") == 2
    assert NOTE not in export() and "Contents revised" not in export()
    assert in_force(fonds).field == first.field


def test_reopening_leaves_the_file_as_it_was(fonds, archivist, export):
    for _ in range(2):
        signed = sign_off(fonds, NOTE, author=archivist)
        assert export().count(NOTE) == 1
        assert not reopen(fonds, author=archivist, based_on=version_of(signed))
        assert export() == FILE
    with pytest.raises(Refused, match="open already"):
        reopen(fonds, author=archivist, based_on=version_of(signed))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("oake.xml", FILE),
        ("list.csv", "Box,Title,Notes\n1,Diary of a spinster,\n2,Maps,Torn\n"),
        ("tree.csv", "Level,Reference,Title\nFonds,A,Oake papers\nFile,A/1,Diary of a spinster\n"),
    ],
    ids=["ead", "list", "tree"],
)
def test_a_signed_file_comes_back_with_nothing_left_to_send(db, archivist, export, name, content):
    load(content, name)
    fonds, note = Fonds.objects.get(), f"{NOTE}\n\nAsk at <the> desk & see."
    rewrite("Diary of a spinster", "Diary of Ann Oake", archivist)
    sign_off(fonds, note, author=archivist)
    sent = export(name)
    assert f"language: {NOTE} Ask at" in sent

    report = load(sent, name)

    assert not {"created", "withdrawn", "conflicts"} & set(changed(report))
    assert not unsent_fields().exists() and export(name) == sent
    assert reopen(fonds, author=archivist, based_on=version_of(in_force(fonds))) == bool(fonds.unit)
    sign_off(fonds, note, author=archivist)
    assert export(name) == sent


def test_atom_gets_the_note(db, archivist, shared):
    text = (shared / "cases/atom/export.csv").read_text(encoding="utf-8")
    site = AtomSite(text)
    load(text, "export.csv")
    field = Field.objects.filter(element="title", unit__parent__isnull=False).earliest("pk")
    rewrite(field, "A new title", archivist)
    sign_off(field.unit.fonds, "Names were added.", author=archivist)

    update = atom.update_for(Source.objects.get())
    site.run(update.commands[0], update.csv())

    whole, part = (row["archivistNote"] for row in update.rows)
    assert whole == "Revision note: Names were added." and not update.by_hand
    assert part.endswith("its language: Names were added.") and not update.without_note
    assert str(site.records).count("Names were added.") == 2


def test_a_restriction_takes_out_the_quotation_and_leaves_the_note(fonds, manager, export):
    ExportPolicy.objects.create(keep_earlier_wording=True)
    former = field_with("Diary of a spinster").current
    rewrite(former.text, "Diary of Ann Oake", manager)
    sign_off(fonds, NOTE, author=manager, describe_whole=False)
    assert f"{NOTE} Earlier wording of Title: “Diary of a spinster”" in export()
    load(export())

    restrict(former, manager=manager)

    assert f"{NOTE}</p>" in export() and "spinster" not in export()


def test_exports_follow_a_correction_to_the_note(fonds, manager, export):
    rewrite("Diary of a spinster", "Diary of Ann Oake", manager)
    sign_off(fonds, "Reviewed with Hugh Sealed.", author=manager)

    rewrite("Reviewed with Hugh Sealed.", "Reviewed with the donor.", manager)

    assert "Sealed" not in export() and export().count("Reviewed with the donor.") == 2


def test_the_page_says_what_is_undecided_and_what_came_later(fonds, client_as, archivist):
    client = client_as(archivist)
    page, unchecked = open_form(client, fonds)
    assert "4 descriptions still to be checked" in page.text_content()
    run_jobs()
    assert "More flags are undecided" in submit(client, fonds, unchecked).text
    queued = Flag.objects.filter(priority__in=["high", "medium"])
    count = queued.count()
    decide([queued.filter(matched="Mrs John Ashby")[0].pk], "research", Act(archivist))

    page, sent = open_form(client, fonds)
    assert "1 flag waiting for research" in page.text_content()
    assert sent["note"].endswith("still under review.") and count > 1
    for _ in range(2):
        assert f"with {count} flags undecided" in submit(client, fonds, sent).text
    assert SignOff.objects.get().undecided == count

    load(FILE)
    assert "Since then" not in client.get(fonds.unit.get_absolute_url()).text
    rewrite("Kept in Fife.", "Kept in Leith.", archivist)
    load(FILE.replace("</dsc>", f"{C('Will of Mrs Tom Orde').xml()}</dsc>"))
    run_jobs()
    said = " ".join(client.get(fonds.unit.get_absolute_url()).text.split())
    assert "1 description changed here; 1 description added or changed by an import." in said
    assert "More flags are undecided now" in said and in_force(fonds)


def test_a_colleagues_sign_off_is_not_replaced_unseen(fonds, client_as, archivist, manager):
    client = client_as(archivist)
    _, sent = open_form(client, fonds)
    sign_off(fonds, NOTE, author=manager)

    reply = submit(client, fonds, sent | {"note": "Typed by me."})
    stale = client.post(reverse("reading:reopen", args=[fonds.pk]), {"based_on": "0:"})

    assert reply.status_code == stale.status_code == 400
    assert "Typed by me." in reply.text and "names were added" in reply.text
    assert in_force(fonds).author == manager


def test_a_file_that_is_signed_off_is_not_removed_for_good(fonds, manager):
    sign_off(fonds, NOTE, author=manager, describe_whole=False)
    with pytest.raises(Refused, match="a sign-off"):
        remove_source(fonds.source, manager)


def test_only_files_that_differ_are_downloaded(fonds, client_as, manager, tmp_path, capsys):
    client, address = client_as(manager), reverse("exchange:download_all") + "?changed"
    load(ead("Maps", title="Reid papers", code="MS 7", eadid="ms7"))
    # A restriction makes a file worth trying, but this one changes nothing in it.
    passing = rewrite("Kept in Fife.", "Kept by Hugh.", manager)
    rewrite("Kept by Hugh.", "Kept in Fife.", manager)
    Restriction.objects.create(revision=passing, manager=manager)
    assert "No file differs" in client.get(address, follow=True).text
    assert "Download the revised" not in client.get(fonds.unit.get_absolute_url()).text

    rewrite("Maps", "Plans", manager)
    for restrictions in (1, 0):
        assert Restriction.objects.count() == restrictions
        archive = zipfile.ZipFile(io.BytesIO(client.get(address).getvalue()))
        assert [name for name in archive.namelist() if ".xml" in name] == ["oake (2).xml"]
        Restriction.objects.all().delete()

    call_command("export_catalog", "--changed", out=tmp_path / "out")
    (written,) = (tmp_path / "out").iterdir()
    assert written.name == "oake (2).xml" and "Plans" in written.read_text()
    reid = Field.objects.get(current__text="Reid papers").unit
    assert "(1 change)" in client.get(reid.get_absolute_url()).text
