import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta

import pytest
from django.db import OperationalError, connection, transaction
from django.urls import reverse
from django.utils import timezone
from lxml import html

from catalog_review.core.accounts.models import Role, User
from catalog_review.core.errors import Refused
from catalog_review.core.jobs import queue, worker
from catalog_review.core.jobs.models import Heartbeat, Job, Lane, State
from catalog_review.core.jobs.registry import KINDS, JobKind
from catalog_review.core.jobs.runner import MOST_ATTEMPTS, run_due, wait_for
from catalog_review.core.sqlite import give_way
from tests.factories import make_user

pytestmark = pytest.mark.django_db


@pytest.fixture
def start(monkeypatch):
    def start_job(handler, **options):
        monkeypatch.setitem(KINDS, "test", JobKind(handler, "A test job", Lane.BULK, None))
        return queue.enqueue("test", **options)

    return start_job


def counting(between=lambda run, number: None, inside=lambda number: None):
    """A handler that writes one row a step."""

    def handler(run):
        for number in range(run.cursor.get("next", 0), 3):
            between(run, number)
            with run.step({"next": number + 1}, done=number + 1, total=3):
                User.objects.create(username=f"row{number}")
                inside(number)
        return {"rows": 3}

    return handler


def rows():
    return list(User.objects.order_by("username").values_list("username", flat=True))


def time_passes():
    Job.objects.update(due_at=timezone.now() - timedelta(seconds=1))


def test_a_failed_write_is_undone_and_the_job_goes_on_from_its_last_step(start):
    faults = [OperationalError("database or disk is full")]

    def fail_once(number):
        if number == 1 and faults:
            raise faults.pop()

    job = start(counting(inside=fail_once))
    run_due()
    job.refresh_from_db()
    assert (job.state, job.done, rows()) == (State.QUEUED, 1, ["row0"])
    assert "disk is full" in job.error

    time_passes()
    wait_for(job)
    assert (job.state, job.result, job.error) == (State.DONE, {"rows": 3}, "")
    assert rows() == ["row0", "row1", "row2"]


def test_a_worker_that_lost_its_lease_writes_nothing_more(start):
    stalls = [True]

    def stall(run, number):
        if number == 1 and stalls and stalls.pop():
            time_passes()
            run_due()

    job = start(counting(between=stall))
    wait_for(job)
    assert (job.state, rows()) == (State.DONE, ["row0", "row1", "row2"])


def test_a_cancelled_job_stops_and_can_be_taken_up_again(start):
    cancels = [True]

    def cancel(run, number):
        if number == 2 and cancels and cancels.pop():
            queue.cancel(run.job)

    job = start(counting(between=cancel))
    wait_for(job)
    assert (job.state, len(rows())) == (State.CANCELLED, 2)

    queue.retry(job)
    wait_for(job)
    assert (job.state, len(rows())) == (State.DONE, 3)


def test_a_job_that_keeps_killing_its_worker_is_given_up(start):
    job = start(counting())
    Job.objects.update(state=State.RUNNING, attempts=MOST_ATTEMPTS)
    wait_for(job)
    assert (job.state, rows()) == (State.FAILED, [])
    assert "lack of memory" in job.error


def test_the_jobs_page_gives_the_cause_and_only_the_owner_retries(start, client_as, archivist):
    def refuse(run):
        raise Refused("Line 7 has no closing tag.")

    job = start(refuse, user=archivist)
    run_due()
    retry = reverse("jobs:retry", args=[job.pk])

    assert "Line 7 has no closing tag." in client_as(archivist).get(reverse("jobs:index")).text
    assert client_as(make_user(Role.ARCHIVIST, "other")).post(retry).status_code == 403
    client_as(archivist).post(retry)
    assert Job.objects.get().state == State.QUEUED


def test_a_small_change_does_not_wait_behind_a_large_one(start):
    handled = []
    start(lambda run: handled.append(run.payload.get("units")))
    queue.enqueue_for_units("test", range(2 * queue.UNITS_PER_JOB + 1))
    queue.enqueue_for_units("test", [7])

    run_due(lane=Lane.INTERACTIVE)

    assert handled == [[7]]
    assert Job.objects.filter(state=State.QUEUED, routine=True).count() == 3


