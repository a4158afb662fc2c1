import copy
import io
import logging

import pytest
from django.apps import apps
from django.core import serializers
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from catalog_review.catalog.models import Restriction
from catalog_review.core.errors import Refused
from catalog_review.core.formats.archivesspace.wording import StoredText
from catalog_review.core.jobs.queue import cancel
from catalog_review.core.jobs.worker import run_periodic_tasks
from catalog_review.transfer.exchange.models import ExportPolicy
from catalog_review.transfer.remote.archivesspace import transfers
from catalog_review.transfer.remote.models import Login
from tests.factories import add_field, unit_titled

from .aspace_server import CLOSED, DIARY, LETTER, PASSWORD, RESOURCE
from .helpers import lose_replies_to_saves, notes, outcomes
from .loopback import Response, work, work_after_waiting

pytestmark = pytest.mark.usefixtures("fonds")


def test_a_preview_changes_nothing_and_sending_changes_only_the_words(
    aspace, change, preview, send
):
    change("His wife", "Ann Reid")
    change("chairman", "chair")
    change("Mrs John", "Ann")
    change("Gossip", "Family matters")
    change("spinster", "weaver")
    wanted = copy.deepcopy(aspace.records)

    transfer = preview()
    assert (sorted(outcomes(transfer)), aspace.saved) == (["ready"] * 4, [])
    assert sorted(send(transfer)) == ["sent"] * 4

    text, _, chronology = wanted[RESOURCE]["notes"][0]["subnotes"]
    text["content"] = "Ann Reid read <title>Emma</title> & “Persuasion”.\n\nShe wove."
    chronology["items"][0]["events"] = ["Became chair"]
    wanted[LETTER]["title"] = "Letter from Ann Reid"
    wanted[LETTER]["notes"][0]["subnotes"][0]["content"] = "Family matters & news"
    wanted[DIARY]["title"] = "Diary of a weaver"
    [statement] = aspace.records[RESOURCE].pop("revision_statements")
    assert "3 units" in statement["description"]
    for uri in (RESOURCE, LETTER, DIARY):
        assert notes(aspace.records[uri])[-1][0] == "processinfo"
        aspace.records[uri]["notes"].pop()
        aspace.records[uri]["lock_version"] = 3
    assert aspace.records == wanted


def test_wording_changed_there_is_a_conflict_before_or_after_the_preview(
    aspace, change, preview, send
):
    change("Mrs John", "Ann")
    change("spinster", "weaver")
    aspace.records[LETTER]["title"] = "Letter from Annie"
    transfer = preview()
    assert outcomes(transfer) == ["conflict", "ready"]
    aspace.records[DIARY]["title"] = "Journal"
    assert (send(transfer), aspace.saved) == (["conflict", "conflict"], [])
    assert {entry.theirs for entry in transfer.entries.all()} == {"Letter from Annie", "Journal"}


def test_a_save_by_someone_else_in_between_is_kept(aspace, change, preview, send):
    def race(request):
        if request.method == "POST" and request.path == DIARY:
            aspace.records[DIARY].update(lock_version=4, level="item")
            aspace.intercept = None
        return aspace.answer(request)

    change("spinster", "weaver")
    transfer = preview()
    aspace.intercept = race
    assert send(transfer) == ["sent"]
    assert (aspace.records[DIARY]["level"], transfer.entries.get().lock_version) == ("item", 5)


def test_a_lost_reply_adds_nothing_twice(aspace, fonds, archivist, preview, send):
    unit = unit_titled("Diary of a spinster")
    add_field(unit, "content_warning", "Illness & <death>", author=archivist, reason="Care")
    transfer = preview()
    lose_replies_to_saves(aspace)
    assert send(transfer) == ["ready"]
    aspace.intercept = None
    assert work_after_waiting().state == "done"
    assert (outcomes(transfer), aspace.saved) == (["sent"], [DIARY, RESOURCE])
    warning, processing = aspace.records[DIARY]["notes"]
    assert (warning["label"], processing["type"]) == ("Content Warning", "processinfo")
    assert StoredText(warning).text == "Illness & <death>"
    assert (send(transfer), aspace.saved) == (["sent"], [DIARY, RESOURCE])


def test_later_revisions_and_a_return_to_the_old_wording_follow(aspace, change, preview, send):
    for old, new in [("spinster", "weaver"), ("weaver", "dyer"), ("dyer", "spinster")]:
        change(old, new)
        assert send(preview()) == ["sent"]
        assert aspace.records[DIARY]["title"] == f"Diary of a {new}"
    with pytest.raises(Refused, match="no changes"):
        preview()


def test_only_what_was_previewed_is_sent(aspace, change, preview, send):
    change("spinster", "weaver")
    transfer = preview()
    change("weaver", "dyer")
    assert (send(transfer), aspace.saved) == (["outdated"], [])


def test_one_refused_record_does_not_hold_up_the_rest(aspace, change, preview, send):
    change("Mrs John", "Ann")
    change("spinster", "weaver")
    change("She wove", "x" * 65_001)
    transfer = preview()
    invalid = Response('{"error": {"dates": ["missing"]}}', 400)
    aspace.intercept = lambda r: invalid if r.body and r.path == LETTER else aspace.answer(r)
    assert send(transfer) == ["by_hand", "refused", "sent"]
    assert "Dates: missing." in transfer.entries.get(outcome="refused").explanation


