"""Times the queue, the review page and a decision in a small and a large invented catalogue.

python -m benchmarks.review_queue [FLAGS]    TEST_DATABASE=postgresql measures PostgreSQL.
"""

import os
import random
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import uuid4

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

# ruff: noqa: E402
from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from catalog_review.catalog.indexing import store_entries
from catalog_review.catalog.models import Field, Fonds, Revision, Unit
from catalog_review.catalog.paths import child_path
from catalog_review.catalog.words import words_of
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.database import insert_rows, on_postgresql, reserve_ids
from catalog_review.flagging.analysis.models import Flag, Status
from catalog_review.flagging.analysis.ranks import rank_range
from catalog_review.flagging.analysis.texts import digest
from catalog_review.flagging.projects.models import Project
from catalog_review.flagging.review.filters import queue_url
from catalog_review.flagging.review.teamwork import assign
from classifiers.contract import Priority
from classifiers.kinds import KINDS
from tests.factories import make_fonds, make_user

FLAGS_PER_FONDS = 4000
TEXT = "Letter from Mrs Tom Ashby about the harbour dues."
TERM_CODES = ("Term: Slavery", "Term: Faith")
clock = time.perf_counter


def add_fonds(chance: random.Random) -> Fonds:
    """One flagged item in each unit, most of them open, with many equal ranks."""
    fonds = make_fonds("Invented papers", ["Large series", "Small series"])
    large, small = Unit.objects.filter(parent=fonds.unit).order_by("pk")
    rows: dict[Any, list[dict[str, Any]]] = {Unit: [], Field: [], Revision: [], Flag: []}
    ids = [reserve_ids(model, FLAGS_PER_FONDS) for model in (Unit, Field, Revision)]
    for number, (unit, field, revision) in enumerate(zip(*ids, strict=True)):
        above, kind = small if number < 50 else large, chance.choice(list(KINDS.values()))
        element = chance.choices(["title", "scope", "biography"], [45, 54, 1])[0]
        priority = chance.choices(list(Priority), [1, 2, 7])[0]
        home = {"unit": unit, "element": element}
        path = child_path(above.path, unit)
        rows[Unit].append(
            {"id": unit, "fonds": fonds.pk, "parent": above.pk, "path": path, "position": number}
        )
        rows[Field].append({"id": field, "current": revision, "imported": revision, **home})
        rows[Revision].append(
            {
                "id": revision,
                "field": field,
                "sequence": 1,
                "text": TEXT,
                "recorded_at": timezone.now(),
            }
        )
        rows[Flag].append(
            {
                **home,
                "field": field,
                "revision": revision,
                "fonds": fonds.pk,
                "origin": "model",
                "code": chance.choices([chance.choice(kind.codes), *TERM_CODES], [979, 20, 1])[0],
                "kind": kind.slug,
                "fingerprint": digest(str(int(chance.paretovariate(0.3)))),
                "text_digest": digest(str(field)),
                "places": [[12, 25]],
                "score": 0.9,
                "priority": priority,
                "base_priority": priority,
                "rank": rank_range(priority, priority)[0] + chance.randrange(6),
                "status": chance.choice(Status.values) if chance.random() < 0.2 else Status.OPEN,
                "written_year": chance.choice([None, *range(1990, 2020)]) if number else 1950,
            }
        )
    store_entries([(unit, 0, "", _words(unit)) for unit in ids[0]])
    for model, given in rows.items():
        defaults = {
            column.name: column.get_default()
            for column in model._meta.concrete_fields
            if not column.primary_key and not column.has_db_default()
        }
        filled = [list((defaults | row).values()) for row in given]
        insert_rows(model, list(defaults | given[0]), filled)
    return fonds


def _words(unit_id: int) -> str:
    extra = ["middling"] * (unit_id % 100 == 0) + ["rare"] * (unit_id % 1000 == 0)
    return " ".join([*words_of(TEXT), *extra])


