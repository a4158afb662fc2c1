"""Write a backup from a snapshot, while the installation is in use."""

import base64
import hashlib
import json
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import OperationalError, connection, models, transaction
from django.utils import timezone

from catalog_review.core.database import batched, on_postgresql
from catalog_review.core.disk import disk_problem
from catalog_review.core.errors import Refused
from catalog_review.core.outputs import atomic_write
from catalog_review.operations.backups import layout
from catalog_review.operations.backups.installation import applied_migrations, holds_data


def write_backup(path: Path) -> bool:
    """Returns whether there was anything to save. Only its owner can read a new file."""
    if path.is_dir() or not path.parent.is_dir():
        raise Refused(f"{path} must name a file in a folder that exists.")
    if path.exists() and path.stat().st_size and not _is_backup(path):
        raise Refused(f"{path} exists and is not a backup, so it was left alone.")
    with atomic_write(path) as draft, _readable_database(draft.parent):
        if path.exists() and path.stat().st_size and not holds_data():
            raise Refused(f"{empty_installation_warning()} So the backup in {path} was left alone.")
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
            _write_all(archive)
        return holds_data()


def empty_installation_warning() -> str:
    where = "The database in DATABASE_URL" if on_postgresql() else f"The folder {settings.DATA_DIR}"
    return f"{where} holds no accounts and no catalogue. Is it the right one?"


def write_safety_backup(occasion: str) -> Path:
    folder = settings.DATA_DIR / "backups"
    folder.mkdir(exist_ok=True)
    path = folder / f"before-{occasion}-{timezone.localtime():%Y-%m-%d-%H%M%S}.zip"
    write_backup(path)
    return path


def _is_backup(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, layout.MANIFEST).exists()


def _write_all(archive: zipfile.ZipFile) -> None:
    with _snapshot():
        migrations = applied_migrations()
        manifest = {
            "format": layout.FORMAT,
            "taken_at": timezone.now().isoformat(),
            "migrations": migrations,
            "tables": {
                label: _write_table(archive, label, model)
                for label, model in layout.tables_after(migrations).items()
            },
        }
    archive.writestr(layout.MANIFEST, json.dumps(manifest, indent=1))


def _write_table(archive: zipfile.ZipFile, label: str, model: type[models.Model]) -> dict[str, Any]:
    fields = model._meta.concrete_fields
    holds_files = any(isinstance(field, models.BinaryField) for field in fields)
    size = 1 if holds_files else 200
    rows = model._base_manager.order_by("pk").values_list(*(field.attname for field in fields))
    if label in layout.KEPT_EMPTY:
        rows = rows.none()
    digest = hashlib.sha256()
    with archive.open(layout.member_name(label), "w", force_zip64=True) as member:
        for batch in batched(rows.iterator(chunk_size=size), size):
            line = json.dumps(batch, default=_as_text, separators=(",", ":")).encode() + b"\n"
            digest.update(line)
            member.write(line)
    return {"fields": [field.name for field in fields], "sha256": digest.hexdigest()}


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


@contextmanager
def _readable_database(spare_folder: Path) -> Iterator[None]:
    """SQLite cannot open a database on a full or read-only disk, so a copy is read instead.

    Nobody else has it open then, or the files that SQLite needs beside it would be there.
    """
    real = connection.settings_dict["NAME"]
    try:
        connection.introspection.table_names()
    except OperationalError as error:
        if on_postgresql() or not disk_problem(error):
            raise
        connection.close()
        for ending in ("", "-wal"):
            if Path(f"{real}{ending}").exists():
                shutil.copyfile(f"{real}{ending}", spare_folder / f".database{ending}")
        connection.settings_dict["NAME"] = spare_folder / ".database"
    try:
        yield
    finally:
        if connection.settings_dict["NAME"] != real:
            connection.close()
            connection.settings_dict["NAME"] = real


@contextmanager
def _snapshot() -> Iterator[None]:
    """Read every table as it stood at one moment, without holding up writers."""
    with connection.cursor() as cursor:
        if on_postgresql():
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
        else:
            # Django's own transactions take SQLite's write lock.
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
