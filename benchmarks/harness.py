"""Real installations for the benchmarks, on the servers that the tests use."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from tests.installation import Installation
from tests.programs import PostgreSQL, Redis, wait_until

# As in docker-compose.yml, and writing to disk as a real server does.
POSTGRESQL_SETTINGS = (
    "-c fsync=on -c shared_buffers=512MB -c max_wal_size=4GB -c random_page_cost=1.1"
    " -c effective_io_concurrency=64 -c jit=off"
)


@contextmanager
def new_installation(on_servers: bool) -> Iterator[Any]:
    """On PostgreSQL and Redis, or else on SQLite."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        variables = {"OMP_NUM_THREADS": "1"}
        if on_servers:
            postgresql = stack.enter_context(closing(PostgreSQL(POSTGRESQL_SETTINGS)))
            variables["DATABASE_URL"] = postgresql.new_database("catalog")
            variables["REDIS_URL"] = stack.enter_context(closing(Redis())).url
        installation = stack.enter_context(closing(Installation(Path(folder), **variables)))
        installation.run("migrate")
        yield installation


def queue_import(installation: Any, files: list[Path], then: str = "") -> None:
    """Hand files to the workers as an upload does."""
    script = (
        "from pathlib import Path; from catalog_review.transfer.exchange.importing import intake;"
        f"intake.start_upload(list(intake.prepare_paths(map(Path, {list(map(str, files))}))), None)"
    )
    installation.run("shell", "--no-imports", "-c", f"{script}\n{then}")


def wait_for_jobs(installation: Any) -> None:
    wait_until(installation.idle, 4 * 3600, "the jobs", pause=0.5)
    if failed := installation.rows("SELECT kind, error FROM jobs_job WHERE state = 'failed'"):
        raise RuntimeError(failed)
