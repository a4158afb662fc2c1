"""Sharing SQLite's single writer between processes."""

import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.db import OperationalError, connection
from django.db.backends.base.base import BaseDatabaseWrapper

from catalog_review.core.database import on_postgresql

POLL_MILLISECONDS = 2
_NORMAL, _MEMORY = 1, 2
# Each large insert would otherwise write a journal of its own to a temporary file.
_IN_BULK = {"synchronous": _NORMAL, "temp_store": _MEMORY}
_WRITES = ("BEGIN", "INSERT", "UPDATE", "DELETE")


def poll_for_the_lock(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Receives `connection_created`."""
    if connection.vendor == "sqlite" and _polling not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _polling)


def give_way() -> None:
    """Call between long transactions. SQLite has no queue, so others get in only at a gap."""
    if not on_postgresql():
        time.sleep(2 * POLL_MILLISECONDS / 1000)


@contextmanager
def syncing_later() -> Iterator[None]:
    """For work that can be repeated: a power cut may undo its last commits, and damages nothing.

    They reach the disk with the next ordinary commit, or when the last connection closes.
    """
    if on_postgresql() or connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        usual = {name: cursor.execute(f"PRAGMA {name}").fetchone()[0] for name in _IN_BULK}
    _set(_IN_BULK | {"synchronous": min(usual["synchronous"], _IN_BULK["synchronous"])})
    try:
        yield
    finally:
        _set(usual)


def _set(pragmas: Mapping[str, int]) -> None:
    with connection.cursor() as cursor:
        for name, value in pragmas.items():
            cursor.execute(f"PRAGMA {name} = {value}")


def _polling(
    execute: Callable[..., Any], sql: str, parameters: Any, many: bool, context: dict[str, Any]
) -> Any:
    """Left to itself, SQLite soon tries only ten times a second, and misses every short gap."""
    database = context["connection"].connection
    if database.in_transaction or many or not sql.startswith(_WRITES):
        return execute(sql, parameters, many, context)
    (patience,) = database.execute("PRAGMA busy_timeout").fetchone()
    deadline = time.monotonic() + patience / 1000
    database.execute(f"PRAGMA busy_timeout = {POLL_MILLISECONDS}")
    try:
        while True:
            try:
                return execute(sql, parameters, many, context)
            except OperationalError as error:
                code = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF
                if code != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
    finally:
        database.execute(f"PRAGMA busy_timeout = {patience}")
