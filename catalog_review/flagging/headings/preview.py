"""A plan's rows as the preview shows them."""

from collections import defaultdict
from dataclasses import dataclass

from django.utils.safestring import SafeString

from catalog_review.catalog.models import Unit
from catalog_review.core.formats.headings import TYPES
from catalog_review.flagging.analysis.flags import places_of
from catalog_review.flagging.analysis.models import Status
from catalog_review.flagging.headings.editing import flags_on_steps
from catalog_review.flagging.headings.index import overlaps
from catalog_review.flagging.headings.planning import Plan, Row
from catalog_review.flagging.review.diffs import word_diff
from catalog_review.flagging.review.rewording import UNSETTLED

_LEFT_STANDING = (Status.KEPT, Status.DISMISSED, Status.CONTEXT, Status.WARNED)


@dataclass
class PreviewRow:
    row: Row
    # The first of its units.
    unit: Unit
    # The flags that it would decide, and those on which someone chose to leave the words.
    flags: int = 0
    kept: int = 0

    @property
    def type_label(self) -> str:
        return TYPES[self.row.first.entry.authority.type]

    @property
    def other_units(self) -> int:
        return len({step.entry.unit_id for step in self.row.steps}) - 1

    @property
    def diff(self) -> SafeString:
        step = self.row.first
        return word_diff(step.entry.text, step.becomes.text if step.becomes else step.entry.text)

    @property
    def needs_a_look(self) -> bool:
        step = self.row.first
        return bool(step.caution or (self.kept and step.becomes))


def preview_rows(plan: Plan) -> list[PreviewRow]:
    flags = defaultdict(list)
    for flag in flags_on_steps([step for row in plan.rows for step in row.steps]):
        flags[flag.field_id].append(flag)
    units = Unit.objects.in_bulk({row.first.entry.unit_id for row in plan.rows})
    shown = [PreviewRow(row, units[row.first.entry.unit_id]) for row in plan.rows]
    for one in shown:
        for step in one.row.steps:
            for flag in flags[step.entry.field_id]:
                if overlaps(step.entry, flag.places):
                    stays = step.becomes and places_of(flag.matched, step.becomes.text)
                    one.flags += flag.status in UNSETTLED and not stays
                    one.kept += flag.status in _LEFT_STANDING and not stays
    return shown
