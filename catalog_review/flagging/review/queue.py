"""The queue lists descriptions. Each stands where its most likely matching flag does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from urllib.parse import urlencode

from django.db.models import BooleanField, ExpressionWrapper
from django.urls import reverse

from catalog_review.catalog.models import Field
from catalog_review.core.database import batched
from catalog_review.flagging.analysis.flags import visible_flags
from catalog_review.flagging.analysis.models import STANDING, Flag
from catalog_review.flagging.review.filters import QueueFilter
from catalog_review.flagging.review.highlighted_field import in_reading_order
from catalog_review.flagging.review.ranking import Position, Ranked, Ranking

MOST_COUNTED = 1000
FLAGS_PER_READ = 300
FLAGS_PER_STEP = 60


@dataclass(frozen=True)
class QueueItem:
    position: Position
    field_id: int
    flags: list[Flag]


class Queue:
    def __init__(self, asked: QueueFilter) -> None:
        self.asked = asked
        self.ranking = Ranking(asked)

    @cached_property
    def head(self) -> list[Ranked]:
        """The first flags: enough to count by, and one more."""
        return self.ranking.first(MOST_COUNTED + 1)

    def entries(self, after: Position | None = None) -> Iterator[QueueItem]:
        while True:
            ranked = self.ranking.first(FLAGS_PER_READ, after) if after else self.head
            for step in batched(ranked, FLAGS_PER_STEP):
                by_field = self.matching({row.field_id for row in step})
                for row in step:
                    flags = by_field[row.field_id]
                    if row.position == min(map(Position.of, flags), default=None):
                        yield QueueItem(row.position, row.field_id, flags)
            if len(ranked) < FLAGS_PER_READ:
                return
            after = ranked[-1].position

    def page(self, size: int, after: Position | None) -> tuple[list[QueueItem], bool]:
        """The entries, and whether more follow."""
        found = list(islice(self.entries(after), size + 1))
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

    def following(
        self, field: Field | None, flag_id: int | None, also: Iterable[int], at: Position | None
    ) -> str:
        """The address of the next flag in this description, or else of the next description."""
        if field and flag_id:
            wanted = {flag.pk for flag in self.matching([field.pk])[field.pk]} - set(also)
            flags = visible_flags(self.asked.user).filter(STANDING, field=field)
            order = [flag.pk for flag in in_reading_order(flags, field.current)]
            later = order[order.index(flag_id) + 1 :] if flag_id in order else order
            if found := next((pk for pk in later if pk in wanted), None):
                return self.url("review:field", field.pk, flag=found, at=at)
        for entry in self.entries(at):
            if not field or entry.field_id != field.pk:
                return self.url("review:field", entry.field_id, at=entry.position)
        return self.url("review:index", end=1)

    def url(self, name: str, *arguments: int, **parameters: object) -> str:
        """An address that keeps the queue's filters."""
        given = self.asked.parameters | parameters
        query = urlencode({key: str(value) for key, value in given.items() if value is not None})
        return f"{reverse(name, args=arguments)}?{query}".removesuffix("?")
