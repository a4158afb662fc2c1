"""Store an audit and enqueue its job, or delete it."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.core.files import File
from django.db import transaction

from catalog_review.core.accounts.models import User
from catalog_review.core.files.storage import release, store_file
from catalog_review.core.jobs.queue import cancel, enqueue

from .models import Audit, AuditFile
from .results import AuditError

DEFAULT_SEED = 1
LARGEST_SEED = 2**31 - 1


def start_audit(
    kind: str,
    options: Mapping[str, Any],
    files: Mapping[str, File],
    seed: int = DEFAULT_SEED,
    user: User | None = None,
) -> Audit:
    """Store an audit's files, by role, and queue it."""
    for file in files.values():
        if file.size > settings.MAX_UPLOAD_BYTES:
            raise AuditError(f"{file.name} is over {settings.MAX_UPLOAD_BYTES >> 20:,} MB.")
    uploads = [
        AuditFile(role=role, name=PurePath(file.name or role).name, file=store_file(file))
        for role, file in files.items()
    ]
    names = {upload.role: upload.name for upload in uploads}
    if kind == Audit.Kind.HIERARCHY:
        schemes = (names.get(role, options.get(role)) for role in ("scheme", "second_scheme"))
        subject = " and ".join(filter(None, schemes))
    else:
        subject = names.get("table", "The catalogue")
    return _queue(Audit(kind=kind, subject=subject, options=options, seed=seed), uploads, user)


def run_again(earlier: Audit, user: User) -> Audit:
    """Queue an audit with the same files, options and seed, on the catalogue as it is now."""
    audit = Audit(
        kind=earlier.kind, subject=earlier.subject, options=earlier.options, seed=earlier.seed
    )
    files = [AuditFile(role=f.role, name=f.name, file_id=f.file_id) for f in earlier.files.all()]
    return _queue(audit, files, user)


@transaction.atomic
def delete_audit(audit: Audit, user: User) -> None:
    """Stop it if it is running, and delete its result and the files that only it uses."""
    if not audit.may_be_deleted_by(user):
        raise PermissionDenied("Only a manager, or the person who ran it, can delete an audit.")
    if audit.job:
        cancel(audit.job)
    files = [upload.file for upload in audit.files.select_related("file")]
    audit.delete()
    for stored in files:
        release(stored)


@transaction.atomic
def _queue(audit: Audit, files: list[AuditFile], user: User | None) -> Audit:
    audit.created_by = user
    audit.job = enqueue("audit", title=f"{audit}: {audit.subject}", user=user)
    audit.save()
    for file in files:
        file.audit = audit
    AuditFile.objects.bulk_create(files)
    return audit
