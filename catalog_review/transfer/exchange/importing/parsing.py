"""Reads a file to its end before anything is stored, so a broken one changes nothing."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from catalog_review.core.files.storage import local_copy
from catalog_review.core.formats import registry
from catalog_review.core.formats.records import ReadLog, UnitRecord
from catalog_review.core.formats.spool import Spool
from catalog_review.transfer.exchange.merging.identity import Profile, Profiler
from catalog_review.transfer.exchange.merging.outline import NONE, Outline
from catalog_review.transfer.exchange.models import Import

REPORT_EVERY = 5000
UNITS_IN_MEMORY = 10_000


@dataclass
class ParsedFile:
    """A file's units. Most of a large file's wait on disk."""

    spool: Spool
    read_log: ReadLog
    profile: Profile
    count: int = 0
    tops: int = 0
    # Positions of the top units that have units below them.
    tops_with_children: set[int] = field(default_factory=set)
    has_oai_records: bool = False

    def units(self, skip: int = 0) -> Iterator[UnitRecord]:
        return map(self.spool.get, range(skip, self.count))

    def outline(self) -> Outline:
        outline = Outline()
        above: dict[int | None, int] = {None: NONE}
        for unit in self.units():
            while next(reversed(above)) != unit.parent:
                above.popitem()
            above[unit.position] = outline.add(
                above[unit.parent],
                unit.extra.get("oai_identifier") or unit.identifier,
                unit.reference_code,
                unit.dates,
                ((text.element, text.text) for text in unit.fields),
                unit.container,
            )
        return outline


@contextmanager
def read_whole(item: Import, report: Callable[[], None]) -> Iterator[ParsedFile]:
    """Sets the import's format if it has none. `report` is called now and then."""
    assert item.file
    with tempfile.TemporaryFile() as file:
        with local_copy(item.file, item.name) as path:
            item.format = item.format or registry.detect(path)
            profiler = Profiler(item.format, item.name)
            parsed = ParsedFile(Spool(file, UNITS_IN_MEMORY), ReadLog(), profiler.profile)
            top = None
            for unit in registry.read(path, item.format, parsed.read_log, item.mapping):
                if unit.parent is None:
                    top = unit.position
                    parsed.tops += 1
                    parsed.has_oai_records |= "oai_identifier" in unit.extra
                elif unit.parent == top:
                    parsed.tops_with_children.add(unit.parent)
                profiler.add(unit)
                parsed.spool.add(unit, parsed.count)
                parsed.count += 1
                if parsed.count % REPORT_EVERY == 0:
                    report()
        profiler.finish(parsed.read_log.caption)
        yield parsed