def test_restricted_wording_is_neither_quoted_nor_shown(
    aspace, change, preview, send, manager, archivist, client_as
):
    ExportPolicy.objects.create(keep_earlier_wording=True)
    change("Mrs John", "Ann")
    Restriction.objects.create(
        revision=change("spinster", "weaver").field.imported, manager=manager
    )
    send(transfer := preview())
    assert "Mrs John" in notes(aspace.records[LETTER])[-1][1]
    assert "spinster" not in str(aspace.records[DIARY])
    assert "spinster" not in client_as(archivist).get(transfer.get_absolute_url()).text


def test_internal_notes_are_added_unpublished(aspace, fonds, archivist, preview, send):
    add_field(fonds.unit, "context_note", "Disputed", author=archivist, reason="C", internal=True)
    send(preview())
    note = aspace.records[RESOURCE]["notes"][1]
    assert (note["publish"], note["subnotes"][0]["publish"]) == (False, False)


def test_another_instance_is_not_mistaken_for_ours(aspace, fonds, archivist, change):
    change("spinster", "weaver")
    fonds.unit.extra["aspace_uri"] = RESOURCE
    fonds.unit.save()
    aspace.records[RESOURCE]["id_1"] = "13"
    transfers.start_preview(fonds, archivist, "ann", PASSWORD)
    assert "no resource" in work().error


def test_a_namesake_in_another_repository_is_not_mistaken_for_ours(aspace, fonds, change, preview):
    change("spinster", "weaver")
    del fonds.unit.extra["aspace_uri"]
    fonds.unit.save()
    aspace.put(f"{CLOSED}/resources/9", {"id_0": "MS", "id_1": "12"})
    assert outcomes(preview()) == ["ready"]


def test_an_ended_session_stops_the_job_until_someone_signs_in(
    aspace, archivist, change, preview, send
):
    change("spinster", "weaver")
    transfers.start_sending(transfer := preview(), archivist, "ann", PASSWORD)
    aspace.sessions.clear()
    assert work().error == "The ArchivesSpace session has ended. Sign in again to go on."
    assert send(transfer) == ["sent"]


def test_the_password_is_kept_nowhere_and_sessions_are_ended(
    aspace, fonds, archivist, change, client_as, caplog
):
    caplog.set_level(logging.DEBUG)
    change("spinster", "weaver")
    client, url = client_as(archivist), reverse("remote:preview", args=[fonds.pk])
    refused = client.post(url, {"username": "nobody", "password": PASSWORD})
    accepted = client.post(url, {"username": "ann", "password": PASSWORD}, follow=True)
    database = io.StringIO()
    for model in apps.get_models():
        serializers.serialize("json", model.objects.all(), stream=database)

    assert "did not accept" in refused.text
    for place in (refused.text, accepted.text, database.getvalue(), caplog.text):
        assert PASSWORD.split()[1] not in place
    cancel(Login.objects.get().job)
    run_periodic_tasks()
    assert not Login.objects.exists() and not aspace.sessions


def test_roles(aspace, fonds, volunteer, archivist):
    with pytest.raises(PermissionDenied):
        transfers.set_address(aspace.url, archivist)
    with pytest.raises(PermissionDenied):
        transfers.start_preview(fonds, volunteer, "ann", PASSWORD)


def test_a_suppressed_record_is_named_as_such_before_and_after_the_preview(
    aspace, change, preview, send
):
    def suppress_in_between(request):
        if request.method == "POST" and request.path == DIARY:
            aspace.records[DIARY]["suppressed"] = True
        return aspace.answer(request)

    change("Mrs John", "Ann")
    change("spinster", "weaver")
    aspace.records[LETTER]["suppressed"] = True
    assert "that your account can see" in preview().entries.get(outcome="by_hand").explanation
    aspace.sees_suppressed = True
    transfer = preview()
    aspace.intercept = suppress_in_between
    assert send(transfer) == ["by_hand", "refused"]
    assert all("suppressed" in entry.explanation for entry in transfer.entries.all())


def test_a_refused_record_is_tried_again_from_the_log(
    aspace, change, preview, send, client_as, archivist
):
    change("Mrs John", "Ann")
    change("spinster", "weaver")
    transfer, client = preview(), client_as(archivist)
    invalid = Response('{"error": {"dates": ["missing"]}}', 400)
    aspace.intercept = lambda r: invalid if r.body and r.path == LETTER else aspace.answer(r)
    assert send(transfer) == ["refused", "sent"]
    again = reverse("remote:send", args=[transfer.pk])
    logs = [transfer.get_absolute_url(), reverse("remote:archivesspace")]
    assert all(again in client.get(log).text for log in logs)
    assert "Not all sent" in client.get(reverse("jobs:index")).text

    aspace.intercept = aspace.answer
    client.post(again, {"username": "ann", "password": PASSWORD})
    work()

    assert outcomes(transfer) == ["sent", "sent"]
    assert not any(again in client.get(log).text for log in logs)
    statements = aspace.records[RESOURCE]["revision_statements"]
    assert not any("2 " in statement["description"] for statement in statements)


def test_a_failed_preview_is_tried_again_from_the_log(aspace, fonds, archivist, change, client_as):
    change("spinster", "weaver")
    transfer = transfers.start_preview(fonds, archivist, "ann", PASSWORD)
    aspace.sessions.clear()
    failed, client = work(), client_as(archivist)

    link = f'href="{reverse("remote:preview", args=[fonds.pk])}">Try again'
    assert link in client.get(transfer.get_absolute_url()).text
    assert link in client.get(reverse("remote:archivesspace")).text
    jobs = client.get(reverse("jobs:index")).text
    assert (
        transfer.get_absolute_url() in jobs and reverse("jobs:retry", args=[failed.pk]) not in jobs
    )
