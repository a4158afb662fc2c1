"""Store files in the database and read them back, in chunks."""

import hashlib
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from django.db import transaction
from django.db.models import ProtectedError

from catalog_review.core.files.models import Chunk, StoredFile

CHUNK_BYTES = 4 * 1024**2


def store_file(stream: IO[bytes]) -> StoredFile:
    """Keep a seekable stream. No long transaction is needed: a repeat fills in what is missing."""
    digest = hashlib.sha256()
    for block in _blocks(stream):
        digest.update(block)
    stored, is_new = StoredFile.objects.get_or_create(sha256=digest.hexdigest(), size=stream.tell())
    present = set() if is_new else set(stored.chunks.values_list("number", flat=True))
    for number, block in enumerate(_blocks(stream)):
        if number not in present:
            chunk = Chunk(file=stored, number=number, compressed=zlib.compress(block, 1))
            Chunk.objects.bulk_create([chunk], ignore_conflicts=True)
    return stored


def release(stored: StoredFile | None) -> None:
    """Delete stored bytes unless something else still refers to them."""
    if stored:
        with suppress(ProtectedError), transaction.atomic():
            StoredFile.objects.filter(pk=stored.pk).delete()


def file_blocks(stored: StoredFile) -> Iterator[bytes]:
    for number in range(-(-stored.size // CHUNK_BYTES)):
        yield zlib.decompress(stored.chunks.get(number=number).compressed)


@contextmanager
def local_copy(stored: StoredFile, name: str = "") -> Iterator[Path]:
    """A temporary copy on this machine, with the extension of `name`."""
    suffix = Path(name).suffix
    plain_suffix = suffix if suffix[1:].isalnum() and len(suffix) < 10 else ""
    with tempfile.TemporaryDirectory(prefix="catalog-review-") as folder:
        path = Path(folder, f"file{plain_suffix}")
        with path.open("wb") as copy:
            copy.writelines(file_blocks(stored))
        yield path


def _blocks(stream: IO[bytes]) -> Iterator[bytes]:
    stream.seek(0)
    return iter(partial(stream.read, CHUNK_BYTES), b"")
