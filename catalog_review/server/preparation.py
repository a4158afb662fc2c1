"""Makes a new or an older installation ready for this version."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from catalog_review.analysis.active_model import adopt_shipped_model
from catalog_review.backups.layout import own_migrations
from catalog_review.backups.writing import write_safety_backup
from catalog_review.catalog.triggers import install_triggers, triggers_installed
from catalog_review.database import on_postgresql
from catalog_review.errors import Refused
from catalog_review.terms.starter import install_starter_list

MIGRATION_LOCK = 2**40


def prepare_installation(choose_model: bool = True) -> None:
    with _one_at_a_time():
        _migrate()
        # A migration that was interrupted never reached the step that installs them.
        if not triggers_installed():
            install_triggers()
        if choose_model:
            adopt_shipped_model()
        install_starter_list()


def _migrate() -> None:
    executor = MigrationExecutor(connection)
    graph, applied = executor.loader.graph, executor.loader.applied_migrations
    own = own_migrations(applied)
    if set(own) - set(graph.nodes):
        raise Refused("This data was saved by a newer version of Catalog Review. Install that one.")
    if not executor.migration_plan(graph.leaf_nodes()):
        return
    if own and not on_postgresql():
        print(f"Backed up before upgrading: {write_safety_backup('upgrade')}", file=sys.stderr)
    print("Preparing the database…", file=sys.stderr)
    call_command("migrate", verbosity=0, interactive=False)


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Commands that start together must not both migrate."""
    if on_postgresql():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
            try:
                yield
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
    else:
        # An empty SQLite file is a lock that works on every platform and dies with its process.
        with closing(sqlite3.connect(settings.DATA_DIR / "upgrade.lock", timeout=3600)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            yield
