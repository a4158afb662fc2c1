"""The number of changes to send says what ArchivesSpace lacks, whatever file was imported last."""

import re
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.template import Context, Template
from django.urls import reverse
from lxml import etree

from catalog_review.catalog.models import Restriction, Source
from catalog_review.catalog.revisions import withdraw_fields
from catalog_review.core.errors import Refused
from catalog_review.transfer.exchange.conflicts import resolve
from catalog_review.transfer.exchange.models import Conflict, ExportPolicy
from catalog_review.transfer.remote.archivesspace.transfers import mark_done
from catalog_review.transfer.remote.models import Holding, Instance, Quotation
from tests.exchange.helpers import exported, load
from tests.factories import add_field, unit_titled
from tests.headings import support

from .aspace_server import AGENT, DIARY, LETTER, RESOURCE
from .aspace_shared import person
from .helpers import notes, outcomes, to_send, version

pytestmark = pytest.mark.usefixtures("fonds")


def upload(content):
    return load(content, "reid.xml", replaces=Source.objects.get())


def tag(sources):
    template = "{% load remote %}{% for one in all %}{% archivesspace_changes one %}{% endfor %}"
    return re.sub("<.*?>", "", Template(template).render(Context({"all": sources}))).strip()


def settle_conflicts(user, keep_ours):
    assert Conflict.objects.exists()
    for conflict in Conflict.objects.all():
        ours = conflict.field.current
        resolve(conflict, ours.text if keep_ours else None, user=user, based_on=ours.pk)


@pytest.fixture
def work_done(change, archivist):
    change("spinster", "weaver")
    unit = unit_titled("Diary of a weaver")
    return add_field(unit, "context_note", "Disputed", author=archivist, reason="Care")


@pytest.mark.parametrize("saved_again", [False, True])
def test_our_own_download_clears_nothing(aspace, work_done, preview, send, tmp_path, saved_again):
    ExportPolicy.objects.create(keep_earlier_wording=True)
    download = exported(tmp_path)["reid.xml"]
    if saved_again:
        download = etree.tostring(etree.fromstring(download), pretty_print=True, encoding="utf-16")
    upload(download)
    assert version("Diary of a weaver").field.imported.text == "Diary of a weaver"

    assert (to_send(), send(preview()), to_send()) == (2, ["sent", "sent"], 0)
    [added, (_, processing)] = notes(aspace.records[DIARY])
    assert (aspace.records[DIARY]["title"], added) == ("Diary of a weaver", ("odd", "Disputed"))
    assert processing.endswith("Note added. Earlier wording of Title: “Diary of a spinster”")


@pytest.mark.parametrize("fresh_export_first", [False, True])
def test_an_old_export_sends_nothing_again(
    aspace, archivist, work_done, preview, send, fresh_export_first
):
    old = aspace.export()
    send(preview())
    if fresh_export_first:
        upload(aspace.export())
    upload(old)
    if fresh_export_first:
        settle_conflicts(archivist, keep_ours=True)
    assert (to_send(), outcomes(preview()), to_send()) == (0, ["present", "present"], 0)
    with pytest.raises(Refused, match="no changes"):
        preview()


def test_choosing_an_old_exports_wording_is_a_change_to_send(
    aspace, archivist, change, preview, send
):
    old = aspace.export()
    change("spinster", "weaver")
    send(preview())
    upload(aspace.export())
    upload(old)
    settle_conflicts(archivist, keep_ours=False)
    assert (to_send(), send(preview())) == (1, ["sent"])
    assert aspace.records[DIARY]["title"] == "Diary of a spinster"


def test_a_return_to_the_old_wording_there_is_pointed_out_and_found_by_a_preview(
    aspace, archivist, work_done, preview, send, client_as
):
    send(preview())
    aspace.records[DIARY].update(title="Diary of a spinster", notes=[])
    upload(aspace.export())
    assert "lacks 2 changes" in client_as(archivist).get(reverse("remote:archivesspace")).text
    transfer = preview()
    assert all("gone back" in entry.explanation for entry in transfer.entries.all())
    assert (to_send(), send(transfer), to_send()) == (2, ["sent", "sent"], 0)


@pytest.mark.parametrize(("keep_ours", "count"), [(True, 1), (False, 0)])
def test_new_wording_in_an_export_is_what_archivesspace_has(
    aspace, archivist, change, preview, send, keep_ours, count
):
    change("spinster", "weaver")
    send(preview())
    aspace.records[DIARY]["title"] = "Journal"
    change("weaver", "dyer")
    assert outcomes(preview()) == ["conflict"]
    upload(aspace.export())
    settle_conflicts(archivist, keep_ours)
    assert to_send() == count
    if keep_ours:
        assert (send(preview()), aspace.records[DIARY]["title"]) == (["sent"], "Diary of a dyer")


