"""Remember the files that were written here, by their digests."""

import hashlib
from pathlib import Path

from catalog_review.catalog.models import Source
from catalog_review.transfer.exchange.models import Download

NOTHING_CHANGED = "No file differs from the one that was last imported."


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def remember_download(path: Path) -> None:
    sha256 = digest_of(path)
    is_revised = not Source.objects.filter(file__sha256=sha256).exists()
    Download.objects.get_or_create(sha256=sha256, defaults={"is_revised": is_revised})


def is_download(sha256: str) -> bool:
    return Download.objects.filter(sha256=sha256).exists()


def is_revised_download(sha256: str) -> bool:
    return Download.objects.filter(sha256=sha256, is_revised=True).exists()
