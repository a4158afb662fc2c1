"""Locks, bulk inserts, index hints and collation, which differ between SQLite and PostgreSQL."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import connection, models
from django.db.models.expressions import RawSQL
from pydantic_core import to_json

T = TypeVar("T")

# The most that every version allows in one statement.
SQLITE_VARIABLES = 999


def on_postgresql() -> bool:
    return connection.vendor == "postgresql"


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def id_list(ids: Iterable[int]) -> RawSQL | list[int]:
    """For an `__in` filter. The ORM takes longer over a list than the database over its rows."""
    listed = ",".join(map("{:d}".format, ids))
    return RawSQL(listed, ()) if listed else []


def text_list(texts: Sequence[str]) -> RawSQL | list[str]:
    """The same for a few thousand strings at most."""
    return RawSQL(",".join(["%s"] * len(texts)), texts) if texts else []


def plain_rows(values: models.QuerySet) -> list[tuple[Any, ...]]:
    """A `values_list` without the ORM's slow conversions: booleans may be 0 or 1, JSON is text."""
    try:
        sql, parameters = values.query.sql_with_params()
    except EmptyResultSet:
        return []
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()


def lock(name: str) -> None:
    """Hold a named lock until the transaction ends. SQLite has one writer at a time anyway."""
    if on_postgresql():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [zlib.crc32(name.encode())])


def insert_rows(
    model: type[models.Model],
    fields: Sequence[str],
    rows: Sequence[Sequence[Any]],
    on_conflict: str = "",
) -> None:
    """Insert plain rows, several times faster than bulk_create. Give every required field."""
    if not rows:
        return
    by_name = {field.name: field for field in model._meta.concrete_fields}
    columns = [by_name[name] for name in fields]
    if any(isinstance(column, models.JSONField | models.DateTimeField) for column in columns):
        rows = list(zip(*map(_adapted, columns, zip(*rows, strict=True)), strict=True))
    names = ", ".join(f'"{column.column}"' for column in columns)
    head = f'INSERT INTO "{model._meta.db_table}" ({names}) VALUES'
    tail = f"ON CONFLICT {on_conflict}" if on_conflict else ""
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if on_postgresql():
            # Some platforms have no psycopg2, and SQLite needs none.
            from psycopg2.extras import execute_values

            execute_values(cursor.cursor, f"{head} %s {tail}", rows, page_size=2000)
        else:
            # With a statement for each row, the full-text index would write a segment for each.
            marks = f"({','.join('?' * len(columns))})"
            for some in batched(rows, SQLITE_VARIABLES // len(columns)):
                statement = f"{head} {','.join([marks] * len(some))} {tail}"
                connection.connection.execute(statement, list(chain.from_iterable(some)))


def reserve_ids(model: type[models.Model], count: int) -> Sequence[int]:
    """Ascending ids for rows that this transaction will insert before it reserves more."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if on_postgresql():
            cursor.execute(
                "SELECT nextval(name) FROM pg_get_serial_sequence(%s, 'id') name,"
                " generate_series(1, %s)",
                [table, count],
            )
            return [row[0] for row in cursor.fetchall()]
        cursor.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s", [table])
        first = cursor.fetchone()[0] + 1
    return range(first, first + count)


def using_index(index: str | None, rows: models.QuerySet) -> tuple[str, Sequence[Any]]:
    """SQL and parameters that name the index for SQLite, which the ORM cannot do. None is by id.

    SQLite has no statistics here, and its own choice takes seconds at a million flags.
    """
    sql, parameters = rows.query.sql_with_params()
    if on_postgresql():
        return sql, parameters
    table = f'FROM "{rows.model._meta.db_table}"'
    hint = f"INDEXED BY {index}" if index else "NOT INDEXED"
    return sql.replace(table, f"{table} {hint}", 1), parameters


class OrderedTextField(models.TextField):
    """Text that sorts by code point on both databases, so a prefix is an index range."""

    def db_parameters(self, connection: Any) -> Any:
        collation = "C" if connection.vendor == "postgresql" else None
        return {**super().db_parameters(connection), "collation": collation}


def _adapted(column: models.Field, values: Sequence[Any]) -> Sequence[Any]:
    if isinstance(column, models.JSONField):
        return [None if value is None else to_json(value).decode() for value in values]
    if isinstance(column, models.DateTimeField):
        adapted = {value: connection.ops.adapt_datetimefield_value(value) for value in set(values)}
        return [adapted[value] for value in values]
    return values
