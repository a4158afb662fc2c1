"""Install the append-only triggers and SQLite's full-text index, outside migrations."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.apps import apps
from django.db import connection, transaction

from catalog_review.catalog.append_only import AppendOnly
from catalog_review.core.database import on_postgresql

REFUSAL = "This record is append-only: add a new row instead"

_POSTGRESQL_SETUP = (
    "CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
    " IF TG_OP = 'DELETE' AND TG_TABLE_NAME = current_setting('catalog_review.removing', true)"
    " THEN RETURN NULL; END IF;"
    f" RAISE EXCEPTION '{REFUSAL}' USING ERRCODE = 'restrict_violation'; END $$",
)
_SQLITE_SETUP = (
    "CREATE VIRTUAL TABLE IF NOT EXISTS catalog_search USING fts5(words, tokenize=ascii,"
    " content=catalog_searchentry, content_rowid=id, detail=none, columnsize=0)",
)
_SQLITE_SEARCH_TRIGGERS = {
    "catalog_search_insert": "AFTER INSERT ON catalog_searchentry BEGIN"
    " INSERT INTO catalog_search(rowid, words) VALUES (new.id, new.words); END",
    "catalog_search_delete": "AFTER DELETE ON catalog_searchentry BEGIN INSERT INTO"
    " catalog_search(catalog_search, rowid, words) VALUES ('delete', old.id, old.words); END",
}


@transaction.atomic
def install_triggers() -> None:
    with connection.cursor() as cursor:
        for statement in _POSTGRESQL_SETUP if on_postgresql() else _SQLITE_SETUP:
            cursor.execute(statement)
        for name, definition in _missing().items():
            cursor.execute(f"CREATE TRIGGER {name} {definition}")


@contextmanager
def deleting_revisions() -> Iterator[None]:
    """Lift that one guard for one transaction, which no other sees. Only `remove_source` may."""
    table = "catalog_revision"
    if on_postgresql():
        lift, restore = (f"SET LOCAL catalog_review.removing = '{name}'" for name in (table, ""))
    else:
        name = f"{table}_no_delete"
        lift, restore = f"DROP TRIGGER {name}", f"CREATE TRIGGER {name} {guards(table)[name]}"
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(lift)
        yield
        cursor.execute(restore)


def triggers_installed() -> bool:
    return not _missing()


def _missing() -> dict[str, str]:
    wanted = {} if on_postgresql() else dict(_SQLITE_SEARCH_TRIGGERS)
    for table in guarded_tables():
        wanted |= guards(table)
    with connection.cursor() as cursor:
        if on_postgresql():
            cursor.execute("SELECT tgname FROM pg_trigger WHERE pg_table_is_visible(tgrelid)")
        else:
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        present = {name for (name,) in cursor.fetchall()}
    return {name: definition for name, definition in wanted.items() if name not in present}


def guarded_tables() -> list[str]:
    existing = set(connection.introspection.table_names())
    tables = (model._meta.db_table for model in apps.get_models() if issubclass(model, AppendOnly))
    return [table for table in tables if table in existing]


def guards(table: str) -> dict[str, str]:
    """Trigger definitions by name."""
    if on_postgresql():
        return {
            f"{table}_append_only": f"BEFORE UPDATE OR DELETE OR TRUNCATE ON {table}"
            " EXECUTE FUNCTION refuse_change()"
        }
    refuse = f"BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END"
    return {
        f"{table}_no_update": f"BEFORE UPDATE ON {table} {refuse}",
        f"{table}_no_delete": f"BEFORE DELETE ON {table} {refuse}",
        # REPLACE deletes the row in its way without firing the trigger above.
        f"{table}_no_replace": f"BEFORE INSERT ON {table}"
        f" WHEN EXISTS (SELECT 1 FROM {table} WHERE id = new.id) {refuse}",
    }
