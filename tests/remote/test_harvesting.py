import threading
from datetime import timedelta
from email.utils import format_datetime

import pytest
from django.urls import reverse
from django.utils import timezone

from catalog_review.catalog.models import Unit
from catalog_review.catalog.revisions import revise
from catalog_review.core.jobs.models import Job
from catalog_review.core.jobs.queue import retry
from catalog_review.core.jobs.worker import run_periodic_tasks
from catalog_review.transfer.remote import network
from catalog_review.transfer.remote.harvesting.repositories import save_repository, start_harvest
from catalog_review.transfer.remote.models import ListedRecord, Repository
from tests.factories import field_with

from .loopback import Response, work, work_after_waiting

ALL = [f"Papers of {name}" for name in "ABCDE"]


@pytest.fixture
def repository(oai, manager):
    repository = Repository(name="Fictional archive", url=f"{oai.url}/oai")
    save_repository(repository, manager)
    return repository


def titles():
    return sorted(Unit.objects.filter(withdrawn=False).values_list("title", flat=True))


def on_second_page(oai, *responses):
    waiting = list(responses)

    def intercept(request):
        is_due = waiting and "resumptionToken" in request.query
        return waiting.pop(0) if is_due else oai.answer(request)

    oai.intercept = intercept


def test_tokens_are_followed_until_an_empty_one_in_the_richest_format(oai, repository):
    job = work()
    assert (job.state, job.result["created"], titles()) == ("done", 5, ALL)
    assert oai.lists() == [
        {"metadataPrefix": "oai_ead"},
        {"resumptionToken": "a+b/0=%"},
        {"resumptionToken": "a+b/2=%"},
    ]


@pytest.mark.parametrize(
    ("prefix", "has_times", "since", "units"),
    [("oai_ead", True, "2026-01-11T08:00:00Z", 3), ("oai_dc", False, "2026-01-11", 5)],
)
def test_a_later_harvest_takes_only_changes_and_keeps_revisions(
    oai, repository, archivist, prefix, has_times, since, units
):
    oai.has_times = has_times
    Repository.objects.update(metadata_prefix=prefix)
    work()
    field = field_with("Papers of E")
    revise(field, "Papers of Eve", author=archivist, reason="Name", based_on=field.current_id)
    oai.now = "2026-02-01T09:00:00Z"
    oai.put("A", None)
    oai.put("D", "Papers of D, with additions")
    oai.put("E", "Papers of E")
    oai.put("F", "Photographs")

    start_harvest(repository, archivist)
    result = work().result

    assert oai.lists()[3]["from"] == since
    assert titles() == [*ALL[1:3], "Papers of D, with additions", "Papers of Eve", "Photographs"]
    assert (result["created"], result["units"], result["withdrawn"]) == (1, units, 1)
    assert Unit.objects.count() == 6


def test_an_unpublished_finding_aid_is_withdrawn_but_an_empty_list_withdraws_nothing(
    oai, repository, archivist, client_as
):
    work()
    del oai.records["B"]
    start_harvest(repository, None)
    assert (work().result["withdrawn"], titles()) == (1, [ALL[0], *ALL[2:]])
    oai.records.clear()
    start_harvest(repository, None, everything=True)
    assert (work().state, len(titles())) == ("done", 4)
    assert "listed no records" in client_as(archivist).get(reverse("remote:index")).text


@pytest.mark.parametrize(
    ("answer", "unavailable"),
    [(None, 0), ('<error code="badVerb"/>', 1), ('<error code="badArgument"/>', 1), ("", 1)],
)
def test_absence_from_the_lists_alone_withdraws_nothing(oai, repository, answer, unavailable):
    def intercept(request):
        is_spoilt = answer is not None and request.query["verb"] == ["GetRecord"]
        return oai.reply(answer) if is_spoilt else oai.answer(request)

    work()
    oai.names, oai.intercept = lambda prefix: list("ACDE"), intercept
    start_harvest(repository, None, everything=True)
    result = work().result
    assert (result["withdrawn"], result["unavailable"], titles()) == (0, unavailable, ALL)


def test_a_repository_that_cannot_list_identifiers_is_still_harvested(oai, repository):
    def intercept(request):
        is_refused = request.query["verb"] == ["ListIdentifiers"]
        return oai.reply('<error code="badVerb"/>') if is_refused else oai.answer(request)

    oai.intercept = intercept
    assert (work().state, titles()) == ("done", ALL)
    del oai.records["B"]
    start_harvest(repository, None, everything=True)
    assert work().result["withdrawn"] == 1


