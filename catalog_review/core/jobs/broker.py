"""Wake Celery workers. A message names only a lane, so losing or repeating one does no harm."""

import logging
from ssl import CERT_REQUIRED

import redis
from celery import Celery
from django.conf import settings
from kombu.exceptions import OperationalError

from catalog_review.core.jobs.models import Job, Lane, due

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 2
MOST_WAKE_UPS = 32
TASK = "work"

app = Celery("catalog_review", broker=settings.REDIS_URL, fixups=[])
app.conf.update(
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_transport_options={
        "socket_connect_timeout": TIMEOUT_SECONDS,
        # Without it, a Redis that has frozen holds every page that queues a job.
        "socket_timeout": TIMEOUT_SECONDS,
        "max_retries": 0,
    },
    # Left to itself, Celery would accept any certificate.
    broker_use_ssl=settings.REDIS_URL.startswith("rediss:") and {"ssl_cert_reqs": CERT_REQUIRED},
)


def wake(lane: str) -> None:
    """A worker runs every due job on one message, and would read thousands more for nothing."""
    try:
        if _unread(lane) < MOST_WAKE_UPS:
            app.send_task(TASK, [lane], queue=lane, retry=False, ignore_result=True)
    except (OperationalError, redis.RedisError) as error:
        log.warning("Redis cannot be reached, so the job waits for the scheduler: %s", error)


def sweep() -> None:
    """Wake workers for jobs whose message was lost, whose lease ran out or whose time has come."""
    for lane in Lane.values:
        wanted = due(Job.objects.filter(lane=lane))[:MOST_WAKE_UPS].count()
        try:
            unread = _unread(lane)
        except redis.RedisError as error:
            raise ConnectionError(f"Redis cannot be reached: {error}") from error
        for _ in range(wanted - unread):
            wake(lane)


def reachable() -> bool:
    try:
        with _client() as client:
            return bool(client.ping())
    except redis.RedisError:
        return False


def _unread(lane: str) -> int:
    with _client() as client:
        return client.llen(lane)


def _client() -> redis.Redis:
    return redis.Redis.from_url(
        settings.REDIS_URL, socket_connect_timeout=TIMEOUT_SECONDS, socket_timeout=TIMEOUT_SECONDS
    )
