"""How a box list will be read, for a person to check before it is imported."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby, islice
from pathlib import Path
from typing import IO

from django.db import transaction
from django.utils.text import Truncator

from catalog_review.catalog.models import Revision, Source
from catalog_review.core.accounts.models import User
from catalog_review.core.files.storage import local_copy
from catalog_review.core.formats import registry
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.core.formats.other_text import report_left_out
from catalog_review.core.formats.records import FormatError, ReadLog, UnitRecord
from catalog_review.core.formats.tables.columns import Column
from catalog_review.core.formats.tables.inline import text_in
from catalog_review.core.formats.tables.layout import BOX_LIST, ColumnMapping, Layout, find_layout
from catalog_review.core.formats.tables.reader import read_layout
from catalog_review.core.formats.text import plain
from catalog_review.core.text.wording import wording
from catalog_review.transfer.exchange.importing.answers import take_up
from catalog_review.transfer.exchange.importing.fonds import is_whole_fonds, list_title
from catalog_review.transfer.exchange.importing.intake import prepare, queue_imports, start_upload
from catalog_review.transfer.exchange.importing.planning import resemblance_of
from catalog_review.transfer.exchange.merging.identity import Profiler
from catalog_review.transfer.exchange.models import Import, Upload

ROWS_SHOWN = 30
# Of a long run of siblings only the first are shown, so that the tree's shape is.
SIBLINGS_SHOWN = 5
RESTRICTED = "[restricted]"
# A page must open quickly, so the tree is drawn from the first rows alone.
ROWS_READ = 1000
_MARKUP_SUFFIXES = {".xml", ".ead", ".marcxml", ".mrc", ".marc", ".zip"}


@dataclass
class ShownUnit:
    depth: int
    record: UnitRecord
    title: str
    # Its other fields: label, text, and whether it is for staff.
    others: list[tuple[str, str, bool]]
    # How many of the siblings that follow it are not shown.
    more: int = 0


@dataclass
class Preview:
    # Each column, with a few of its cells.
    columns: list[tuple[Column, list[str]]] = field(default_factory=list)
    units: list[ShownUnit] = field(default_factory=list)
    is_workbook: bool = False
    # The header's line, or 0 for none, and the rows that could be it.
    header: int = 0
    headers: list[tuple[int, str]] = field(default_factory=list)
    # The collections that its rows make, and how many units those have. None if there are more.
    names: list[str] = field(default_factory=list)
    count: int | None = None
    # What was assumed, guessed or left out.
    remarks: list[str] = field(default_factory=list)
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


def columns_of(item: Import, mapping: ColumnMapping) -> list[Column]:
    assert item.file
    with suppress(FormatError), local_copy(item.file, item.name) as path:
        return find_layout(path, mapping, BOX_LIST).columns
    return []


def preview_of(item: Import, mapping: ColumnMapping | None, user: User) -> Preview:
    assert item.file
    forbidden = [] if user.is_manager else _restricted_texts()
    preview = Preview()

    def shown(text: str) -> str:
        said = (wording(plain(text)), wording(text_in(text))) if forbidden else ()
        return RESTRICTED if any(one in each for one in forbidden for each in said) else text

    try:
        with local_copy(item.file, item.name) as path:
            layout = find_layout(path, mapping, BOX_LIST)
            _show_columns(preview, layout, shown)
            read_log = ReadLog()
            units = list(read_layout(layout, read_log, ROWS_READ))
            # It quotes words from any row.
            withheld = layout.tables[0].assumption(ROWS_READ) if forbidden else ""
    except FormatError as error:
        preview.problem = str(error)
        return preview
    report_left_out(read_log)
    preview.remarks = [message for message in read_log.messages if message != withheld]
    if len(units) < ROWS_READ:
        preview.count = len(units)
        if not item.source:
            preview.resembles = _doubtful_version(item.name, units, read_log.caption)
    preview.names = list(map(shown, _collection_names(units, read_log, item.name)))
    preview.units = _outline(units, shown)
    return preview


def _show_columns(preview: Preview, layout: Layout, shown: Callable[[str], str]) -> None:
    table = layout.tables[0]
    preview.is_workbook = table.dialect is None
    preview.header = 0 if table.header.is_blank else table.header.line
    for row in table.first_rows():
        cells = [shown(cell.strip()) for cell in row.cells if cell.strip()]
        preview.headers.append(
            (row.line, f"Row {row.line}: {Truncator(' · '.join(cells)).chars(60)}")
        )
    if any(shown(cell) != cell for cell in table.header.cells):
        raise FormatError("That row has restricted text, so it cannot be the header.")
    preview.columns = [(column, []) for column in layout.columns]
    unlike = [next(alike) for _, alike in groupby(layout.sheets, lambda sheet: sheet.places)]
    for row in (row for sheet in unlike for row in islice(sheet.rows(), 50)):
        for (_, cells), cell in zip(preview.columns, row.cells, strict=False):
            if (cell := shown(cell.strip())) and cell not in cells:
                cells.append(cell)
    if not layout.has_descriptions:
        raise FormatError("Choose which column holds the title or the description.")


def _collection_names(units: list[UnitRecord], read_log: ReadLog, file_name: str) -> list[str]:
    tops = [unit for unit in units if unit.parent is None]
    parents = {unit.parent for unit in units}
    names = (
        _title(top) or top.reference_code or list_title(file_name)
        if is_whole_fonds(top, BOX_LIST, top.position in parents, len(tops))
        else top.extra.get("collection") or read_log.title or list_title(file_name)
        for top in tops
    )
    return list(dict.fromkeys(names))


def _outline(units: list[UnitRecord], shown: Callable[[str], str]) -> list[ShownUnit]:
    outline: list[ShownUnit] = []
    depths: dict[int | None, int] = {None: -1}
    siblings: dict[int | None, list[ShownUnit]] = defaultdict(list)
    parents = {unit.parent for unit in units}
    for unit in (unit for unit in units if unit.parent in depths):
        before = siblings[unit.parent]
        most = SIBLINGS_SHOWN if unit.parent is not None else ROWS_SHOWN // 2
        if len(outline) >= ROWS_SHOWN or (len(before) >= most and unit.position not in parents):
            if before:
                before[-1].more += 1
            continue
        depths[unit.position], title = depths[unit.parent] + 1, _title(unit)
        others = [
            (f.label or ELEMENTS[f.element], shown(f.text), f.internal)
            for f in unit.fields
            if f.text != title
        ]
        before.append(ShownUnit(depths[unit.position], unit, shown(title), others))
        outline.append(before[-1])
    return outline


def _title(unit: UnitRecord) -> str:
    return next((field.text for field in unit.fields if field.element == "title"), "")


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
