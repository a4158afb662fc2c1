"""How a box list will be read, for a person to check before it is imported."""

from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import IO

from django.db import transaction

from catalog_review.catalog.models import Revision, Source
from catalog_review.core.accounts.models import User
from catalog_review.core.files.storage import local_copy
from catalog_review.core.formats import registry
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.core.formats.records import FormatError, ReadLog, UnitRecord
from catalog_review.core.formats.tables.cells import plain
from catalog_review.core.formats.tables.columns import Column
from catalog_review.core.formats.tables.layout import BOX_LIST, ColumnMapping, find_layout
from catalog_review.core.formats.tables.reader import read_layout
from catalog_review.core.text.wording import wording
from catalog_review.transfer.exchange.importing.answers import take_up
from catalog_review.transfer.exchange.importing.intake import prepare, queue_imports, start_upload
from catalog_review.transfer.exchange.importing.planning import resemblance_of
from catalog_review.transfer.exchange.merging.identity import Profiler
from catalog_review.transfer.exchange.models import Import, Upload

ROWS_SHOWN = 12
RESTRICTED = "[restricted]"
# A page must open quickly, so the tree is drawn from the first rows alone.
ROWS_READ = 2000
_MARKUP_SUFFIXES = {".xml", ".ead", ".marcxml", ".mrc", ".marc", ".zip"}


@dataclass
class Preview:
    # Each column, with a few of its cells.
    columns: list[tuple[Column, list[str]]] = field(default_factory=list)
    # The first units: depth, record, title, and other fields by label.
    units: list[tuple[int, UnitRecord, str, list[tuple[str, str]]]] = field(default_factory=list)
    is_workbook: bool = False
    # What was assumed about the character set.
    assumption: str = ""
    # A list that this one may or may not be a new version of.
    resembles: Source | None = None
    problem: str = ""


def prepare_for_preview(name: str, stream: IO[bytes], replaces: Source | None) -> Import:
    """Like `prepare`, but a box list waits until a person has checked its columns."""
    item = prepare(name, stream, replaces)
    if not item.file or Path(item.name).suffix.lower() in _MARKUP_SUFFIXES:
        return item
    try:
        with local_copy(item.file, item.name) as path:
            item.format = registry.detect(path)
    except FormatError:
        # The import meets the same fault and reports it.
        return item
    if item.format == BOX_LIST and not Source.objects.filter(file=item.file).exists():
        earlier = replaces or Source.objects.filter(name=item.name, format=BOX_LIST).last()
        item.state, item.mapping = Import.State.PREVIEW, earlier.mapping if earlier else None
    return item


def offer_columns_again(source: Source, user: User) -> Upload:
    """Offer a box list that is already here for its columns to be chosen anew."""
    item = Import(name=source.name, file=source.file, format=BOX_LIST, mapping=source.mapping)
    item.source, item.state = source, Import.State.PREVIEW
    return start_upload([item], user)


def preview_of(item: Import, mapping: ColumnMapping | None, user: User) -> Preview:
    assert item.file
    forbidden = [] if user.is_manager else _restricted_texts()
    preview = Preview()

    def shown(text: str) -> str:
        return RESTRICTED if any(one in wording(plain(text)) for one in forbidden) else text

    try:
        with local_copy(item.file, item.name) as path:
            layout = find_layout(path, mapping, BOX_LIST)
            preview.is_workbook = layout.tables[0].dialect is None
            preview.columns = [(column, []) for column in layout.columns]
            for row in islice(layout.tables[0].rows(), 50):
                for column, cells in preview.columns:
                    if (cell := row.cells[column.index].strip()) and cell not in cells:
                        cells.append(shown(cell))
            if not any(column.element for column in layout.columns):
                raise FormatError("Choose which column holds the title or the description.")
            depths: dict[int | None, int] = {None: -1}
            read_log = ReadLog()
            units = list(read_layout(layout, read_log, ROWS_READ))
            # It quotes words from any row.
            preview.assumption = "" if forbidden else layout.tables[0].assumption(ROWS_READ)
            if not item.source and len(units) < ROWS_READ:
                preview.resembles = _doubtful_version(item.name, units, read_log.caption)
            for unit in units[:ROWS_SHOWN]:
                depths[unit.position] = depths[unit.parent] + 1
                title = next((f.text for f in unit.fields if f.element == "title"), "")
                others = [
                    (ELEMENTS[f.element], shown(f.text)) for f in unit.fields if f.text != title
                ]
                preview.units.append((depths[unit.position], unit, shown(title), others))
    except FormatError as error:
        preview.problem = str(error)
    return preview


def _restricted_texts() -> list[str]:
    """Those of every box list, since a new file's source is not known until it is imported."""
    restricted = Revision.objects.filter(restriction__isnull=False)
    in_lists = restricted.filter(field__unit__fonds__source__format=BOX_LIST)
    return [wording(text) for text in in_lists.values_list("text", flat=True)]


def _doubtful_version(name: str, units: list[UnitRecord], caption: str) -> Source | None:
    profiler = Profiler(BOX_LIST, name)
    for unit in units:
        profiler.add(unit)
    like = resemblance_of(profiler.finish(caption))
    return like.source if like and like.doubtful else None


@transaction.atomic
def confirm(
    item: Import, mapping: ColumnMapping, user: User, resembles: Source | None, is_version: bool
) -> None:
    """`is_version` is the person's answer if the list resembles another."""
    take_up(item, Import.State.WAITING)
    if resembles:
        item.source, item.is_separate = resembles if is_version else None, not is_version
        item.save(update_fields=["source", "is_separate"])
    item.mapping = mapping
    queue_imports([item], user)
