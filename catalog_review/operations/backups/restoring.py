"""Restore a backup into either database. A restore that fails changes nothing."""

import hashlib
import json
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from catalog_review.catalog.triggers import install_triggers
from catalog_review.core.database import insert_rows, on_postgresql
from catalog_review.core.errors import Refused
from catalog_review.operations.backups import layout
from catalog_review.operations.backups.installation import (
    holds_data,
    is_open_elsewhere,
    migration_lock,
    present_tables,
)
from catalog_review.operations.backups.writing import write_safety_backup

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError)


def restore_backup(path: Path, overwrite: bool = False) -> Path | None:
    """Returns where the data that it replaced was saved, if there was any."""
    with path.open("rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            manifest = _verified_manifest(archive)
        except (*DAMAGE, OSError) as error:
            raise Refused(f"{path} is damaged, or is not a backup. Nothing was changed.") from error
        with migration_lock():
            replaced = _set_present_data_aside(overwrite) if holds_data() else None
            with _emptied_postgresql() if on_postgresql() else _new_sqlite_file():
                if manifest["migrations"]:
                    _fill(archive, manifest)
                call_command("migrate", verbosity=0, interactive=False)
    return replaced


def _verified_manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    manifest = json.loads(archive.read(layout.MANIFEST))
    manifest["migrations"] = [(app, name) for app, name in manifest["migrations"]]
    unknown = set(manifest["migrations"]) - set(MigrationLoader(None).graph.nodes)
    if manifest["format"] != layout.FORMAT or unknown:
        raise Refused("This backup was made by a newer version of Catalog Review. Install that.")
    for label in layout.tables_after(manifest["migrations"]):
        digest = hashlib.sha256()
        with archive.open(layout.member_name(label)) as member:
            while block := member.read(2**20):
                digest.update(block)
        if digest.hexdigest() != manifest["tables"][label]["sha256"]:
            raise ValueError(f"{label} does not match its checksum")
    return manifest


def _set_present_data_aside(overwrite: bool) -> Path:
    if not overwrite:
        raise Refused(
            "This installation already holds data. Restore into a new data folder or"
            " database, or add --overwrite to replace it."
        )
    if is_open_elsewhere():
        raise Refused(
            "Catalog Review is running, or another program has its database open. What people"
            " saved meanwhile would be lost, so stop the server and its workers first."
            " Nothing was changed."
        )
    return write_safety_backup("restore")


def _fill(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> None:
    executor = MigrationExecutor(connection)
    migrations = manifest["migrations"]
    # Only each app's latest: naming an earlier one as well would mean going back to it.
    executor.migrate(list(dict(sorted(migrations)).items()))
    install_triggers()
    tables = layout.tables_after(migrations)
    with connection.constraint_checks_disabled(), transaction.atomic():
        if on_postgresql():
            # A migration leaves the constraints that it adds immediate.
            with connection.cursor() as cursor:
                cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        for label, model in tables.items():
            names = manifest["tables"][label]["fields"]
            fields = {field.name: field for field in model._meta.concrete_fields}
            readers = [
                (at, read) for at, name in enumerate(names) if (read := _reader(fields[name]))
            ]
            with archive.open(layout.member_name(label)) as member:
                for rows in map(json.loads, member):
                    for at, read in readers:
                        for row in rows:
                            row[at] = read(row[at])
                    insert_rows(model, names, rows)
        connection.check_constraints()
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), [*tables.values()]):
                cursor.execute(statement)


def _reader(field: models.Field) -> Callable[[Any], Any] | None:
    """Turns back what JSON had to hold as text."""
    if isinstance(field, models.DateTimeField):
        return field.to_python
    as_text = models.BinaryField | models.DateField | models.DecimalField | models.UUIDField
    if isinstance(field, as_text | models.DurationField):
        return lambda value: field.get_db_prep_save(field.to_python(value), connection)
    return None


@contextmanager
def _emptied_postgresql() -> Iterator[None]:
    """One transaction that starts by dropping this product's tables, and no others."""
    with transaction.atomic():
        ours = {model._meta.db_table for model in present_tables().values()}
        recorder = MigrationRecorder(connection)
        with connection.cursor() as cursor:
            for table in ours:
                cursor.execute(f'DROP TABLE "{table}" CASCADE')
            if ours:
                cursor.execute("DELETE FROM django_session")
        for app, name in layout.own_migrations(recorder.applied_migrations()):
            recorder.record_unapplied(app, name)
        yield
        # Until the planner has statistics, a filter of a large queue takes seconds.
        with connection.cursor() as cursor:
            for model in present_tables().values():
                cursor.execute(f'ANALYZE "{model._meta.db_table}"')


@contextmanager
def _new_sqlite_file() -> Iterator[None]:
    """Build the database aside, then let SQLite copy it over the real one in one transaction."""
    real = connection.settings_dict["NAME"]
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR, prefix=".restore-") as folder:
        draft = Path(folder, "draft.sqlite3")
        connection.close()
        connection.settings_dict["NAME"] = draft
        try:
            yield
        finally:
            connection.close()
            connection.settings_dict["NAME"] = real
        with closing(sqlite3.connect(draft)) as source, closing(sqlite3.connect(real)) as target:
            source.backup(target)
