from contextlib import closing

import redis

from catalog_review.core.jobs.broker import MOST_WAKE_UPS
from tests.programs import Redis

QUEUE_MANY = (
    "from catalog_review.core.jobs.queue import enqueue;"
    "[enqueue('terms.scan', {'units': []}, lane='bulk', routine=True) for _ in range(100)]"
)


def test_messages_do_not_pile_up_behind_busy_workers(install):
    with closing(Redis()) as server, redis.Redis.from_url(server.url) as client:
        install("migrate", REDIS_URL=server.url).run("shell", "--no-imports", "-c", QUEUE_MANY)
        assert client.llen("bulk") == MOST_WAKE_UPS
