"""Find a published cell for an added note."""

from dataclasses import dataclass

from catalog_review.core.formats.elements import ELEMENTS, OTHER
from catalog_review.core.formats.tables.atom_columns import ATOM_REPLACED, is_piped
from catalog_review.core.formats.tables.cells import LABELS
from catalog_review.core.formats.tables.columns import Column
from catalog_review.core.formats.tables.grid import header_key
from catalog_review.core.formats.tables.layout import (
    ASPACE_BULK,
    ASPACE_UPDATE,
    ATOM_AUTHORITY,
    ATOM_CSV,
    BOX_LIST,
    DSPACE,
    OMEKA,
    Layout,
)

# The columns that take an added note, best first, each with its role. The reader finds labelled
# notes in these only.
_ODD, _PROCESSINFO = ("n_odd", "note"), ("n_processinfo", "processing")
_NOTE_COLUMNS = {
    ATOM_CSV: {
        "processing": [("archivistNote", "processing"), ("revisionHistory", "processing")],
        "other": [("generalNote", "note")],
    },
    ATOM_AUTHORITY: {
        "processing": [("revisionHistory", "processing")],
        "other": [("generalContext", OTHER)],
    },
    ASPACE_BULK: {"processing": [_PROCESSINFO, _ODD], "other": [_ODD, _PROCESSINFO]},
}
# The only answers by which ArchivesSpace publishes a note.
_PUBLISHES = ("1", "t", "true")


@dataclass(frozen=True, slots=True)
class NoteCell:
    column: Column
    # The cell of the row that must be set to publish it, if any.
    flag: int | None = None


class NoteCells:
    """Finds the column for an added note, or adds one at the right-hand end."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.added: list[Column] = []
        self.width = len(layout.columns)
        self._by_key = {header_key(column.label): column for column in layout.columns}

    def cell_for(self, element: str, cells: dict[int, str]) -> NoteCell | None:
        """`cells` are the row's, by column. None if no cell would be published by itself."""
        format = self.layout.format
        if format == ASPACE_UPDATE:
            return self._empty_note(element, cells)
        if format in (OMEKA, DSPACE):
            return self._dublin_core(element)
        if format in _NOTE_COLUMNS and element in LABELS:
            wanted = _NOTE_COLUMNS[format].get(element, _NOTE_COLUMNS[format]["other"])
            own = [
                self._by_key[key] for name, _ in wanted if (key := header_key(name)) in self._by_key
            ]
        else:
            name = {ATOM_CSV: ATOM_REPLACED, BOX_LIST: ELEMENTS}.get(format, {}).get(element)
            wanted = [(name, element)] if name else []
            own = [c for c in (*self.layout.columns, *self.added) if c.role == element]
        public = [column for column in own if not column.internal]
        if format == ASPACE_BULK:
            return self._published(wanted, public, cells)
        if public:
            return NoteCell(public[0])
        # Only a box list can have two columns of one name.
        free = [w for w in wanted if format == BOX_LIST or header_key(w[0]) not in self._by_key]
        has_header = not self.layout.tables[0].header.is_blank
        return NoteCell(self.add(*free[0])) if free and has_header else None

    def cell_for_series(self, element: str, series: Column) -> NoteCell | None:
        """One that has no row keeps its notes beside its name, in the first row that gives it."""
        if element not in LABELS or not series.heading:
            return None
        name = f"{series.label} note"
        if column := self.layout.group_notes.get(series.index):
            return NoteCell(column)
        column = self.named(name) or self.add(name, OTHER)
        return NoteCell(column) if column in self.added else None

    def _empty_note(self, element: str, cells: dict[int, str]) -> NoteCell | None:
        """ArchivesSpace refuses a column that it did not write, and a note may be unpublished."""
        roles = ("processing", "note") if element == "processing" else ("note", "processing")
        for role in roles if element in LABELS else (element,):
            for column in self.layout.with_role(role):
                if column.marking and not cells.get(column.index, "").strip():
                    return NoteCell(column)
        return None

    def _dublin_core(self, element: str) -> NoteCell | None:
        """Omeka and DSpace take only the fields of their vocabularies."""
        role = "scope" if element in LABELS else element
        columns = [*self.layout.columns, *self.added]
        if own := [column for column in columns if column.role == role and not column.internal]:
            return NoteCell(own[0])
        if not (term := {"scope": "description", "subject": "subject"}.get(role)):
            return None
        is_classic = any(column.label.startswith("Dublin Core") for column in columns)
        name = f"Dublin Core:{term.title()}" if is_classic else f"dcterms:{term}"
        if self.layout.format == DSPACE:
            return NoteCell(self.add(f"dc.{term}", role, "||"))
        return NoteCell(self.add(name, role, "|" if role == "subject" else ""))

    def _published(
        self, wanted: list[tuple[str, str]], own: list[Column], cells: dict[int, str]
    ) -> NoteCell | None:
        """One flag governs a whole cell, so it is set only where the cell is empty."""
        for name, role in wanted or [(column.label, column.role) for column in own]:
            column = self._by_key.get(header_key(name)) or self.add(name, role)
            flag_name = "p_" + name.removeprefix("n_")
            flag = self._by_key.get(header_key(flag_name))
            if flag and cells.get(flag.index, "").strip().lower() in _PUBLISHES:
                return NoteCell(column)
            if name.startswith("n_") and not cells.get(column.index, "").strip():
                return NoteCell(column, (flag or self.add(flag_name, "")).index)
        return None

    def named(self, name: str) -> Column | None:
        return self._by_key.get(header_key(name))

    def add(self, name: str, role: str, separator: str = "") -> Column:
        if not self.added and (self.layout.tables[0].sheet or self.layout.format == BOX_LIST):
            # A row may have cells under no header. They must not be written over.
            self.width = max(len(row.cells) for _, row in self.layout.rows())
        if self.layout.format == ATOM_CSV and is_piped(name):
            separator = "|"
        reads_markup = self.layout.columns[0].reads_markup
        self.added.append(Column(self.width, name, role, separator, reads_markup=reads_markup))
        self._by_key[header_key(name)] = self.added[-1]
        self.width += 1
        return self.added[-1]
