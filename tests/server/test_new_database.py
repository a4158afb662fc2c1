import sqlite3
from contextlib import closing

import pytest
from django.db import connection

from tests.installation import Installation

pytestmark = pytest.mark.one_database


def schema(database):
    """Whatever the order of columns, and the names that Django makes up for indexes."""
    found = set(database.execute("SELECT type, name, sql FROM sqlite_master WHERE type='trigger'"))
    found.update(database.execute("SELECT app, name FROM django_migrations"))
    tables = database.execute("SELECT name, sql FROM sqlite_master WHERE type='table'").fetchall()
    for table, sql in tables:
        found.add((table, "checks", sql.count("CHECK"), sql.count("AUTOINCREMENT")))
        found.update((table, *row[1:]) for row in database.execute(f"PRAGMA table_info({table})"))
        keys = database.execute(f"PRAGMA foreign_key_list({table})")
        found.update((table, *row[2:]) for row in keys)
        for _, name, unique, _, partial in database.execute(f"PRAGMA index_list({table})"):
            columns = database.execute(f"PRAGMA index_xinfo({name})")
            found.add((table, unique, partial, *(row[2:] for row in columns)))
    return found


def test_a_new_database_has_the_tables_that_the_migrations_make(db, tmp_path):
    installation = Installation(tmp_path)
    installation.run("account_link")
    connection.ensure_connection()

    with closing(sqlite3.connect(installation.data / "catalog.sqlite3")) as new:
        assert schema(new) == schema(connection.connection)
