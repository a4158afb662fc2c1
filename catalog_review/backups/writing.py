"""Takes a backup while people go on working."""

import base64
import hashlib
import json
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection, models, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from catalog_review.backups import layout
from catalog_review.database import batched, on_postgresql
from catalog_review.errors import Refused


def write_backup(path: Path) -> None:
    """The file appears only once it is whole, and only its owner can read it."""
    if path.is_dir() or not path.parent.is_dir():
        raise Refused(f"{path} must name a file in a folder that exists.")
    if path.exists() and path.stat().st_size and not _is_backup(path):
        raise Refused(f"{path} exists and is not a backup, so it was left alone.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
            _write_all(archive)
        draft.replace(path)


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
        migrations = layout.own_migrations(MigrationRecorder(connection).applied_migrations())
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
