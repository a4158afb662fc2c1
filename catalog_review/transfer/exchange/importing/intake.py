"""Takes in files, folders and zips, and queues their import."""

import io
import shutil
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from django.db import transaction

from catalog_review.catalog.models import Source
from catalog_review.core.accounts.models import User
from catalog_review.core.errors import Refused
from catalog_review.core.files.storage import local_copy, store_file
from catalog_review.core.formats.limits import MAX_FILE_BYTES, MEGABYTE
from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.zips import check_expansion
from catalog_review.core.jobs.models import Job, Lane
from catalog_review.core.jobs.queue import enqueue
from catalog_review.transfer.exchange.models import Import, Upload

SAMPLE = Path(__file__).parents[1] / "sample" / "pellowe-papers.xml"
# In a folder or a zip, files with other endings are passed over.
CATALOGUE_SUFFIXES = {
    ".xml",
    ".ead",
    ".csv",
    ".tsv",
    ".tab",
    ".xlsx",
    ".xls",
    ".ods",
    ".mrc",
    ".marc",
    ".marcxml",
}
TEXT_SAMPLE_BYTES = 65_536
LARGEST_INTERACTIVE_UPLOAD = MEGABYTE // 2
MOST_INTERACTIVE_FILES = 50
PASSED_OVER = "It does not look like a catalogue file. Import it by itself if it is one."


def import_files(
    files: Iterable[tuple[str, IO[bytes]]],
    user: User | None = None,
    replaces: Source | None = None,
    ask: bool = True,
) -> Upload:
    """Keep these named, seekable streams and queue one job that imports them in order."""
    return start_upload([prepare(name, stream, replaces) for name, stream in files], user, ask)


def prepare(name: str, stream: IO[bytes], replaces: Source | None = None) -> Import:
    """An unsaved import of a stream, whose bytes are now in the database."""
    item = Import(name=plain_name(name), source=replaces)
    if stream.seek(0, 2) > MAX_FILE_BYTES:
        item.state = Import.State.FAILED
        item.messages = [f"The file is larger than the limit of {MAX_FILE_BYTES // MEGABYTE:,} MB."]
    else:
        item.file = store_file(stream)
    return item


@transaction.atomic
def start_upload(items: list[Import], user: User | None, ask: bool = True) -> Upload:
    """With `ask`, a new version waits for an answer before it withdraws or changes much."""
    upload = Upload.objects.create(created_by=user)
    for item in items:
        item.upload, item.asks_first = upload, ask
    Import.objects.bulk_create(items, 500)
    queue_imports([item for item in items if item.state == Import.State.WAITING], user)
    return upload


def read_again(
    sources: Iterable[Source], user: User | None, doing: str = "Checking what is public in"
) -> Job | None:
    """Queue a new reading of files that are already here. Each record stays with its unit."""
    items = Import.objects.bulk_create(
        Import(purpose=Import.Purpose.REREAD, source=source, name=source.name, file=source.file)
        for source in sources
    )
    return queue_imports(items, user, doing)


def queue_imports(items: list[Import], user: User | None, doing: str = "Importing") -> Job | None:
    if not items:
        return None
    size = sum(item.file.size for item in items if item.file)
    is_small = size <= LARGEST_INTERACTIVE_UPLOAD and len(items) <= MOST_INTERACTIVE_FILES
    job = enqueue(
        "exchange.import",
        title=f"{doing} {items[0].name if len(items) == 1 else f'{len(items):,} files'}",
        user=user,
        lane=Lane.INTERACTIVE if is_small and not any(map(_is_zip, items)) else Lane.BULK,
    )
    for item in items:
        item.job, item.state = job, Import.State.WAITING
    Import.objects.bulk_update(items, ["job", "state", "mapping"], 500)
    return job


def prepare_paths(paths: Iterable[Path]) -> Iterator[Import]:
    """Files as they are, and all that folders hold."""
    paths = list(paths)
    if missing := [path for path in paths if not path.exists()]:
        raise Refused(f"{missing[0]} does not exist.")
    for given in paths:
        is_folder = given.is_dir()
        for path in sorted(given.rglob("*")) if is_folder else [given]:
            if is_folder and (not path.is_file() or _is_clutter(path.relative_to(given).parts)):
                continue
            is_wanted = not is_folder or path.suffix.lower() == ".zip"
            if not (is_wanted or _is_catalogue(path.name, partial(io.FileIO, path))):
                yield _passed_over(path.name)
                continue
            with path.open("rb") as stream:
                yield prepare(path.name, stream)


def unpack(item: Import) -> list[Import] | None:
    """Unsaved imports of a zip's members, or None if the file is no zip."""
    assert item.file
    if not _is_zip(item):
        return None
    with local_copy(item.file) as path:
        try:
            with zipfile.ZipFile(path) as archive:
                check_expansion(archive.infolist())
                members = [
                    _prepare_member(archive, member)
                    for member in sorted(archive.infolist(), key=lambda member: member.filename)
                    if not member.is_dir() and not _is_clutter(PurePosixPath(member.filename).parts)
                ]
        except RuntimeError as error:
            raise FormatError("The zip has a password or an unusual compression.") from error
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError) as error:
            raise FormatError(f"The zip is damaged ({error}).") from error
    if not any(member.file for member in members):
        raise FormatError("The zip holds no catalogue files.")
    return members


def _is_zip(item: Import) -> bool:
    return item.name.lower().endswith(".zip")


def _prepare_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Import:
    if not _is_catalogue(member.filename, partial(archive.open, member)):
        return _passed_over(member.filename)
    with archive.open(member) as packed, tempfile.TemporaryFile() as unpacked:
        shutil.copyfileobj(packed, unpacked)
        return prepare(member.filename, unpacked)


def _is_catalogue(name: str, open_file: Callable[[], IO[bytes]]) -> bool:
    """CONTENTdm and Excel save a table as .txt, but so does whoever writes a read-me file."""
    suffix = PurePosixPath(name).suffix.lower()
    if suffix != ".txt":
        return suffix in CATALOGUE_SUFFIXES
    with open_file() as stream:
        # In UTF-16, every other byte of a line break is zero.
        lines = stream.read(TEXT_SAMPLE_BYTES).replace(b"\0", b"").splitlines()
    return 2 * sum(b"\t" in line.strip() for line in lines) >= len(lines) > 1


def _passed_over(name: str) -> Import:
    return Import(name=plain_name(name), state=Import.State.SKIPPED, messages=[PASSED_OVER])


def _is_clutter(parts: tuple[str, ...]) -> bool:
    """What macOS, Excel and version control leave beside real files."""
    return any(part != ".." and part.startswith((".", "~$", "__MACOSX")) for part in parts)


def plain_name(name: str) -> str:
    """The last part of a path, without characters that cannot be shown."""
    last = unicodedata.normalize("NFC", name.replace("\\", "/").rpartition("/")[2])
    return "".join(c if c.isprintable() else "_" for c in last)[-250:] or "catalogue"