def test_a_name_is_sent_unless_it_was_changed_by_hand(aspace, change, preview):
    change("Reid, Mrs", "Reid, Ann")
    assert (outcomes(preview()), to_send()) == (["ready"], 1)
    aspace.edit(AGENT, **person("Reid", "Ann"))
    assert (outcomes(preview()), to_send()) == (["present"], 0)


def test_an_added_name_is_by_hand_until_it_is_linked_and_again_once_undone(
    aspace, client_as, archivist, preview
):
    support.settle()
    action = support.act(client_as(archivist), "add", "Reid, Mrs", new="Gow, Ann", type="person")
    assert "Link this description" in preview().entries.get(outcome="by_hand").explanation
    aspace.edit(AGENT, **person("Gow", "Ann."))
    assert (outcomes(preview()), to_send()) == (["present"], 0)
    support.undo(client_as(archivist), action)
    assert "Remove the link" in preview().entries.get(outcome="by_hand").explanation


def test_a_removed_name_is_by_hand_until_it_is_unlinked(aspace, client_as, archivist, preview):
    heading = support.access_points("<persname>Reid, Mrs</persname>")
    support.load(aspace.export(include_uris=True).replace("<dsc", f"{heading}<dsc"), "reid.xml")
    support.act(client_as(archivist), "remove", "Reid, Mrs")
    assert (outcomes(preview()), to_send()) == (["by_hand"], 1)
    aspace.edit(RESOURCE, linked_agents=[])
    assert (outcomes(preview()), to_send()) == (["present"], 0)


def test_a_person_can_say_that_a_change_was_made_by_hand_and_take_that_back(
    aspace, archivist, change, preview, client_as
):
    aspace.edit(RESOURCE, linked_agents=[])
    change("Reid, Mrs", "Reid, Ann")
    entry = preview().entries.get()
    client, url = client_as(archivist), reverse("remote:done", args=[entry.pk])
    for form, count in [({"done": ""}, 0), ({"done": ""}, 0), ({}, 1)]:
        page = client.post(url, form, follow=True).text
        assert (to_send(), "Marked by" in page) == (count, not count)
    change("Reid, Ann", "Reid, Annie")
    with pytest.raises(Refused, match="no longer waiting"):
        mark_done(entry, archivist, is_done=True)


def test_a_doubt_about_a_change_by_hand_can_be_settled(aspace, archivist, change, preview):
    exported = aspace.export()
    aspace.edit(RESOURCE, linked_agents=[])
    change("Reid, Mrs", "Reid, Ann")
    mark_done(preview().entries.get(), archivist, is_done=True)
    upload(exported)
    mark_done(preview().entries.get(), archivist, is_done=True)
    with pytest.raises(Refused, match="no changes"):
        preview()


def test_every_page_shows_the_same_number(aspace, archivist, change, preview, send, client_as):
    def numbers():
        urls = [reverse("remote:archivesspace"), first.get_absolute_url()]
        pages = [client_as(archivist).get(url).text for url in urls] + [tag(Source.objects.all())]
        return [re.search(r"(\w+) changes? to send", page)[1] for page in pages]

    aspace.edit(RESOURCE, linked_agents=[])
    change("Reid, Mrs", "Reid, Ann")
    change("spinster", "weaver")
    first = preview()
    change("Mrs John", "Ann")
    assert numbers() == ["3"] * 3
    send(preview())
    assert numbers() == ["1"] * 3
    page = client_as(archivist).get(first.get_absolute_url()).text
    assert "Out of date (1)" in page and "ready" not in page.lower()
    assert (send(first), aspace.saved.count(DIARY)) == (["by_hand", "outdated"], 1)


def test_the_tag_is_for_finding_aids_once_an_address_is_set(change):
    assert tag([Source.objects.get()]) == "No changes to send to ArchivesSpace"
    load("Title\nFictional minutes\n", "list.csv")
    change("Fictional minutes", "Minutes")
    change("spinster", "weaver")
    assert tag(Source.objects.all()) == "1 change to send to ArchivesSpace"
    Instance.objects.all().delete()
    assert tag(Source.objects.all()) == ""


def test_what_an_earlier_release_sent_is_worked_out_from_its_log(
    aspace, manager, work_done, change, preview, send
):
    ExportPolicy.objects.create(keep_earlier_wording=True)
    change("Mrs John", "Ann")
    send(preview())
    Holding.objects.all().delete()
    Quotation.objects.all().delete()
    withdraw_fields([work_done])
    Restriction.objects.create(revision=version("Letter from Mrs John Reid"), manager=manager)

    def model_then(app, name):
        return apps.get_model(app, {"Entry": "TransferItem"}.get(name, name))

    import_module("catalog_review.transfer.remote.migrations.0004_holdings_from_the_log").fill(
        SimpleNamespace(get_model=model_then), None
    )

    assert (to_send(), send(preview())) == (2, ["sent", "sent"])
    assert "Disputed" not in aspace.export() and "Mrs John" not in str(aspace.records[LETTER])
