"""Reads the first entries that match a query from either database's full-text index."""

from typing import Any, NamedTuple

from django.db import connection

from catalog_review.catalog.ranking import Query
from catalog_review.core.database import on_postgresql

# A GIN index gives its matches all at once and in no order. So each word is indexed under the
# number of its entry's block, and blocks are asked in turn until there are enough matches.
# Changing either of these needs a migration that builds the index again.
BLOCK = 16384
INDEXED_WORDS = (
    f"array_to_tsvector(string_to_array((id / {BLOCK})::text || ':'"
    f" || replace(words, ' ', ' ' || (id / {BLOCK})::text || ':'), ' '))"
)
_COLUMNS = "e.id, e.unit_id, e.scope, e.title, e.words"


class IndexMatch(NamedTuple):
    id: int
    unit_id: int
    scope: int
    title: str
    words: str


def first_matches(
    query: Query, scope: int, fonds_id: int | None, after: int, count: int
) -> list[IndexMatch]:
    """In the order of their ids."""
    values: dict[str, Any] = {"scope": scope, "fonds": fonds_id, "after": after, "count": count}
    conditions = ["e.scope <= %(scope)s"]
    for number, forms in enumerate(query.terms):
        if " " in forms[0]:
            phrases = {f"phrase_{number}_{at}": f"% {form} %" for at, form in enumerate(forms)}
            either = " OR ".join(f"' ' || e.words || ' ' LIKE %({name})s" for name in phrases)
            conditions.append(f"({either})")
            values |= phrases
    if fonds_id:
        conditions.append("(SELECT fonds_id FROM catalog_unit WHERE id = e.unit_id) = %(fonds)s")
    if on_postgresql():
        sql = _postgresql(" AND ".join(conditions), in_fonds=bool(fonds_id))
        values["words"] = _expression(query, "'#:{}'", " & ", " | ")
    else:
        sql = _sqlite(" AND ".join(conditions))
        values["words"] = _expression(query, '"{}"', " AND ", " OR ")
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(map(IndexMatch._make, cursor.fetchall()))


def _sqlite(condition: str) -> str:
    return (
        f"SELECT {_COLUMNS} FROM catalog_search s"
        " CROSS JOIN catalog_searchentry e ON e.id = s.rowid"
        f" WHERE catalog_search MATCH %(words)s AND s.rowid > %(after)s AND {condition}"
        " ORDER BY s.rowid LIMIT %(count)s"
    )


def _postgresql(condition: str, in_fonds: bool) -> str:
    if in_fonds:
        blocks = (
            f"SELECT DISTINCT e.id / {BLOCK} FROM catalog_searchentry e"
            " JOIN catalog_unit u ON u.id = e.unit_id"
            " WHERE u.fonds_id = %(fonds)s AND e.id > %(after)s ORDER BY 1"
        )
    else:
        blocks = (
            f"SELECT generate_series(min(id) / {BLOCK}, max(id) / {BLOCK})"
            " FROM catalog_searchentry WHERE id > %(after)s"
        )
    # OFFSET 0 keeps the planner from reading the table in the order of its ids instead.
    in_block = (
        f"SELECT * FROM catalog_searchentry WHERE {INDEXED_WORDS}"
        " @@ replace(%(words)s, '#', block::text)::tsquery OFFSET 0"
    )
    # The planner expects a thousand blocks, and would take longer to compile than to search.
    return (
        f"SET LOCAL jit = off; SELECT found.* FROM ({blocks}) blocks(block), LATERAL ("
        f"SELECT {_COLUMNS} FROM ({in_block}) e WHERE e.id > %(after)s AND {condition}"
        " ORDER BY e.id LIMIT %(count)s) found LIMIT %(count)s"
    )


def _expression(query: Query, quoted: str, both: str, either: str) -> str:
    """A word holds only letters and digits, so it is safe inside either database's quotes."""

    def every_word(form: str) -> str:
        return both.join(map(quoted.format, form.split()))

    return both.join(f"({either.join(map(every_word, forms))})" for forms in query.terms)
