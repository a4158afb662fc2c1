"""`serve` on SQLite, through faults."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from uuid import uuid4

import pytest

from tests.deployment.team import UNITS, Team
from tests.installation import Installation, Session, children_of
from tests.programs import wait_until

pytestmark = pytest.mark.xdist_group("deployment")

REVIEWERS = 20
SIGN_IN_REVIEWERS = f"""
from django.test import Client
from catalog_review.core.accounts.models import Role, User
for number in range({REVIEWERS}):
    client = Client()
    client.force_login(User.objects.create(username=f"reviewer{{number}}", role=Role.ARCHIVIST))
    print(client.session.session_key)
"""
# A worker whose classifier takes the whole process down, as a fault in native code would.
FRAGILE_WORKER = """
import os
from catalog_review.cli import main
from classifiers import store

model = type(store.load())
classify = model.classify
model.classify = lambda self, texts: (
    os._exit(139) if any("poison" in one.text for one in texts) else classify(self, texts)
)
main()
"""


def units_of(laptop, number):
    return laptop.ask(f"SELECT count(*) FROM catalog_unit WHERE reference_code LIKE 'FIC{number}%'")


@pytest.fixture(scope="module")
def laptop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("laptop")
    with closing(Installation(folder, CATALOG_REVIEW_LEASE_SECONDS="3")) as laptop:
        laptop.server = laptop.serve()
        laptop.team = Team(laptop)
        yield laptop


def test_the_server_is_killed_mid_import(laptop, finding_aid, undisturbed):
    laptop.team.decide_and_revise()
    upload = laptop.team.upload(finding_aid(0))
    wait_until(lambda: units_of(laptop, 0), what="the first batch", pause=0.002)
    laptop.kill(laptop.server)
    assert 0 < units_of(laptop, 0) < UNITS

    laptop.server = laptop.serve()

    laptop.team.assert_whole(upload, 0, undisturbed)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit another process")
def test_the_disk_fills_up(laptop, finding_aid, undisturbed):
    import resource

    laptop.team.decide_and_revise()
    (worker,) = children_of(laptop.server)
    upload = laptop.team.upload(finding_aid(1))
    wait_until(lambda: units_of(laptop, 1), what="the first batch", pause=0.002)

    # From here the kernel refuses the worker's writes past the first 64 kB of any file.
    resource.prlimit(worker, resource.RLIMIT_FSIZE, (2**16, resource.RLIM_INFINITY))
    wait_until(lambda: "disk I/O error" in laptop.log(), what="a write to fail")
    resource.prlimit(worker, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)

    laptop.team.assert_whole(upload, 1, undisturbed)


def test_twenty_reviewers_work_during_an_import(laptop, finding_aid, undisturbed):
    laptop.team.wait_for(laptop.team.upload(finding_aid(2)))
    flags = laptop.team.read(f"flags?limit={3 * REVIEWERS}&after=300")["items"]
    keys = laptop.run("shell", "--no-imports", "-c", SIGN_IN_REVIEWERS).stdout.split()

    def review(number):
        session = Session(laptop.url)
        session.http.cookies["catalog_review_session"] = keys[number]
        for flag in flags[number::REVIEWERS]:
            page = f"/review/descriptions/{flag['field_id']}/"
            session.get(page)
            verdict = {"token": uuid4(), "flag": flag["id"], "verdict": "dismissed"}
            session.post(f"{page}decide/", verdict, headers={"X-Requested-With": "fetch"})

    upload = laptop.team.upload(finding_aid(3))
    with ThreadPoolExecutor(REVIEWERS) as reviewers:
        list(reviewers.map(review, range(REVIEWERS)))

    laptop.team.assert_whole(upload, 3, undisturbed)
    dismissed = laptop.team.read("flags?status=dismissed")["items"]
    assert len(dismissed) == 3 * REVIEWERS
    assert [flag["id"] for flag in dismissed] == [flag["id"] for flag in flags]


def test_a_description_kills_the_classifier(install):
    installation = install("migrate", CATALOG_REVIEW_LEASE_SECONDS="2")
    box_list = installation.folder / "box.csv"
    box_list.write_text("Reference,Title\n1,To Mrs John Vane\n2,A poison pen\n3,To Mrs Tom Ashby\n")
    fragile = [sys.executable, "-c", FRAGILE_WORKER]

    deaths = 0
    worker = installation.start("import_catalog", box_list, program=fragile)
    unread = "SELECT count(*) FROM jobs_job WHERE kind = 'analysis.classify' AND state <> 'done'"
    assert worker.wait() == 139
    while installation.ask(unread):
        deaths += 1
        assert deaths < 6
        worker = installation.start("worker", program=fragile)
        wait_until(lambda w=worker: w.poll() or not installation.ask(unread))

    failed = installation.ask(
        "SELECT group_concat(r.text) FROM analysis_assessment s, analysis_analysis a,"
        " catalog_revision r WHERE a.id = s.analysis_id AND r.id = s.revision_id"
        " AND a.outcome = 'failed'",
    )
    flagged = "SELECT count(*) FROM analysis_flag WHERE code = 'Omission'"
    assert (failed, installation.ask(flagged)) == ("A poison pen", 2)
