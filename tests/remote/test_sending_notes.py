"""Fictional notes on their whole way: export, import, review, and back."""

import copy
import json

import pytest

from catalog_review.catalog.models import Field, Restriction
from catalog_review.catalog.revisions import withdraw_fields
from catalog_review.core.jobs.queue import cancel
from catalog_review.flagging.reading.signing import reopen, sign_off, version_of
from catalog_review.transfer.exchange.models import ExportPolicy
from catalog_review.transfer.remote.models import Transfer
from tests.exchange.helpers import changed, load, rewrite
from tests.factories import add_field, unit_titled

from .aspace_server import DIARY, LETTER, RESOURCE, note
from .helpers import lose_replies_to_saves, notes, outcomes, to_send, version
from .test_wording import NOTES

DIGITAL_OBJECT = "/repositories/2/digital_objects/1"


@pytest.fixture
def quoting(db):
    ExportPolicy.objects.create(keep_earlier_wording=True)


@pytest.fixture
def add(fonds, archivist):
    def to_diary(element, text):
        unit = unit_titled("Diary of a spinster")
        return add_field(unit, element, text, author=archivist, reason="Care")

    return to_diary


@pytest.mark.parametrize("ead3", [False, True])
def test_every_kind_of_note_takes_its_revision_and_comes_back_unchanged(
    aspace, archivist, preview, send, ead3
):
    stored = [
        copy.deepcopy(one) | {"persistent_id": f"n{n}"} for n, one in enumerate(NOTES.values())
    ]
    aspace.records[DIARY]["notes"] = stored
    wanted = json.dumps(stored).replace("wife", "weaver")
    load(aspace.export(ead3=ead3, include_unpublished=True))
    for field in Field.objects.filter(current__text__contains="wife", unit__parent__isnull=False):
        rewrite(field, field.current.text.replace("wife", "weaver"), archivist)

    assert send(preview()) == ["sent"] * len(NOTES)
    assert json.dumps(aspace.records[DIARY]["notes"][:-1]) == wanted
    report = load(aspace.export(ead3=ead3, include_unpublished=True))
    assert (report["conflicts"], to_send()) == (0, 0)


def test_a_digital_objects_title_is_done_by_hand_and_then_recognised(aspace, change, preview):
    aspace.records[DIGITAL_OBJECT] = {"title": "Portrait of a girl"}
    aspace.records[DIARY]["instances"] = [{"digital_object": {"ref": DIGITAL_OBJECT}}]
    load(aspace.export())
    change("a girl", "Ann Reid")
    entry = preview().entries.get()
    assert (entry.outcome, "digital object" in entry.explanation) == ("by_hand", True)
    aspace.records[DIGITAL_OBJECT]["title"] = "Portrait of Ann Reid"
    assert (outcomes(preview()), to_send()) == (["present"], 0)


@pytest.mark.parametrize("part", ["note", "subnote"])
@pytest.mark.parametrize("before_preview", [True, False])
def test_wording_that_staff_have_unpublished_is_not_quoted(
    aspace, fonds, quoting, change, preview, send, part, before_preview
):
    change("Mrs John", "Ann")
    change("Gossip", "Letters")
    transfer = None if before_preview else preview()
    [scope] = aspace.records[LETTER]["notes"]
    (scope if part == "note" else scope["subnotes"][0])["publish"] = False

    assert send(transfer or preview()) == ["sent", "sent"]
    assert "Letters &amp; news" in aspace.export(include_unpublished=True)
    assert "Mrs John" in aspace.export()
    assert "Gossip" not in str(aspace.records) and "Letters" not in aspace.export()


def test_a_paragraph_that_the_export_did_not_mark_is_not_quoted(
    aspace, quoting, change, preview, send
):
    load(aspace.export(include_unpublished=True))
    change("His wife", "Ann Reid")
    assert send(preview()) == ["sent"]
    assert "Ann Reid" in aspace.export() and "Staff only" not in aspace.export()


