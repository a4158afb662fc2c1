"""Read the tables that users upload for an audit."""

import gzip
import math
import re
import unicodedata
import zlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from catalog_review.core.formats.tables.grid import read_dicts

from .gender import named_gender
from .results import AuditError

MAX_BYTES = 500 * 2**20
_YES_NO = {
    **dict.fromkeys(["1", "1.0", "yes", "y", "true", "x"], 1.0),
    **dict.fromkeys(["0", "0.0", "no", "n", "false"], 0.0),
    "": math.nan,
}
# "1.000" and "1,000" are left out: either could be one or a thousand.
_THOUSANDS = re.compile(r"(?!\d+[.,]000$)[1-9]\d{0,2}([.,'\s]\d{3})+")
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)
# What databases and statistics programs write for an empty cell.
_NOTHING = {"NULL", "null", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "None", r"\N", "-"}


def read_rows(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str],
    aliases: Mapping[str, Sequence[str]],
    others: bool = False,
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number and trimmed cells. The file may be gzipped, and end in a total."""
    with TemporaryDirectory() as folder:
        if path.suffix.lower() == ".gz":
            path = _unpack(path, Path(folder) / "table")
        rows = read_dicts(path, required, optional, aliases, others)
        for (line, row), (next_line, _) in pairwise(chain(rows, [(0, {})])):
            if not next_line and _is_total(row):
                break
            cells = ((name, cell.replace("\0", "").strip()) for name, cell in row.items())
            yield line, {name: "" if cell in _NOTHING else cell for name, cell in cells}


def _is_total(row: Mapping[str, str]) -> bool:
    first, *rest = [cell.strip() for cell in row.values() if cell.strip()] or [""]
    return bool(_TOTAL.fullmatch(first)) and not any(map(str.isalpha, "".join(rest)))


def _unpack(packed: Path, target: Path) -> Path:
    try:
        with gzip.open(packed) as source, target.open("wb") as out:
            while chunk := source.read(2**20):
                out.write(chunk)
                if out.tell() > MAX_BYTES:
                    raise AuditError(f"The file unpacks to more than {MAX_BYTES >> 20} MB.")
    except (OSError, EOFError, zlib.error) as error:
        raise AuditError(f"The file cannot be unpacked: {error}.") from error
    return target


def several(cell: str) -> list[str]:
    """The values of a cell, which "|" separates."""
    return [value.strip() for value in cell.split("|") if value.strip()]


def tidy_name(name: str) -> str:
    """A group's or topic's name, the same however it was typed."""
    return " ".join(unicodedata.normalize("NFKC", name).split()).lower().rstrip(".")


def group_name(cell: str) -> str:
    """An item's group, with the usual spellings of a gender made one."""
    name = tidy_name(cell)
    return named_gender(name) or name


def yes_or_no(row: Mapping[str, str], column: str, line: int) -> float:
    """1, 0, or NaN for an empty cell."""
    cell = row.get(column, "")
    if tidy_name(cell) not in _YES_NO:
        raise AuditError(f"Line {line}: “{cell}” in the column {column} should be yes or no.")
    return _YES_NO[tidy_name(cell)]


def whole_number(row: Mapping[str, str], column: str, line: int) -> float:
    """A count, or NaN for an empty cell."""
    cell = row.get(column, "")
    digits = cell.removeprefix("#").removesuffix(".0").removesuffix(",0").removesuffix(".")
    if _THOUSANDS.fullmatch(digits):
        digits = re.sub(r"\D", "", digits)
    if cell and not (digits.isdecimal() and len(digits) < 16):
        raise AuditError(
            f"Line {line}: “{cell}” in the column {column} should be a whole number in digits only."
        )
    return float(digits) if cell else math.nan
