"""Write a command's output files atomically."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from catalog_review.core.errors import Refused


@contextmanager
def staging_folder(folder: Path) -> Iterator[Path]:
    """A temporary folder on the same disk, from which a file can be renamed into `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".partial-") as staging:
        yield Path(staging)


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` if the block ends without fault."""
    if path.is_dir():
        raise Refused(f"{path} is a folder. Name a file.")
    path = path.resolve()
    with staging_folder(path.parent) as staging:
        yield staging / path.name
        move_into_place(staging / path.name, path)


def move_into_place(draft: Path, path: Path) -> None:
    with draft.open("r+b") as file:
        # A full network disk may not say so before this.
        os.fsync(file.fileno())
    if path.exists():
        shutil.copymode(path, draft)
    draft.replace(path)
