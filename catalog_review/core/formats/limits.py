"""Limits on what is read, all far above what archives really have."""

from pathlib import Path

from .records import FormatError

MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 2048 * MEGABYTE
# XML elements inside one another. The deepest real finding aids reach about 25.
MAX_DEPTH = 150
MAX_FIELD_CHARACTERS = 1_000_000
# One unit, without the units below it, is held in memory whole.
MAX_UNIT_BYTES = 64 * MEGABYTE
MAX_UNIT_ELEMENTS = 1_000_000
# What one entity, and all uses of a file's own entities together, may expand to.
MAX_ENTITY_CHARACTERS = 1_000_000
MAX_EXPANDED_CHARACTERS = 20_000_000
MAX_ENTITY_DEPTH = 20
MAX_ENTITIES = 5_000
MAX_ZIP_BYTES = 4096 * MEGABYTE
MAX_ZIP_MEMBERS = 50_000
MAX_ZIP_RATIO = 500


def check_file_size(path: Path) -> None:
    """Refuse a file that is empty or too large."""
    size = path.stat().st_size
    if not size:
        raise FormatError("The file is empty.")
    if size > MAX_FILE_BYTES:
        raise FormatError(
            f"The file is larger than the limit of {MAX_FILE_BYTES // MEGABYTE:,} MB. "
            "Export it in parts."
        )


def check_field_length(text: str) -> None:
    """Refuse text that is too long for one field."""
    if len(text) > MAX_FIELD_CHARACTERS:
        raise FormatError(
            f"A field is longer than the limit of {MAX_FIELD_CHARACTERS:,} characters."
        )