def test_a_quotation_is_taken_back_when_its_version_is_restricted(
    aspace, fonds, quoting, change, preview, send, manager, archivist, client_as
):
    change("Gossip", "Letters")
    first = preview()
    send(first)
    assert ("Gossip" in aspace.export(), to_send()) == (True, 0)
    Restriction.objects.create(revision=version("Gossip & news"), manager=manager)
    assert to_send() == 1

    assert send(second := preview()) == ["sent"]
    assert ("Gossip" in str(aspace.records), to_send()) == (False, 0)
    assert notes(aspace.records[LETTER])[-1][1].endswith("Scope and Contents revised.")
    for transfer in (first, second):
        assert "Gossip" not in client_as(archivist).get(transfer.get_absolute_url()).text
        assert "Gossip" in client_as(manager).get(transfer.get_absolute_url()).text


@pytest.mark.parametrize("element", ["context_note", "content_warning"])
def test_an_undone_note_is_taken_back_with_the_note_that_announced_it(
    aspace, add, preview, send, element
):
    field = add(element, "Disputed")
    send(preview())
    assert "Disputed" in aspace.export()
    withdraw_fields([field])
    assert to_send() == 1
    assert send(preview()) == ["sent"]
    assert (aspace.records[DIARY]["notes"], to_send()) == ([], 0)


def test_the_rest_of_a_processing_note_stays(aspace, add, change, preview, send):
    field = add("context_note", "Disputed")
    change("spinster", "weaver")
    send(preview())
    withdraw_fields([field])
    send(preview())
    [(type, text)] = notes(aspace.records[DIARY])
    assert (type, text.partition(": ")[2]) == ("processinfo", "Title revised.")


def test_a_note_undone_before_it_is_sent_is_never_sent(aspace, add, preview, send):
    field = add("context_note", "Disputed")
    transfer = preview()
    withdraw_fields([field])
    assert (to_send(), send(transfer), aspace.saved) == (0, ["outdated"], [])


def test_an_undo_follows_a_save_whose_reply_was_lost(aspace, add, change, preview, send):
    field = add("context_note", "Disputed")
    change("spinster", "weaver")
    transfer = preview()
    lose_replies_to_saves(aspace)
    send(transfer)
    cancel(Transfer.objects.get().job)
    aspace.intercept = None
    withdraw_fields([field])
    change("weaver", "spinster")

    assert (to_send(), send(preview())) == (2, ["sent", "sent"])
    assert aspace.records[DIARY]["title"] == "Diary of a spinster"
    assert "Disputed" not in aspace.export()


def test_a_note_that_staff_changed_or_wrote_is_never_removed(aspace, add, preview, send):
    aspace.records[DIARY]["notes"].append(note("odd", "Illness"))
    fields = [add("content_warning", "Illness"), add("context_note", "Disputed")]
    assert send(preview()) == ["present", "sent"]
    aspace.records[DIARY]["notes"][1]["subnotes"][0]["content"] = "Disputed by her niece"
    withdraw_fields(fields)
    assert (outcomes(preview()), to_send()) == (["by_hand", "by_hand"], 2)
    aspace.records[DIARY]["notes"] = []
    assert (outcomes(preview()), to_send()) == (["present", "present"], 0)


def test_undoing_one_of_two_identical_notes_leaves_the_other(aspace, add, preview, send):
    first, _ = add("context_note", "Disputed"), add("context_note", "Disputed")
    send(preview())
    withdraw_fields([first])
    send(preview())
    assert aspace.export().count("Disputed") == 1 and "Context Note added" in aspace.export()


def test_a_note_that_an_import_removed_is_left_alone_there(aspace, fonds, change, preview, send):
    change("Gossip", "Letters")
    send(preview())
    aspace.records[LETTER]["notes"][0]["subnotes"][0]["content"] = "Letters and news"
    load(aspace.export(), "reid.xml")
    withdraw_fields(Field.objects.filter(element="scope"))
    assert to_send() == 0


