"""List the queue's descriptions, and step through their phrases one visit at a time."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from urllib.parse import urlencode

from django.db.models import BooleanField, ExpressionWrapper
from django.urls import reverse

from catalog_review.catalog.models import Field
from catalog_review.catalog.ranking import Query
from catalog_review.catalog.search_results import next_result
from catalog_review.core.database import batched
from catalog_review.flagging.analysis.flags import visible_flags
from catalog_review.flagging.analysis.models import STANDING, Flag
from catalog_review.flagging.analysis.phrases import PHRASE_COLUMNS, phrases_of
from catalog_review.flagging.review.filters import QueueFilter
from catalog_review.flagging.review.highlighted_field import in_reading_order
from catalog_review.flagging.review.ranking import Position, Ranked, Ranking

MOST_COUNTED = 1000
MOST_COUNTED_WITHOUT_AN_INDEX = 100
FLAGS_PER_READ = 300
FLAGS_PER_STEP = 60


@dataclass(frozen=True)
class Visit:
    """The matching flags of one description that share a rank."""

    position: Position
    field_id: int
    flags: list[Flag]
    # Those of all its visits.
    all_flags: list[Flag]

    @property
    def is_first(self) -> bool:
        return self.position == min(map(Position.of, self.all_flags))


@dataclass(frozen=True)
class Tally:
    flags: int
    phrases: int
    descriptions: int
    # There are more than were counted.
    partial: bool


class Queue:
    def __init__(self, asked: QueueFilter) -> None:
        self.asked = asked
        self.ranking = Ranking(asked)

    @property
    def most_counted(self) -> int:
        """A search with very many results has no index in the queue's order."""
        is_slow = "q" in self.asked.asked and self.asked.units_found is None
        return MOST_COUNTED_WITHOUT_AN_INDEX if is_slow else MOST_COUNTED

    @cached_property
    def head(self) -> list[Ranked]:
        """The first flags: enough to count by, and one more."""
        return self.ranking.first(self.most_counted + 1)

    def tally(self) -> Tally:
        counted = self.head[: self.most_counted]
        flags = Flag.objects.filter(pk__in=[row.position.flag_id for row in counted])
        return Tally(
            len(counted),
            len(phrases_of(flags.values_list(*PHRASE_COLUMNS, named=True))),
            len({row.field_id for row in counted}),
            len(self.head) > self.most_counted,
        )

    def visits(self, after: Position | None = None) -> Iterator[Visit]:
        per_read = min(FLAGS_PER_READ, self.most_counted)
        while True:
            ranked = self.ranking.first(per_read, after) if after else self.head
            for step in batched(ranked, FLAGS_PER_STEP):
                by_field = self.matching({row.field_id for row in step})
                for row in step:
                    every = by_field[row.field_id]
                    flags = [flag for flag in every if flag.rank == row.position.rank]
                    if row.position == min(map(Position.of, flags), default=None):
                        yield Visit(row.position, row.field_id, flags, every)
            if len(ranked) < per_read:
                return
            after = ranked[-1].position

    def page(self, size: int, after: Position | None) -> tuple[list[Visit], bool]:
        """Each description's first visit, and whether more follow."""
        found = list(islice((visit for visit in self.visits(after) if visit.is_first), size + 1))
        return found[:size], len(found) > size

    def matching(self, field_ids: Iterable[int]) -> dict[int, list[Flag]]:
        # As a column, the condition cannot tempt the database away from the index on fields.
        matches = ExpressionWrapper(self.asked.condition(), BooleanField())
        flags = visible_flags(self.asked.user).filter(field__in=field_ids).annotate(matches=matches)
        by_field: dict[int, list[Flag]] = defaultdict(list)
        for flag in flags:
            if flag.matches:
                by_field[flag.field_id].append(flag)
        return by_field

    def in_visit(self, field_id: int, at: Position | None) -> list[Flag]:
        """A description that was opened from outside the queue is read through in one visit."""
        flags = self.matching([field_id])[field_id]
        return [flag for flag in flags if not at or flag.rank == at.rank]

    def following(
        self, field: Field | None, flag_id: int | None, also: Collection[int], at: Position | None
    ) -> str:
        """The address of the next flag in this visit, or else of the next visit."""
        order: list[int] = []
        if field and flag_id:
            flags = visible_flags(self.asked.user).filter(STANDING, field=field)
            order = [flag.pk for each in in_reading_order(flags, field.current) for flag in each]
            later = order[order.index(flag_id) + 1 :] if flag_id in order else order
            if found := _first_of(later, self.in_visit(field.pk, at), also):
                return self.url("review:field", field.pk, flag=found, at=at)
        if {"q", "results"} <= set(self.asked.asked):
            return self._next_result(field)
        for visit in self.visits(at):
            if not field or visit.field_id != field.pk:
                return self.url("review:field", visit.field_id, at=visit.position)
            # The page asks for this before its verdict is given.
            found = _first_of(order, visit.flags, [flag_id, *also])
            if found and at and visit.position.rank != at.rank:
                return self.url("review:field", field.pk, flag=found, at=visit.position)
        return self.url("review:index", end=1)

    def _next_result(self, field: Field | None) -> str:
        user, given = self.asked.user, self.asked.parameters
        after = field.unit_id if field else 0
        if found := next_result(user, Query.parse(given["q"]), given.get("fonds"), after):
            return self.url("review:field", found)
        return self.url("review:index", end=1)

    def url(self, name: str, *arguments: int, **parameters: object) -> str:
        """An address that keeps the queue's filters."""
        given = self.asked.parameters | parameters
        query = urlencode({key: str(value) for key, value in given.items() if value is not None})
        return f"{reverse(name, args=arguments)}?{query}".removesuffix("?")


def _first_of(order: list[int], flags: list[Flag], done: Iterable[int | None]) -> int | None:
    wanted = {flag.pk for flag in flags}.difference(done)
    return next((pk for pk in order if pk in wanted), None)
