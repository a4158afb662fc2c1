"""Remember the files that were written here, by their digests."""

import hashlib
from pathlib import Path

from catalog_review.transfer.exchange.models import Download


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def remember_download(path: Path) -> None:
    Download.objects.get_or_create(sha256=digest_of(path))


def is_download(sha256: str) -> bool:
    return Download.objects.filter(sha256=sha256).exists()
