"""Model folders: a manifest with the recipe, the format and a checksum for every file."""

import hashlib
import json
import shutil
import uuid
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from classifiers.contract import ModelError

MANIFEST = "manifest.json"
# Written after training, so it is outside the checksums and the version.
EVALUATION = "evaluation.json"
# The layout of the files that are written. Earlier ones can still be read.
FORMAT = 2


@dataclass(frozen=True, slots=True)
class Manifest:
    recipe: str
    format: int
    checksums: dict[str, str]

    @property
    def version(self) -> str:
        digest = hashlib.sha256(json.dumps(self.checksums, sort_keys=True).encode()).hexdigest()
        return f"{self.recipe}-{digest[:12]}"


def write_model(directory: Path, recipe: str, write: Callable[[Path], None]) -> str:
    """Have `write` fill a new folder, put that in place of `directory`, and give its version."""
    directory = directory.resolve()
    aside = directory.with_name(f".{directory.name}-{uuid.uuid4().hex}")
    replaced = aside.with_name(f"{aside.name}-replaced")
    try:
        check_destination(directory)
        aside.mkdir(parents=True)
        write(aside)
        files = sorted(path for path in aside.rglob("*") if path.is_file())
        checksums = {path.relative_to(aside).as_posix(): _checksum(path) for path in files}
        manifest = Manifest(recipe, FORMAT, checksums)
        (aside / MANIFEST).write_text(json.dumps(asdict(manifest), indent=2) + "\n", "utf-8")
        if directory.exists():
            directory.rename(replaced)
        aside.rename(directory)
        shutil.rmtree(replaced, ignore_errors=True)
    except OSError as error:
        raise ModelError(f"The model cannot be written to {directory}: {error}") from error
    finally:
        shutil.rmtree(aside, ignore_errors=True)
    return manifest.version


def check_destination(directory: Path) -> None:
    """Refuse a place where writing a model would destroy anything but an earlier model."""
    if not directory.exists():
        return
    if not directory.is_dir():
        raise ModelError(f"{directory} is a file. Name a folder for the model.")
    held = {path.name for path in directory.iterdir() if path.name != ".DS_Store"}
    if MANIFEST in held:
        listed = parse_manifest(directory).checksums
        held -= {MANIFEST, EVALUATION, *(name.split("/")[0] for name in listed)}
    if held:
        raise ModelError(
            f"{directory} holds {min(held)}, which is not part of a model. "
            "Name a new or empty folder."
        )


def read_manifest(directory: Path) -> Manifest:
    """Read a model's manifest, and check its format and every file against it."""
    manifest = parse_manifest(directory)
    if manifest.format not in range(1, FORMAT + 1):
        raise ModelError(
            f"The model in {directory} has format {manifest.format}, and this version of the "
            f"program reads formats 1 to {FORMAT}. Train it again."
        )
    for name, checksum in manifest.checksums.items():
        path = directory / name
        if not path.is_file() or _checksum(path) != checksum:
            raise ModelError(
                f"The model in {directory} is damaged: {name} is missing or has changed. "
                "Install or train it again."
            )
    return manifest


def parse_manifest(directory: Path) -> Manifest:
    path = directory / MANIFEST
    if not path.is_file():
        raise ModelError(f"{directory} is not a model folder: it has no {MANIFEST}.")
    try:
        record = json.loads(path.read_bytes())
        return Manifest(str(record["recipe"]), record["format"], dict(record["checksums"]))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{path} cannot be read as a model's manifest: {error}") from error


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
