"""Full-text search. Matches are ordered a window at a time, so size does not slow it."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db import connection

from catalog_review.accounts.models import User
from catalog_review.catalog.models import SearchEntry
from catalog_review.catalog.ranking import Hit, Query, ordered
from catalog_review.catalog.triggers import POSTGRESQL_WORDS
from catalog_review.database import on_postgresql

Scope = SearchEntry.Scope

WINDOW = 1000
GROUPINGS = {
    "fonds": "Fonds",
    "language": "Language of material",
    "century": "Century",
    "level": "Level of description",
}
_GROUP_OF: dict[str, Callable[[dict[str, Any]], Any]] = {
    "fonds": lambda row: row["fonds_id"],
    "language": lambda row: json.loads(row["languages"])[:1],
    "century": lambda row: row["year_from"] and row["year_from"] // 100,
    "level": lambda row: row["level"],
}


@dataclass(frozen=True)
class Results:
    """A hit's id is its unit's."""

    hits: list[Hit]
    only_in_earlier_wording: set[int]
    # Pass it as `after` to search the matches beyond this window.
    next_window: int | None


def search(
    user: User | None,
    query: Query,
    ordering: str = "relevance",
    grouping: str = "fonds",
    fonds_id: int | None = None,
    after: int = 0,
) -> Results:
    """With no user, search what is public."""
    if not query.terms:
        return Results([], set(), None)
    scope = Scope.EARLIER_WORDING if user and user.is_archivist else Scope.PUBLIC
    rows = _matching_rows(query, scope, fonds_id, after)
    narrowest: dict[int, dict[str, Any]] = {}
    for row in sorted(rows[:WINDOW], key=lambda row: row["scope"]):
        narrowest.setdefault(row["unit_id"], row)
    group_of = _GROUP_OF[grouping]
    hits = [
        Hit(unit_id, row["title"], row["words"], row["year_from"], str(group_of(row)))
        for unit_id, row in narrowest.items()
    ]
    return Results(
        ordered(hits, query, ordering),
        {unit_id for unit_id, row in narrowest.items() if row["scope"] == Scope.EARLIER_WORDING},
        rows[WINDOW - 1]["id"] if len(rows) > WINDOW else None,
    )


def _matching_rows(
    query: Query, scope: int, fonds_id: int | None, after: int
) -> list[dict[str, Any]]:
    if on_postgresql():
        entries, key = "catalog_searchentry e", "e.id"
        conditions = [f"{POSTGRESQL_WORDS} @@ %s::tsquery"]
        values: list[Any] = [_expression(query, "'", " & ", " | ")]
    else:
        entries = "catalog_search s CROSS JOIN catalog_searchentry e ON e.id = s.rowid"
        key = "s.rowid"
        conditions = ["catalog_search MATCH %s"]
        values = [_expression(query, '"', " AND ", " OR ")]
    for phrase, *_ in query.terms:
        if " " in phrase:
            conditions.append("' ' || e.words || ' ' LIKE %s")
            values.append(f"% {phrase} %")
    if fonds_id:
        conditions.append("u.fonds_id = %s")
        values.append(fonds_id)
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT e.id, e.unit_id, e.scope, e.words, u.title, u.fonds_id, u.year_from, u.level,"
            " CAST(u.material_languages AS text) AS languages"
            f" FROM {entries} JOIN catalog_unit u ON u.id = e.unit_id"
            f" WHERE {' AND '.join(conditions)} AND e.scope <= %s AND {key} > %s"
            f" ORDER BY {key} LIMIT %s",
            [*values, int(scope), after, WINDOW + 1],
        )
        names = [column[0] for column in cursor.description or ()]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]


def _expression(query: Query, quote: str, both: str, either: str) -> str:
    """A word holds only letters and digits, so it is safe inside either database's quotes."""

    def every_word(form: str) -> str:
        return both.join(f"{quote}{word}{quote}" for word in form.split())

    return both.join(f"({either.join(map(every_word, forms))})" for forms in query.terms)
