"""Read a scheme of categories from a table or from SKOS."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ..results import AuditError
from ..tables import read_rows, several, tidy_name, yes_or_no
from .skos import SKOS_SUFFIXES, read_skos
from .tree import Category

MAX_CATEGORIES = 500_000
_ALIASES = {
    "id": ["key", "identifier", "category id", "uri"],
    "parent": ["parents", "parent id", "broader"],
    "label": ["name", "title", "caption", "heading", "preflabel"],
    "code": ["notation", "range"],
    "group": ["tag"],
}


def read_scheme(path: Path) -> list[Category]:
    """The categories of a scheme file."""
    reader = read_skos if path.suffix.lower() in SKOS_SUFFIXES else _read_table
    categories = list(islice(reader(path), MAX_CATEGORIES + 1))
    if len(categories) > MAX_CATEGORIES:
        raise AuditError(f"A scheme may have up to {MAX_CATEGORIES:,} categories.")
    if not categories:
        raise AuditError("The file has no categories.")
    keys = {category.key for category in categories}
    for category in categories:
        # A column of numbers with an empty cell, the root's, is often saved as 1.0, 2.0 and so on.
        category.parents = [p if p in keys else p.removesuffix(".0") for p in category.parents]
    return categories


def _read_table(path: Path) -> Iterator[Category]:
    optional = ["label", "code", "group", "topic", "start"]
    for line, row in read_rows(path, ["id", "parent"], optional, _ALIASES):
        if not row["id"]:
            raise AuditError(f"Line {line} has no id.")
        yield Category(
            key=row["id"],
            label=row.get("label", ""),
            parents=several(row["parent"]),
            code=row.get("code", ""),
            group=tidy_name(row.get("group", "")),
            topic=tidy_name(row.get("topic", "")),
            start=yes_or_no(row, "start", line) == 1,
        )
