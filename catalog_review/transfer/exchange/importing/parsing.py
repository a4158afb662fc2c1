"""Reads a file to its end before anything is stored, so a broken one changes nothing."""

import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from itertools import islice
from operator import attrgetter
from typing import IO

from catalog_review.core.files.storage import local_copy
from catalog_review.core.formats import registry
from catalog_review.core.formats.records import FieldRecord, ReadLog, UnitRecord
from catalog_review.transfer.exchange.merging.identity import Profile, Profiler
from catalog_review.transfer.exchange.merging.outline import NONE, Outline
from catalog_review.transfer.exchange.models import Import

REPORT_EVERY = 5000

_unit_values = attrgetter(*(item.name for item in fields(UnitRecord) if item.name != "fields"))
_field_values = attrgetter(*(item.name for item in fields(FieldRecord)))


@dataclass
class ParsedFile:
    """A file's units, waiting on disk."""

    spool: IO[str]
    read_log: ReadLog
    profile: Profile
    count: int = 0
    tops: int = 0
    # Positions of the top units that have units below them.
    tops_with_children: set[int] = field(default_factory=set)
    has_oai_records: bool = False

    def units(self, skip: int = 0) -> Iterator[UnitRecord]:
        self.spool.seek(0)
        for line in islice(self.spool, skip, None):
            (position, parent, *rest), texts = json.loads(line)
            yield UnitRecord(position, parent, [FieldRecord(*text) for text in texts], *rest)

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
    with tempfile.TemporaryFile("w+", encoding="ascii") as spool:
        with local_copy(item.file, item.name) as path:
            item.format = item.format or registry.detect(path)
            profiler = Profiler(item.format, item.name)
            parsed = ParsedFile(spool, ReadLog(), profiler.profile)
            top = None
            for unit in registry.read(path, item.format, parsed.read_log, item.mapping):
                if unit.parent is None:
                    top = unit.position
                    parsed.tops += 1
                    parsed.has_oai_records |= "oai_identifier" in unit.extra
                elif unit.parent == top:
                    parsed.tops_with_children.add(unit.parent)
                profiler.add(unit)
                row = _unit_values(unit), list(map(_field_values, unit.fields))
                spool.write(json.dumps(row) + "\n")
                parsed.count += 1
                if parsed.count % REPORT_EVERY == 0:
                    report()
        profiler.finish(parsed.read_log.caption)
        yield parsed
