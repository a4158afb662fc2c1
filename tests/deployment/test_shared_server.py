"""The commands of docker-compose.yml, run directly against PostgreSQL and Redis, through faults."""

import json
import os
import secrets
import subprocess
import zlib
from contextlib import closing, contextmanager

import pytest

from tests.deployment.team import UNITS, Team
from tests.installation import ROOT, Installation
from tests.programs import PostgreSQL, Redis, need_program, wait_until

pytestmark = pytest.mark.xdist_group("deployment")

SECRETS = {"SECRET_KEY": secrets.token_urlsafe(50), "POSTGRES_PASSWORD": secrets.token_hex()}


def compose_config(**variables):
    command = [need_program("docker-compose"), "--env-file", os.devnull, "config", "--format=json"]
    return subprocess.run(
        command, cwd=ROOT, env={**os.environ, **variables}, capture_output=True, text=True
    )


class Cluster:
    def __init__(self, folder, services, postgresql, redis):
        self.services, self.postgresql, self.redis = services, postgresql, redis
        variables = {
            **services["web"]["environment"],
            "DATABASE_URL": postgresql.new_database("catalog"),
            "REDIS_URL": redis.url,
            "CATALOG_REVIEW_LEASE_SECONDS": "4",
        }
        # Workers get a data folder of their own, as on another host.
        self.web = Installation(folder / "web", **variables)
        self.workers = Installation(folder / "workers", **variables)

    def start(self, service):
        host = self.web if service in ("migrate", "web") else self.workers
        here = {"0.0.0.0": "127.0.0.1", "8000": host.port, "/tmp/pulse": host.folder / service}
        program, *arguments = self.services[service]["command"]
        assert program == "catalog-review"
        return host.start(*(here.get(argument, argument) for argument in arguments))

    def up(self):
        assert self.start("migrate").wait() == 0
        self.bulk = [self.start("worker"), self.start("worker")]
        for service in ("web", "interactive-worker", "scheduler"):
            self.start(service)
        self.web.wait_until_healthy()
        self.team = Team(self.web)

    @contextmanager
    def workers_held_mid_batch(self, path):
        """Upload a file, and hold both bulk workers inside a transaction that writes flags."""
        with closing(self.web.connect()) as holder:
            holder.cursor().execute("SELECT pg_advisory_lock(%s)", [zlib.crc32(b"flags")])
            upload = self.team.upload(path)
            waiting = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
            wait_until(lambda: self.web.ask(waiting) >= 2, what="both workers to take a batch")
            yield upload


@pytest.fixture(scope="module")
def services():
    done = compose_config(**SECRETS)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["services"]


@pytest.fixture(scope="module")
def running(tmp_path_factory, services):
    with closing(PostgreSQL()) as postgresql, closing(Redis()) as redis:
        cluster = Cluster(tmp_path_factory.mktemp("cluster"), services, postgresql, redis)
        with closing(cluster.web), closing(cluster.workers):
            cluster.up()
            yield cluster


@pytest.fixture
def cluster(running):
    running.team.decide_and_revise()
    wait_until(running.web.idle, what="earlier jobs")
    return running


def test_compose_has_no_default_secret_and_publishes_only_the_web_server(services):
    for name in SECRETS:
        refused = compose_config(**{**SECRETS, name: ""})
        assert refused.returncode and name in refused.stderr
    published = {name: service["ports"] for name, service in services.items() if "ports" in service}
    assert [(name, port["host_ip"]) for name in published for port in published[name]] == [
        ("web", "127.0.0.1")
    ]
    assert {name for name in services if "healthcheck" not in services[name]} == {"migrate"}


def test_workers_are_killed_mid_batch(cluster, finding_aid, undisturbed):
    with cluster.workers_held_mid_batch(finding_aid(0)) as upload:
        for worker in cluster.bulk:
            cluster.workers.kill(worker)
    # No bulk worker is left, and small jobs do not wait for one.
    cluster.team.decide_and_revise()
    small = "SELECT count(*) FROM jobs_job WHERE lane = 'interactive' AND state <> 'done'"
    wait_until(lambda: not cluster.web.ask(small), what="the small jobs")
    wait_until(lambda: cluster.web.health().json()["worker"] == "down", what="/healthz to notice")

    cluster.bulk = [cluster.start("worker"), cluster.start("worker")]

    cluster.team.assert_whole(upload, 0, undisturbed)
    assert (cluster.workers.folder / "worker").exists()


def test_redis_restarts_empty(cluster, finding_aid, undisturbed):
    cluster.redis.close()
    assert cluster.web.health().json()["broker"] == "down"
    cluster.team.decide_and_revise()
    upload = cluster.team.upload(finding_aid(1))

    cluster.redis.start()

    cluster.team.assert_whole(upload, 1, undisturbed)


def test_postgresql_restarts(cluster, finding_aid, undisturbed):
    with cluster.workers_held_mid_batch(finding_aid(2)) as upload:
        cluster.postgresql.stop()
    assert cluster.web.health().json()["database"] == "down"

    cluster.postgresql.start()

    cluster.web.wait_until_healthy()
    cluster.team.assert_whole(upload, 2, undisturbed)


def test_every_job_is_delivered_twice(cluster, finding_aid, undisturbed):
    upload = cluster.team.upload(finding_aid(3))
    cluster.team.wait_for(upload)

    repeated = cluster.web.ask(
        "WITH again AS (UPDATE jobs_job SET state = 'queued', due_at = now() WHERE"
        " coalesce(parent_id, id) = (SELECT max(id) FROM jobs_job WHERE kind = 'exchange.import')"
        " RETURNING 1) SELECT count(*) FROM again"
    )

    assert repeated > 3
    cluster.team.assert_whole(upload, 3, undisturbed)
    assert (
        cluster.web.ask("SELECT count(*) FROM catalog_unit WHERE reference_code LIKE 'FIC3%'")
        == UNITS
    )
    assert not cluster.web.ask("SELECT count(*) FROM jobs_job WHERE state = 'failed'")
