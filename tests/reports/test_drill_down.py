import random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from catalog_review.core.database import on_postgresql
from catalog_review.evidence.reports import drill_down
from catalog_review.evidence.reports.counts.index import units_with
from catalog_review.evidence.reports.counts.measures import (
    ANY,
    TO_DECIDE,
    UNITS,
    Family,
    Measure,
    Standing,
)
from catalog_review.evidence.reports.scopes import scope_of
from tests.backups.test_backups import FIRST_RELEASE, SECOND_RELEASE
from tests.factories import make_fonds, run_jobs, unit_titled
from tests.reports.helpers import judge

GAELIC = Family.LANGUAGE.of("gla")


def titles(response):
    return [unit.title for unit, _ in response.context["listing"].units]


@pytest.mark.parametrize(
    ("key", "measure"),
    [
        ("units", UNITS),
        ("flag|machine|Omission", Family.FLAG.of(Standing.MACHINE, "Omission")),
        ("flag|confirmed|", Family.FLAG.of(Standing.CONFIRMED, ANY)),
        ("language|eng|fre", Family.LANGUAGE.of("eng|fre")),
        ("hidden|word|Gendered Role|mrs", Measure(Family.WORD, ("Gendered Role", "mrs"), True)),
        ("about|A%7CB,C|todo", TO_DECIDE.about("A|B", "C")),
        ("phrase|machine|Term: A%7CB|1f", Family.PHRASE.of(Standing.MACHINE, "Term: A|B", "1f")),
    ],
)
def test_a_measure_keeps_the_key_that_is_stored_and_bookmarked(key, measure):
    assert (Measure.parse(key), str(measure)) == (measure, key)


@pytest.mark.parametrize("size", [1, 7, 50])
def test_a_long_list_is_paged_in_order_without_gaps(archivist, monkeypatch, size):
    def ledgers(numbers):
        return [{"title": f"Ledger {n}", "material_languages": ["gla"] * (n % 2)} for n in numbers]

    monkeypatch.setattr(drill_down, "UNITS_PER_PAGE", size)
    make_fonds("Before", ledgers([1]))
    box = {"title": "Ledger 141", "material_languages": ["gla"], "children": ledgers([143, 145])}
    series = {"title": "Ledgers", "children": [*ledgers(range(3, 141)), box]}
    fonds = make_fonds(children=[series, {"title": "Later", "children": ledgers([147])}])
    make_fonds("After", ledgers([149]))
    run_jobs()
    for subject, first, last in (None, 1, 149), (fonds, 3, 147), (unit_titled("Ledgers"), 3, 145):
        scope, pages, after = scope_of(subject), [], 0
        while after is not None:
            listing = drill_down.descriptions_behind(scope, GAELIC, archivist, after)
            pages.append([unit.title for unit, _ in listing.units])
            after = listing.after
        expected = [f"Ledger {n}" for n in range(first, last + 1, 2)]
        assert pages == [expected[at : at + size] for at in range(0, len(expected), size)]


def test_a_month_lists_the_flags_decided_on_its_days(fonds, archivist, client_as):
    judge("Card from Mrs John Hale", "dismissed", archivist)
    client, month = client_as(archivist), f"{timezone.localdate():%Y-%m-}"
    assert titles(client.get(scope_of().link(Family.DECIDED.of(month)))) == [
        "Card from Mrs John Hale"
    ]
    assert "There are none" in client.get(scope_of().link(Family.DECIDED.of("1999-01-"))).text


def test_a_language_is_listed_whatever_its_file_called_it(archivist, client_as):
    long = random.Random(1).randbytes(4000).hex()
    languages = {"Two": "eng|fre", "Long": long, "Longer": f"{long}x"}
    make_fonds(children=[{"title": t, "material_languages": [c]} for t, c in languages.items()])
    run_jobs()
    client = client_as(archivist)
    for title, code in languages.items():
        assert titles(client.get(scope_of().link(Family.LANGUAGE.of(code)))) == [title]


def test_odd_addresses_are_no_server_error(fonds, archivist, client_as):
    client, address = client_as(archivist), scope_of().link(Family.LANGUAGE.of("fre"))
    for after in (10**30, -1):
        assert titles(client.get(f"{address}&after={after}")) == ["Letter from Mrs John Hale"]
    assert client.get(f"{address}%00").status_code in (400, 404)


def test_a_page_of_units_is_one_range_of_an_index(fonds):
    keys = scope_of(unit_titled("Correspondence")).keys
    with CaptureQueriesContext(connection) as queries:
        assert len(units_with([UNITS], keys, 0, 50)) == 6
    (query,) = queries
    with connection.cursor() as cursor:
        if on_postgresql():
            # So few rows are quicker to read whole, or to sort.
            cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off")
        cursor.execute(f"{connection.ops.explain_query_prefix()} {query['sql']}")
        plan = str(cursor.fetchall())
    assert "Index Cond" in plan or "(measure=? AND path>? AND path<?)" in plan
    assert "Sort" not in plan and "TEMP B-TREE" not in plan


@pytest.mark.xdist_group("backups")
@pytest.mark.parametrize(
    ("backup", "target"), [(FIRST_RELEASE, "sqlite"), (SECOND_RELEASE, "postgresql")]
)
def test_an_upgrade_indexes_the_counts_of_an_earlier_release(install, request, backup, target):
    variables = {}
    if target == "postgresql":
        variables["DATABASE_URL"] = request.getfixturevalue("postgresql").new_database("measures")
    installation = install("restore", backup, **variables)
    everything = "SELECT measure, path, block, bits FROM reports_measureindex ORDER BY 1, 2, 3"
    migrated = installation.rows(everything)
    assert {"flag|confirmed|", "flag|machine|Omission"} <= {row[0] for row in migrated}

    script = """
import json
from catalog_review.evidence.reports.counts.index import IndexChanges
from catalog_review.evidence.reports.counts.measures import Counts
from catalog_review.evidence.reports.models import Contribution, MeasureIndex
MeasureIndex.objects.all().delete()
index = IndexChanges()
for row in Contribution.objects.all():
    index.add([row.unit_id], json.loads(row.scopes), Counts.parse(json.loads(row.counts)), 1)
index.save()
"""
    installation.run("shell", "--no-imports", "-c", script)
    assert installation.rows(everything) == migrated
    waiting = "SELECT count(*) FROM jobs_job WHERE kind = 'reports.recount' AND state = 'queued'"
    assert [tuple(row) for row in installation.rows(waiting)] == [(1,)]
