"""Bring the mirror up to date, one kind of record and one page at a time."""

from catalog_review.core.database import batched
from catalog_review.core.errors import Refused
from catalog_review.core.formats.archivesspace.records import (
    COMPONENTS,
    LINKED,
    RESOURCES,
    Json,
    Rejected,
    kind_of,
    number_of,
)
from catalog_review.core.jobs.run import Run
from catalog_review.transfer.remote.archivesspace.client import Client, Forbidden
from catalog_review.transfer.remote.fetching.mirror import ROWS_PER_QUERY, Mirror
from catalog_review.transfer.remote.network import answered

# ArchivesSpace's own default for max_page_size.
PAGE_SIZE = 250
MOST_UNREADABLE = 50
# A change is dated when it is made, and a long one becomes visible only later.
OVERLAP_SECONDS = 600
_SIBLINGS = "siblings"
_STAGES = (RESOURCES, COMPONENTS, _SIBLINGS, *LINKED)
_NAMES = {COMPONENTS: "components", _SIBLINGS: "components", "agents/corporate_entities": "bodies"}


class Download:
    """The cursor holds the stage, and the highest id that it has fetched."""

    def __init__(self, run: Run, client: Client, mirror: Mirror) -> None:
        self.run, self.client, self.mirror = run, client, mirror
        self.unreadable: list[str] = list(run.cursor.get("unreadable", ()))
        self.since = max(0, run.cursor["since"] - OVERLAP_SECONDS)
        # A server in front of ArchivesSpace gives up on a page that takes too long.
        self.page_size = max(1, PAGE_SIZE // 4 ** run.cursor.get("tries", 0))

    def complete(self) -> None:
        while (number := self.run.cursor.get("stage", 0)) < len(_STAGES):
            self._fetch(_STAGES[number])
            with self.run.step(self.run.cursor | {"stage": number + 1, "after": 0}):
                pass
        with self.run.step():
            self.mirror.mark_linkers()

    def _fetch(self, stage: str) -> None:
        kind = COMPONENTS if stage == _SIBLINGS else stage
        wanted = self.mirror.numbers(kind, is_wanted=True)
        if stage != _SIBLINGS:
            wanted = self._compare_lists(kind, wanted)
        name = _NAMES.get(stage) or stage.removeprefix("agents/").replace("_", " ")
        waiting = sorted(n for n in wanted if n > self.run.cursor.get("after", 0))
        done = len(wanted) - len(waiting)
        for numbers in batched(waiting, self.page_size):
            faults = len(self.unreadable)
            records = self._get(kind, numbers)
            done += len(numbers)
            progress = {"after": numbers[-1], "unreadable": list(self.unreadable)}
            with answered(self.run, done, len(wanted), doing=f"Fetching {name}", **progress):
                self.mirror.store(kind, records, stage == COMPONENTS and bool(self.since))
                again = [number_of(uri) for uri in self.unreadable[faults:]]
                self.mirror.of_kind(kind).filter(number__in=again).update(is_wanted=True)

    def _compare_lists(self, kind: str, wanted: set[int]) -> set[int]:
        """Remove what has gone. The feed of deletions is only for ArchivesSpace's own indexer."""
        known, path = self.mirror.numbers(kind), self.mirror.path(kind)
        if kind in LINKED and not known:
            return set()
        listed = self.client.numbers(path)
        if kind == RESOURCES and len(known) > 1 and not listed:
            raise Refused(
                "ArchivesSpace lists no resources at all. That may be a fault there, so nothing "
                "was withdrawn."
            )
        for numbers in batched(known - listed, ROWS_PER_QUERY):
            with self.run.step():
                self.mirror.remove(kind, numbers)
        changed = self.client.numbers(path, self.since) if self.since else listed
        if kind in LINKED:
            return (wanted | changed) & known & listed
        return (wanted | changed | (listed - known)) & listed

    def _get(self, kind: str, numbers: list[int]) -> list[Json]:
        """One faulty record fails its whole page, as does a page that is too large."""
        path = self.mirror.path(kind)
        try:
            records = self.client.get(path, id_set=",".join(map(str, numbers)))
        except Forbidden:
            raise
        except Rejected as fault:
            if len(numbers) > 1:
                middle = len(numbers) // 2
                return self._get(kind, numbers[:middle]) + self._get(kind, numbers[middle:])
            if (uri := f"{path}/{numbers[0]}") not in self.unreadable:
                self.unreadable.append(uri)
            if len(self.unreadable) - len(self.run.cursor.get("unreadable", ())) > MOST_UNREADABLE:
                raise Refused(f"ArchivesSpace fails on one record after another. {fault}") from None
            return []
        if not isinstance(records, list) or not all(
            isinstance(record, dict) and kind_of(record.get("uri", "")) == kind
            for record in records
        ):
            raise Refused(f"ArchivesSpace’s reply for {path} is not a list of such records.")
        return records
