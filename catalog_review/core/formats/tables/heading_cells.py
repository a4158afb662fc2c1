"""Change, add and remove the headings of one row, with the cells that belong to them."""

from collections import defaultdict
from dataclasses import replace

from catalog_review.core.formats.headings import LOCAL, Authority, key_of, source_code
from catalog_review.core.formats.tables.cells import Slot
from catalog_review.core.formats.tables.grid import header_key
from catalog_review.core.formats.tables.headings import (
    ATOM_PARALLEL,
    MOST_IN_A_ROW,
    Group,
    atom_column,
)
from catalog_review.core.formats.tables.note_cells import NoteCells


class HeadingCells:
    """`cells` is the row's text by column."""

    def __init__(self, columns: NoteCells, cells: dict[int, str]) -> None:
        self.columns = columns
        self.cells = defaultdict(str, cells)

    def follow(self, slot: Slot, text: str, authority: Authority | None) -> None:
        """ArchivesSpace would link the old record by its id, whatever the new words."""
        group = Group.of(slot.column)
        if not group or not (authority or key_of(text) != key_of(slot.field.text)):
            return
        self._set(group.label("record_id"), "")
        if not group.agents and (authority or source_code(self._get(group, "source")) != LOCAL):
            self._set(group.label("source"), authority.source if authority else "")

    def remove(self, slots: list[Slot]) -> None:
        """Call once the row's other headings have their new words."""
        for slot in sorted(slots, key=_order, reverse=True):
            if group := Group.of(slot.column):
                self._close_gap(group)
            elif separator := slot.column.separator:
                place = slot.row.cells[slot.column.index].count(separator, 0, slot.start)
                parallel = self.columns.named(ATOM_PARALLEL.get(header_key(slot.column.label), ""))
                for column in filter(None, (slot.column, parallel)):
                    values = self.cells[column.index].split(separator)
                    self.cells[column.index] = separator.join(values[:place] + values[place + 1 :])
            else:
                self.cells[slot.column.index] = ""

    def add_for_atom(self, text: str, authority: Authority) -> None:
        name = atom_column(authority.type)
        index = (self.columns.named(name) or self.columns.add(name, "subject")).index
        self.cells[index] = f"{self.cells[index]}|{text}" if self.cells[index].strip() else text

    def add_for_archivesspace(self, text: str, authority: Authority) -> bool:
        group = Group.first_for(authority.type)
        while self._is_used(group):
            group = replace(group, number=group.number + 1)
        if group.number > MOST_IN_A_ROW:
            return False
        given = group.cells_for(text, authority)
        for part in group.parts:
            self._set(group.label(part), given.get(part, ""))
        return True

    def _close_gap(self, group: Group) -> None:
        """ArchivesSpace stops reading a row's agents at the first empty one."""
        while True:
            following = replace(group, number=group.number + 1)
            for part in group.parts:
                self._set(group.label(part), self._get(following, part))
            if not self._is_used(following):
                return
            group = following

    def _is_used(self, group: Group) -> bool:
        return any(self._get(group, part).strip() for part in (group.parts[0], "record_id"))

    def _get(self, group: Group, part: str) -> str:
        column = self.columns.named(group.label(part))
        return self.cells[column.index] if column else ""

    def _set(self, label: str, text: str) -> None:
        if column := self.columns.named(label) or (text and self.columns.add(label, "")):
            self.cells[column.index] = text


def _order(slot: Slot) -> tuple[int, int]:
    group = Group.of(slot.column)
    return group.number if group else 0, slot.start
