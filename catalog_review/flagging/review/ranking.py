"""Read flags in the queue's order from an index, at the same cost in any size of catalogue."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Exists, OuterRef, Q

from catalog_review.core.database import on_postgresql, using_index
from catalog_review.core.errors import Refused
from catalog_review.flagging.analysis.flags import visible_flags
from catalog_review.flagging.analysis.models import PENDING, QUEUE_COLUMNS, Flag, Status
from catalog_review.flagging.review.filters import QueueFilter

# So few flags are quicker to fetch and sort than to pick out of an index in order.
FEW = 3000
# So many flags of one topic turn up soon enough in any other index.
MANY = 50_000


class Position(NamedTuple):
    """A place in the queue: by rank, then in the order in which flags were raised."""

    rank: int
    flag_id: int

    @classmethod
    def of(cls, flag: Flag) -> "Position":
        return cls(flag.rank, flag.pk)

    @classmethod
    def parse(cls, text: str) -> "Position | None":
        if not text:
            return None
        if found := re.fullmatch(r"([0-9]{1,9})_([0-9]{1,18})", text):
            return cls(*map(int, found.groups()))
        raise Refused("That is not a place in the queue.")

    def __str__(self) -> str:
        return f"{self.rank}_{self.flag_id}"


class Ranked(NamedTuple):
    position: Position
    field_id: int
    fingerprint: str
    text_digest: str


class Ranking:
    def __init__(self, asked: QueueFilter) -> None:
        self.asked = asked

    def first(self, count: int, after: Position | None = None) -> list[Ranked]:
        """Each run of an index gives its own first flags, and the runs are merged."""
        selects = []
        parameters: list[Any] = []
        matching = visible_flags(self.asked.user).filter(self.asked.apart_from_status())
        if self._reads_lists and not on_postgresql():
            # SQLite stops reading each value's run at the limit, but only if nothing is joined.
            matching = Flag.objects.filter(Exists(matching.filter(pk=OuterRef("pk"))))
        columns = matching.values_list("rank", "pk", "field", "fingerprint", "text_digest")
        for number, (index, run) in enumerate(self._runs(after)):
            sql, values = using_index(index, columns.filter(run).order_by("rank", "pk")[:count])
            selects.append(f"SELECT * FROM ({sql}) run_{number}")
            parameters += values
        with connection.cursor() as cursor:
            cursor.execute(" UNION ".join(selects) + f" ORDER BY 1, 2 LIMIT {count}", parameters)
            return [Ranked(Position(*row[:2]), *row[2:]) for row in cursor.fetchall()]

    @property
    def _reads_lists(self) -> bool:
        return bool({"project", "topic", "mine"} & set(self.asked.asked)) and not self._few

    def _runs(self, after: Position | None) -> Iterator[tuple[str | None, Q]]:
        # One condition for both halves would read again every flag that ties with `after`.
        first, last = self.asked.ranks
        halves = [Q(rank__range=(first, last))]
        if after:
            halves = [Q(rank__range=(max(first, after.rank + 1), last))]
            if first <= after.rank <= last:
                halves.append(Q(rank=after.rank, pk__gt=after.flag_id))
        for half in halves:
            if self._few:
                yield None, half & self._few & self.asked.condition()
                continue
            for status in self.asked.statuses:
                index, narrowed = self._index_for(status)
                for current in (True,) if status in PENDING else (True, False):
                    # Django writes `current=True` in a way that SQLite finds no index for.
                    yield index, half & Q(status=status, current__in=[current]) & narrowed

    def _index_for(self, status: str) -> tuple[str, Q]:
        """The index to read, and what its first column must be."""
        columns = dict(self._by_column)
        # A referral is mine in any fonds.
        if "mine" in self.asked.asked and status != Status.REFERRED:
            columns.setdefault("fonds", self.asked.in_my_fonds())
        if self._has_fewer_by_code:
            del columns["fonds"]
        for column in QUEUE_COLUMNS:
            if column in columns:
                return f"flag_queue_by_{column}", columns[column]
        return "flag_queue", Q()

    @cached_property
    def _by_column(self) -> dict[str, Q]:
        """The filters that have an index. A list of values is read as one run for each."""
        lists = {"fonds": self.asked.in_project_fonds(), "code": self.asked.in_topics()}
        equalities = {pair[0]: Q(pair) for pair in self.asked.equalities().items()}
        return {column: wanted for column, wanted in (lists | equalities).items() if wanted}

    @cached_property
    def _has_fewer_by_code(self) -> bool:
        """A topic may be rare in a large project, or a small project may be on a common topic."""
        if set(self._by_column) & {"fingerprint", "text_digest"}:
            return False
        if not {"fonds", "code"} <= set(self._by_column):
            return False
        listed = Flag.objects.filter(self._in_status, rank__range=self.asked.ranks).values("pk")
        by_code = listed.filter(self._by_column["code"])[:MANY].count()
        return by_code < MANY and listed.filter(self._by_column["fonds"])[by_code:].exists()

    @property
    def _in_status(self) -> Q:
        return Q(status__in=self.asked.statuses, current__in=[True, False])

    @cached_property
    def _few(self) -> Q:
        """The flags of one filter that has few, where no one index serves all the filters."""
        asked, columns, in_status = self.asked, self._by_column, self._in_status
        if {"fingerprint", "text_digest"} & set(columns):
            return Q()
        if asked.units_found is not None:
            rows = Flag.objects.filter(unit__in=asked.units_found).values_list(
                "pk", "status", "rank"
            )
            statuses, (first, last) = asked.statuses, asked.ranks
            wanted = [
                pk for pk, status, rank in rows if status in statuses and first <= rank <= last
            ]
            return Q(pk__in=wanted or [0])
        probes = [asked.in_subtree(), asked.in_years() and asked.in_years() & in_status]
        if len(columns) + ("mine" in asked.asked) > 1:
            probes += [each & in_status for each in columns.values()]
        if "mine" in asked.asked and columns and Status.REFERRED not in asked.statuses:
            probes.append(asked.in_my_fonds() & in_status)
        for probe in filter(None, probes):
            found = list(Flag.objects.filter(probe).values_list("pk", flat=True)[:FEW])
            if len(found) < FEW:
                # As a subquery, PostgreSQL may run it for each row while its statistics are stale.
                # No flag has the id 0, which keeps an empty list valid SQL.
                return Q(pk__in=found or [0])
        return Q()