def requests(client: Client, fonds: Fonds) -> dict[str, Callable[[], Any]]:
    large, small = Unit.objects.filter(parent=fonds.unit).order_by("pk")
    flag = Flag.objects.filter(
        status=Status.OPEN, fingerprint=digest("1"), priority="medium"
    ).latest("pk")
    every = list(Fonds.objects.values_list("pk", flat=True))

    def project(fonds_ids: list[int], *topics: str) -> dict[str, int]:
        made = Project.objects.create(name=str(uuid4()), topics=topics)
        made.fonds.set(fonds_ids)
        return {"project": made.pk}

    filters: dict[str, dict[str, Any]] = {
        "no filter": {},
        "any status": {"status": "all"},
        "a deep page, any status": {"status": "all", "after": f"{flag.rank}_{flag.pk - 500}"},
        "low priority": {"priority": "low"},
        "fonds": {"fonds": fonds.pk},
        "large series": {"unit": large.pk},
        "small series": {"unit": small.pk},
        "code": {"code": "Generalization"},
        "kind": {"kind": "honours"},
        "common topic": {"topic": "Gender"},
        "rare topic": {"topic": "Faith"},
        "fonds and rare topic": {"fonds": fonds.pk, "topic": "Faith"},
        "small project, common topic": project(every[-3:], "Gender"),
        "large project, every topic": project(every[::2]),
        "large project, common topic": project(every[::2], "Gender"),
        "large project, rare topics": project(every[::2], "Slavery", "Faith"),
        "search with few matches": {"q": "rare", "priority": "all"},
        "search that matches 1 in 100": {"q": "middling", "priority": "all"},
        "search that matches all": {"q": "letter", "priority": "all"},
        "field": {"element": "biography"},
        "origin with no flags": {"origin": "person"},
        "phrase": {"phrase": flag.fingerprint},
        "rare years": {"written_to": 1960},
        "common years": {"written_from": 2000},
        "undated": {"undated": 1},
        "mine": {"mine": 1},
        "mine and code": {"mine": 1, "code": "Omission"},
        "code and common years": {"code": "Omission", "written_from": 2000},
        "fonds, code and field": {"fonds": fonds.pk, "code": "Omission", "element": "title"},
        "kind and code that never meet": {"kind": "honours", "code": "Omission"},
    }
    pages = {f"queue: {name}": queue_url(**given) for name, given in filters.items()}
    pages["review page"] = reverse("review:field", args=[flag.field_id])
    pages["next flag"] = f"{reverse('review:next')}?at={flag.rank}_{flag.pk}"
    pages["repeated wording"] = reverse("review:repeated")

    def postpone() -> Any:
        form = {"token": uuid4(), "flag": flag.pk, "verdict": "postponed", "seen": "postponed"}
        address = reverse("review:decide", args=[flag.field_id])
        return client.post(address, form, headers={"X-Requested-With": "fetch"})

    return {name: partial(client.get, url) for name, url in pages.items()} | {"decision": postpone}


def milliseconds(request: Callable[[], Any]) -> float:
    times = []
    for _ in range(3):
        start = clock()
        assert request().status_code < 400
        times.append(clock() - start)
    return 1000 * min(times)


def measure(user: User, fonds: Fonds) -> dict[str, float]:
    if on_postgresql():
        # Autovacuum does this within a minute of an import.
        connection.cursor().execute("ANALYZE")
    client = Client(headers={"Host": "localhost"})
    client.force_login(user)
    return {name: milliseconds(request) for name, request in requests(client, fonds).items()}


def main(flags: int) -> None:
    call_command("migrate", verbosity=0)
    chance, user = random.Random(1), make_user(Role.ARCHIVIST)
    grow = transaction.atomic(partial(add_fonds, chance))
    fonds = grow()
    assign(fonds, user, by=user)
    small = measure(user, fonds)
    for _ in range(flags // FLAGS_PER_FONDS - 1):
        fonds = grow()
    assign(fonds, user, by=user)
    print(f"{'ms with so many flags':40}{FLAGS_PER_FONDS:>9,}{flags:>9,}    ratio")
    for name, large in measure(user, fonds).items():
        print(f"{name:40}{small[name]:9.0f}{large:9.0f}{large / small[name]:9.1f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200_000)
