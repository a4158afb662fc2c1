"""Check whether an installation holds data or is in use, and lock it for migration."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager

from django.conf import settings
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Q

from catalog_review.core.database import on_postgresql
from catalog_review.core.errors import Refused
from catalog_review.operations.backups import layout

# A new installation has rows too, such as the starter term list, but none of these.
SIGNS_OF_USE = {
    "accounts.user": Q(),
    "audits.audit": Q(),
    "catalog.source": Q(),
    "terms.termlist": Q(is_starter=False),
}
MIGRATION_LOCK = 2**40


def applied_migrations() -> list[layout.Migration]:
    applied = layout.own_migrations(MigrationRecorder(connection).applied_migrations())
    if set(applied) - set(MigrationLoader(None).graph.nodes):
        raise Refused("This data was saved by a newer version of Catalog Review. Install that one.")
    return applied


def present_tables() -> Mapping[str, type[models.Model]]:
    return layout.tables_after(applied_migrations())


def holds_data() -> bool:
    tables = present_tables()
    return any(
        tables[label]._base_manager.filter(rows).exists()
        for label, rows in SIGNS_OF_USE.items()
        if label in tables
    )


def is_open_elsewhere() -> bool:
    """A server, a worker and every command keep a connection for as long as they run."""
    if on_postgresql():
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
                " AND pid <> pg_backend_pid() AND usename IS NOT NULL"
            )
            return bool(cursor.fetchone())
    connection.close()
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=1)) as probe:
        try:
            probe.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                return True
            raise
    return False


@contextmanager
def migration_lock() -> Iterator[None]:
    """Hold back other commands while this one migrates or restores."""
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