def test_a_harvest_that_an_earlier_release_began_goes_on(oai, repository):
    on_second_page(oai, Response(status=500))
    job = work()
    Job.objects.filter(pk=job.pk).update(cursor={"place": job.cursor["place"]})
    assert (work_after_waiting().state, titles()) == ("done", ALL)


def test_records_that_an_earlier_release_listed_are_not_fetched_again(oai, repository):
    work()
    ListedRecord.objects.update(datestamp="", checksum="")
    start_harvest(repository, None)
    assert (work().result["units"], oai.asked("GetRecord")) == (0, [])


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_waited_for(oai, repository, as_date):
    wanted = timezone.now() + timedelta(seconds=900)
    header = format_datetime(wanted, usegmt=True) if as_date else "900"
    on_second_page(oai, Response(status=503, headers={"Retry-After": header}))
    job = work()
    assert (job.state, titles()) == ("queued", ALL[:2])
    assert job.due_at >= wanted - timedelta(seconds=1)
    assert (work_after_waiting().state, titles(), len(oai.lists())) == ("done", ALL, 4)


def test_a_harvest_that_keeps_failing_stops_and_can_go_on_later(oai, repository):
    cut_off = Response("<OAI-PMH>", headers={"Content-Length": 5000})
    on_second_page(oai, None, cut_off, *[Response(status=500)] * 3)
    states = [work_after_waiting().state for _ in range(network.MOST_FAILURES)]
    assert states == ["queued"] * 4 + ["failed"]
    assert Repository.objects.get().harvested_to is None
    retry(work())
    assert (work().state, titles()) == ("done", ALL)


def test_a_silent_repository_times_out(oai, repository, monkeypatch):
    monkeypatch.setattr(network, "TIMEOUTS", (5, 0.05))
    released = threading.Event()
    oai.intercept = lambda request: released.wait(30) and None
    job = work()
    released.set()
    assert (job.state, job.error) == ("queued", "127.0.0.1 did not answer in time.")


def test_an_expired_token_starts_the_list_again_without_duplicates(oai, repository):
    on_second_page(oai, oai.reply('<error code="badResumptionToken"/>'))
    assert (work().state, titles()) == ("done", ALL)


def test_a_list_that_runs_in_a_circle_is_stopped(oai, repository):
    page = oai.reply("<ListRecords><resumptionToken>again</resumptionToken></ListRecords>")
    on_second_page(oai, *[page] * 20)
    assert "keeps sending the same page" in work().error


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (Response("<html><body><br></body></html>"), "does not answer as an OAI-PMH"),
        (Response("Not found", 404), "does not answer as an OAI-PMH"),
        (Response("<OAI-PMH>\n&</OAI-PMH>"), "broken at line 2"),
        (Response(status=403), "does not let us in"),
        (Response(status=302, headers={"Location": "file:///tmp/none"}), "https://"),
        (Response(status=302, headers={"Location": "/oai"}), "keeps redirecting"),
    ],
)
def test_a_wrong_reply_fails_with_its_cause(oai, repository, response, cause):
    oai.intercept = lambda request: response
    job = work()
    assert job.state == "failed" and cause in job.error


def test_a_redirect_to_another_host_is_not_followed(oai, repository):
    moved = oai.url.replace("127.0.0.1", "localhost")
    oai.intercept = lambda request: Response(status=301, headers={"Location": moved})
    assert f"has moved to {moved}" in work().error
    assert len(oai.requests) == 1


def test_scheduled_harvests_start_when_due(oai, repository):
    Repository.objects.update(every_days=1)
    first = work()
    run_periodic_tasks()
    assert work() == first
    Job.objects.update(created_at=timezone.now() - timedelta(hours=25))
    run_periodic_tasks()
    assert work() != first and "from" in oai.lists()[-1]


def test_only_a_manager_sets_an_address_and_only_a_web_one(oai, manager, archivist, client_as):
    def add(user, url):
        form = {"name": "Archive", "url": url, "every_days": 0}
        return client_as(user).post(reverse("remote:add"), form).status_code

    assert add(archivist, oai.url) == 403
    for url in ("file:///tmp/none", "archive", oai.url.replace("//", "//ann:word@"), "http://["):
        assert add(manager, url) == 200
    assert add(manager, f"{oai.url}/oai?verb=ListRecords&metadataPrefix=oai_dc&set=MS") == 302
    assert list(Repository.objects.values_list("url", "metadata_prefix", "set_spec")) == [
        (f"{oai.url}/oai", "oai_dc", "MS")
    ]
