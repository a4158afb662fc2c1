"""Model folders: a manifest with the recipe, the format and a checksum for every file."""

import hashlib
import json
import shutil
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from classifiers.contract import Classifier, ModelError

SHIPPED = Path(__file__).with_name("shipped")
MANIFEST = "manifest.json"
# Written after training, so it is outside the checksums and the version.
EVALUATION = "evaluation.json"
# Raise this when a change to the code makes older model files unusable.
FORMAT = 1
# Raise this when rules or reasons change: stored results are keyed by the version.
RULES = 1


@dataclass(frozen=True, slots=True)
class Manifest:
    recipe: str
    checksums: dict[str, str]

    @property
    def version(self) -> str:
        digest = hashlib.sha256(json.dumps(self.checksums, sort_keys=True).encode()).hexdigest()
        return f"{self.recipe}-{FORMAT}.{RULES}-{digest[:12]}"


def write_model(directory: Path | str, recipe: str, write: Callable[[Path], None]) -> str:
    """Have `write` fill a new folder, put that in place of `directory`, and give its version."""
    directory = Path(directory).resolve()
    aside = directory.with_name(f".{directory.name}-{uuid.uuid4().hex}")
    replaced = aside.with_name(f"{aside.name}-replaced")
    try:
        check_destination(directory)
        aside.mkdir(parents=True)
        write(aside)
        files = sorted(path for path in aside.rglob("*") if path.is_file())
        checksums = {path.relative_to(aside).as_posix(): _checksum(path) for path in files}
        record = {"recipe": recipe, "format": FORMAT, "checksums": checksums}
        (aside / MANIFEST).write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
        if directory.exists():
            directory.rename(replaced)
        aside.rename(directory)
        shutil.rmtree(replaced, ignore_errors=True)
    except OSError as error:
        raise ModelError(f"The model cannot be written to {directory}: {error}") from error
    finally:
        shutil.rmtree(aside, ignore_errors=True)
    return Manifest(recipe, checksums).version


def check_destination(directory: Path) -> None:
    """Refuse a place where writing a model would destroy anything but an earlier model."""
    if not directory.exists():
        return
    if not directory.is_dir():
        raise ModelError(f"{directory} is a file. Name a folder for the model.")
    held = {path.name for path in directory.iterdir() if path.name != ".DS_Store"}
    if MANIFEST in held:
        listed = _parse(directory)[0].checksums
        held -= {MANIFEST, EVALUATION, *(name.split("/")[0] for name in listed)}
    if held:
        raise ModelError(
            f"{directory} holds {min(held)}, which is not part of a model. "
            "Name a new or empty folder."
        )


def read_manifest(directory: Path | str) -> Manifest:
    """Read a model's manifest, and check its format and every file against it."""
    directory = Path(directory)
    manifest, written_in = _parse(directory)
    if written_in != FORMAT:
        raise ModelError(
            f"The model in {directory} has format {written_in}, and this version of the "
            f"program reads format {FORMAT}. Train it again."
        )
    for name, checksum in manifest.checksums.items():
        path = directory / name
        if not path.is_file() or _checksum(path) != checksum:
            raise ModelError(
                f"The model in {directory} is damaged: {name} is missing or has changed. "
                "Install or train it again."
            )
    return manifest


def load(directory: Path | str | None = None) -> Classifier:
    """Load the model in a folder, or the one that ships with the package."""
    directory = Path(directory or SHIPPED)
    recipe = _parse(directory)[0].recipe
    package = "classifiers.default" if recipe == "default" else "classifiers.paper"
    return import_module(package).load(directory)


def shipped_version() -> str:
    return _parse(SHIPPED)[0].version


def read_evaluation(directory: Path | str | None = None) -> dict[str, Any] | None:
    """The cross-validated figures that are kept beside a model, if any."""
    path = Path(directory or SHIPPED) / EVALUATION
    return json.loads(path.read_bytes()) if path.is_file() else None


def _parse(directory: Path) -> tuple[Manifest, int]:
    path = directory / MANIFEST
    if not path.is_file():
        raise ModelError(f"{directory} is not a model folder: it has no {MANIFEST}.")
    try:
        record = json.loads(path.read_bytes())
        return Manifest(str(record["recipe"]), dict(record["checksums"])), record["format"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{path} cannot be read as a model's manifest: {error}") from error


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