def test_small_changes_of_one_job_share_a_waiting_job(start, monkeypatch):
    monkeypatch.setattr(queue, "UNITS_PER_JOB", 4)
    handled = []
    parent, other = (start(lambda run: handled.append(run.payload.get("units"))) for _ in "12")
    for units in ([3], [1, 3], [2, 4, 5]):
        queue.enqueue_for_units("test", units, parent)
    queue.enqueue_for_units("test", [6], other)
    # One that has been begun may have read its units already.
    Job.objects.filter(parent=other).update(started_at=timezone.now())
    queue.enqueue_for_units("test", [6], other)

    run_due(routine=True)

    assert handled == [[1, 2, 3, 4], [5], [6], [6]]
    assert list(parent.children.order_by("pk").values_list("total", flat=True)) == [4, 1]


@pytest.mark.parametrize(("changed", "stored"), [(2, ["new", "new"]), (3, ["new", "old"])])
@pytest.mark.one_database
def test_what_was_read_ahead_does_not_overwrite_a_faster_worker(start, changed, stored):
    state, written = ["old"], []

    def handler(run):
        read = run.read_ahead(lambda: state[-1])
        if state == ["old"]:
            state.append("new")
            queue.enqueue_for_units("test", [changed])
            run_due()
        with run.step():
            written.append(read())

    start(handler, payload={"units": [1, 2]})
    run_due()

    assert written == stored


@pytest.mark.one_database
def test_a_write_gets_in_between_the_steps_of_a_long_job(transactional_db):
    begun, steps = threading.Event(), []

    def work():
        while len(steps) < 30 and not Heartbeat.objects.exists():
            with transaction.atomic():
                begun.set()
                time.sleep(0.3)
            steps.append(give_way())
        connection.close()

    with ThreadPoolExecutor() as pool:
        working = pool.submit(work)
        begun.wait()
        Heartbeat.objects.create(lane=Lane.BULK, seen_at=timezone.now())
        working.result()

    assert len(steps) < 6


def test_routine_work_shows_why_it_waits_and_is_all_taken_up_at_once(start, client_as, archivist):
    def write(run):
        if disk_is_full:
            raise OperationalError("database or disk is full")

    disk_is_full, client = True, client_as(archivist)
    start(write).delete()
    queue.enqueue_for_units("test", range(4500))
    run_due()
    assert "disk is full). It will be tried again" in client.get(reverse("jobs:index")).text
    Job.objects.update(attempts=MOST_ATTEMPTS)
    time_passes()
    run_due()
    page = client.get(reverse("jobs:index")).text
    assert "4,500 units" in page and page.count("disk is full") == 1

    disk_is_full = False
    (retry,) = html.fromstring(page).xpath("//form[button='Try again']/@action")
    client.post(retry)
    run_due()
    assert [job.state for job in Job.objects.all()] == [State.DONE] * 2


def test_time_left_covers_every_part_and_ignores_a_night_s_rest(start):
    def halfway_through_the_second_of_four(run):
        with run.part(before=100, size=100, whole=400):
            run.progress(5, 10)
        seen.append(Job.objects.get().time_left)

    seen, job = [], start(halfway_through_the_second_of_four)
    last_night = timezone.now() - timedelta(hours=12)
    began = last_night - timedelta(minutes=30)
    Job.objects.update(state=State.CANCELLED, started_at=began, finished_at=last_night)

    queue.retry(job)
    run_due()

    assert round(seen[0] / timedelta(minutes=1)) == 50


def test_a_try_knows_a_crash_from_a_failed_write(start):
    def fail(run):
        crashes.append(run.after_crash)
        raise OSError("No space left on device")

    crashes = []
    start(fail)
    for state in (State.QUEUED, State.QUEUED, State.RUNNING):
        Job.objects.update(state=state)
        time_passes()
        run_due()
    assert crashes == [False, False, True]


def test_a_cause_that_quotes_a_damaged_file_is_recorded(start):
    def refuse(run):
        raise Refused("Cannot read \0 or \ud800.")

    start(refuse)
    run_due()
    assert Job.objects.get(state=State.FAILED).error == "Cannot read ? or ?."


def test_a_job_asked_for_once_sees_every_write_that_asked(transactional_db, start):
    def work():
        run_due()
        connection.close()

    seen = []
    start(lambda run: seen.append(rows()), once=True)
    with ThreadPoolExecutor() as workers, transaction.atomic():
        User.objects.create(username="row0")
        queue.enqueue("test", once=True)
        wait([workers.submit(work)], timeout=0.3)
    assert seen == [["row0"]]


def test_a_failing_chore_does_not_starve_the_next(monkeypatch):
    done = []
    monkeypatch.setattr(worker, "PAUSE_AFTER_FAULT_SECONDS", 0)
    monkeypatch.setattr(worker, "PERIODIC_TASKS", [lambda: 1 / 0, lambda: done.append("next")])
    worker.run_periodic_tasks()
    assert done == ["next"]
