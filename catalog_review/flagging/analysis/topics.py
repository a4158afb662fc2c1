"""The topics that the catalogue has flags on."""

from django.db import connection

from classifiers.topics import TOPICS, topic_of


def topics_in_use() -> list[str]:
    """The shipped topics in their own order, then the archive's own."""
    found = set(map(topic_of, _codes_in_use()))
    return [topic for topic in TOPICS if topic in found] + sorted(found.difference(TOPICS))


def _codes_in_use() -> list[str]:
    """Found by skipping through an index, one step for each code."""
    with connection.cursor() as cursor:
        cursor.execute(
            "WITH RECURSIVE codes(code) AS (SELECT min(code) FROM analysis_flag UNION ALL"
            " SELECT (SELECT min(code) FROM analysis_flag WHERE code > codes.code)"
            " FROM codes WHERE code IS NOT NULL) SELECT code FROM codes WHERE code IS NOT NULL"
        )
        return [code for (code,) in cursor.fetchall()]
