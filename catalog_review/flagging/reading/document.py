"""One page of a finding aid: a unit's own description, then the units below it in reading order."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from django.db.models import Count

from catalog_review.catalog.models import Field, Fonds, Unit
from catalog_review.catalog.paths import ids_in
from catalog_review.catalog.shelves import Shelves
from catalog_review.catalog.tree import Tree
from catalog_review.catalog.visibility import visible_fields, visible_units
from catalog_review.core.accounts.models import User
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.flagging.reading.passages import Passage, Run, runs_of
from catalog_review.flagging.review.highlighted_field import highlight_field

# A page ends at whichever it reaches first.
UNITS_PER_PAGE = 80
FIELDS_PER_PAGE = 200
DEEPEST_INDENT = 4
_ORDER = {element: place for place, element in enumerate(ELEMENTS)}


@dataclass(frozen=True)
class Section:
    """A unit with the fields that its reader may see."""

    unit: Unit
    shelf: str
    # Counts from 0 among the units below the page's own.
    depth: int
    has_children: bool
    passages: list[Passage]

    @property
    def title(self) -> Passage | None:
        first = self.passages[0] if self.passages else None
        return first if first and first.field.element == "title" and not first.rest else None

    @property
    def runs(self) -> list[Run]:
        return runs_of(self.passages)

    @cached_property
    def runs_below_title(self) -> list[Run]:
        return runs_of(self.passages[bool(self.title) :])

    @cached_property
    def not_assessed(self) -> str:
        """Why none of it has been assessed, which then need not be said of each field."""
        reasons = {each.not_assessed for each in self.passages if each.is_classified}
        return reasons.pop() if len(reasons) == 1 else ""


@dataclass(frozen=True)
class Page:
    # The description of the unit whose page this is. It stands on the first page only.
    own: Section | None
    sections: list[Section]
    # From below the page's own unit down to the first on the page. Empty on the first page.
    resumed: list[Unit]
    # The id of the first unit of the next page.
    later: int | None
    # On the last page, where the finding aid goes on.
    following: Unit | None


class Document:
    """A fonds, or the part of it within one unit. `line` leads from a top unit down to that."""

    def __init__(self, user: User, fonds: Fonds, line: Sequence[Unit] = ()) -> None:
        self.user, self.line = user, line
        self.root = line[-1] if line else None
        # Nothing follows the unit that describes the whole.
        self.parts = [unit for unit in line if unit.pk != fonds.unit_id]
        units = visible_units(user)
        if not (self.root or fonds).withdrawn:
            units = units.filter(withdrawn=False)
        self.tree = Tree(units, fonds.pk)

    def page(self, start: int | None = None, before: int | None = None) -> Page:
        """The page that starts at a unit or ends before one. Otherwise, the first."""
        if line := self._line_to(before):
            earlier = self.tree.before(line, UNITS_PER_PAGE + 1)
            if len(fitting := self._fitting(earlier)) < len(earlier):
                return self._page(fitting[::-1], before, is_first=False)
        if (line := self._line_to(start)) and self.tree.before(line, 1):
            found, is_first = self.tree.starting_at(line, UNITS_PER_PAGE + 1), False
        else:
            root_id = self.root.pk if self.root else None
            found, is_first = self.tree.first(root_id, UNITS_PER_PAGE + 1), True
        fitting = self._fitting(found)
        return self._page(fitting, next(iter(found[len(fitting) :]), None), is_first)

    def _line_to(self, unit_id: int | None) -> list[Unit]:
        """Empty unless the unit is in this document. An import may have moved it since."""
        units = self.tree.units.filter(fonds=self.tree.fonds_id)
        unit = units.filter(pk=unit_id).first() if unit_id else None
        if not unit or (self.root and not unit.path.startswith(self.root.path)):
            return []
        return [*unit.ancestors(), unit][len(self.line) :]

    def _fitting(self, unit_ids: list[int]) -> list[int]:
        fields = visible_fields(self.user).filter(unit__in=unit_ids, withdrawn=False)
        counts = dict(fields.values_list("unit").annotate(Count("pk")))
        totals = accumulate(counts.get(pk, 0) for pk in unit_ids[:UNITS_PER_PAGE])
        return unit_ids[: max(1, sum(total <= FIELDS_PER_PAGE for total in totals))]

    def _page(self, unit_ids: list[int], later: int | None, is_first: bool) -> Page:
        units = Unit.objects.defer("extra", "material_languages").in_bulk(unit_ids)
        listed = [units[pk] for pk in unit_ids if pk in units]
        resumed = [] if is_first else [*listed[0].ancestors(), listed[0]][len(self.line) :]
        own = [self.root] if self.root and is_first else []
        units |= {unit.pk: unit for unit in (*self.line, *resumed)}
        parents = {unit.parent_id for unit in listed}
        if later:
            parents.update(Unit.objects.filter(pk=later).values_list("parent", flat=True))
        passages = self._passages([*own, *listed])
        shelves, sections = Shelves(listed), []
        for unit in (*own, *listed):
            above = [units[pk] for pk in ids_in(unit.path)[:-1] if pk in units]
            depth = min(len(above) - len(self.line), DEEPEST_INDENT)
            shelf = shelves.place(unit, above, unit.pk in parents)
            sections.append(Section(unit, shelf, depth, unit.pk in parents, passages[unit.pk]))
        following = None if later else self.tree.following(self.parts)
        return Page(sections.pop(0) if own else None, sections, resumed, later, following)

    def _passages(self, units: list[Unit]) -> dict[int, list[Passage]]:
        fields = visible_fields(self.user).filter(unit__in=units, withdrawn=False)
        ordered = sorted(fields.select_related("current__author"), key=_place_in_unit)
        passages = defaultdict(list)
        for highlighted in highlight_field(self.user, ordered):
            passages[highlighted.field.unit_id].append(Passage(highlighted))
        return passages


def _place_in_unit(field: Field) -> tuple[int, bool, int, int]:
    return _ORDER[field.element], field.occurrence is None, field.occurrence or 0, field.pk