def test_plain_copies_follow_a_title_and_other_places_are_listed(
    aspace, archivist, change, preview, send, client_as
):
    resource = aspace.records[RESOURCE]
    resource.update(
        title="Mrs John Reid papers",
        finding_aid_title="Guide to the Mrs John Reid Papers <num>MS.12</num>",
        finding_aid_filing_title="Reid (Mrs John) papers",
        finding_aid_note="Converted from the list of the Mrs. John Reid papers.",
        resource_type="papers",
    )
    resource["notes"] += [
        note("prefercite", "[Item], <emph>Mrs John Reid papers</emph>, R &amp; D Library."),
        note("custodhist", "The Mrs John Reid papers came by hand."),
    ]
    load(aspace.export())
    rewrite("Mrs John Reid papers", "Ann Reid papers", archivist)

    transfer = preview()
    pages = [client_as(archivist).get(transfer.get_absolute_url()).text]
    assert send(transfer) == ["sent"]
    pages.append(client_as(archivist).get(transfer.get_absolute_url()).text)

    resource = aspace.records[RESOURCE]
    assert resource["finding_aid_title"] == "Guide to the Ann Reid Papers <num>MS.12</num>"
    assert notes(resource)[1:3] == [
        ("prefercite", "[Item], <emph>Ann Reid papers</emph>, R &amp; D Library."),
        ("custodhist", "The Mrs John Reid papers came by hand."),
    ]
    for page in pages:
        assert "Guide to the Ann Reid Papers" in page
        assert "<strong>Filing title; Finding aid note; Archival History</strong>" in page
    assert changed(load(aspace.export())).get("conflicts") is None


@pytest.mark.parametrize(
    ("old", "new", "copy_before", "copy_after", "is_listed"),
    [
        ("Reid papers", "Ann Reid papers", "Reid papers", "Ann Reid papers", False),
        ("Reid papers", "Ann Reid papers", "The Ann Reid papers", "The Ann Reid papers", False),
        ("Mrs Reid papers", "Reid papers", "The Mrs Reid papers", "The Reid papers", False),
        ("Reid papers", "Gow papers", "McReid papers", "McReid papers", False),
        ("Wife's diary", "Ann's diary", "A Wife’s Diary", "A Ann’s Diary", False),
        ("Papers", "Reid papers", "Papers", "Reid papers", False),
        ("Papers", "Ann's letters", "Papers of the mill", "Papers of the mill", True),
        ("Reid papers", "Ann Reid papers", "REID PAPERS", "REID PAPERS", True),
    ],
)
def test_what_counts_as_a_copy(
    aspace, archivist, preview, send, old, new, copy_before, copy_after, is_listed
):
    aspace.records[RESOURCE].update(title=old, finding_aid_filing_title=copy_before)
    load(aspace.export())
    rewrite(old, new, archivist)
    send(transfer := preview())
    assert aspace.records[RESOURCE]["finding_aid_filing_title"] == copy_after
    assert ("Filing title" in transfer.entries.get().leftovers) == is_listed


def test_copies_follow_a_title_that_was_changed_by_hand_and_an_undo(
    aspace, fonds, change, preview, send
):
    aspace.records[RESOURCE].update(title="Ann Reid papers", finding_aid_title="The Reid papers")
    for old, new in [("Reid papers", "Ann Reid papers"), ("Ann Reid papers", "Reid papers")]:
        change(old, new)
        assert send(preview()) == ["sent"]
        assert aspace.records[RESOURCE]["finding_aid_title"] == f"The {new}"


def test_a_sign_off_sends_its_note_and_reopening_takes_it_back(
    aspace, fonds, change, archivist, preview, send
):
    before = notes(aspace.records[RESOURCE])
    change("Diary of a spinster", "Diary of Ann Reid")
    signed = sign_off(fonds, "Names were added.", author=archivist)

    assert send(preview()) == ["sent", "sent"]
    assert notes(aspace.records[RESOURCE]) == [*before, ("processinfo", "Names were added.")]
    assert notes(aspace.records[DIARY])[-1][1].endswith("its language: Names were added.")

    reopen(fonds, author=archivist, based_on=version_of(signed))
    assert send(preview()) == ["sent"]
    assert notes(aspace.records[RESOURCE]) == before and to_send() == 0
