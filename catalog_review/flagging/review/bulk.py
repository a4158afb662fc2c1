"""One verdict for many flags: what it would do, and doing it."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.safestring import SafeString

from catalog_review.core.accounts.models import User
from catalog_review.core.errors import Refused
from catalog_review.core.formats.text import clean_text
from catalog_review.flagging.analysis.models import Status
from catalog_review.flagging.review.decisions import NOTE_ELEMENTS, add_note, decide
from catalog_review.flagging.review.diffs import word_diff
from catalog_review.flagging.review.grouping import Group
from catalog_review.flagging.review.ledger import MOST_REVISIONS, Act
from catalog_review.flagging.review.models import Action
from catalog_review.flagging.review.occurrences import (
    Occurrence,
    occurrences_in,
    places_of_phrase,
    revised,
)
from catalog_review.flagging.review.rewording import Change, revise_fields

# As many as a person can be asked to read on one page.
MOST_OCCURRENCES = 500


class Tick(NamedTuple):
    """A checkbox in the preview."""

    value: str
    html: SafeString
    ticked: bool
    caution: str = ""


@dataclass(frozen=True)
class BulkPlan:
    verdict: str
    # The note to add, the words to put in place of the flagged ones, or the whole new text.
    wording: str
    # The fingerprint of the words that a revision replaces, or empty for the whole text.
    fingerprint: str
    colleague: User | None
    # By flag id, where the ticked occurrences start. Of any other flag, the safe ones are taken.
    ticked: Mapping[int, Collection[int]]

    @property
    def label(self) -> str:
        return Status(self.verdict).label

    @property
    def by_occurrence(self) -> bool:
        return self.verdict == Status.REVISED and bool(self.fingerprint)

    def preview(self, groups: Sequence[Group]) -> list[tuple[Group, list[Tick]]]:
        if not self.by_occurrence:
            return [(group, [Tick(group.choice, self._html(group), True)]) for group in groups]
        rows = []
        for group, found in zip(groups, self._occurrences(groups), strict=True):
            taken = self._taken(group.flags[0].pk, found)
            ticks = [
                Tick(f"{group.choice} @{one.at}", one.html(), one in taken, one.caution)
                for one in found
            ]
            if ticks:
                rows.append((group, ticks))
        if not rows:
            raise Refused("This would change no wording, so there is nothing to save.")
        return rows

    def within_limit(self, groups: Sequence[Group]) -> list[Group]:
        """As many of the descriptions as one action may write to."""
        if self.verdict not in (Status.REVISED, *NOTE_ELEMENTS):
            return list(groups)
        room, shown, kept = MOST_REVISIONS, 0, []
        for group in groups:
            if shown < MOST_OCCURRENCES and (fields := group.fields[:room]):
                ids = {field.pk for field in fields}
                kept.append(Group(fields, [flag for flag in group.flags if flag.field_id in ids]))
                room -= len(fields)
                if self.by_occurrence:
                    shown += len(
                        places_of_phrase(fields[0], group.flags_of_first, self.fingerprint)
                    )
        return kept

    def apply(
        self, groups: Sequence[Group], seen: Mapping[int, int], expected: Collection[str], act: Act
    ) -> Action:
        """`seen` has, by flag id, the revision that the preview showed."""
        flag_ids = [flag.pk for group in groups for flag in group.flags]
        if self.verdict in NOTE_ELEMENTS:
            return add_note(flag_ids, self.verdict, self.wording, act, expected=expected)
        if self.verdict != Status.REVISED:
            return decide(flag_ids, self.verdict, act, colleague=self.colleague, expected=expected)
        if repeated := Action.objects.filter(batch=act.batch, undone_by=None).first():
            return repeated
        changes, overtaken = [], 0
        for group, found in zip(groups, self._occurrences(groups), strict=True):
            by_field = defaultdict(list)
            for flag in group.flags:
                if flag.status in expected:
                    by_field[flag.field_id].append(flag.pk)
            for field in group.fields:
                ids, old = by_field[field.pk], field.current.text
                if not ids or seen[ids[0]] != field.current_id:
                    overtaken += 1
                    continue
                taken = self._taken(ids[0], found)
                text = clean_text(revised(old, taken) if self.by_occurrence else self.wording)
                # Words that were left somewhere still need a verdict.
                answered = ids if len(taken) == len(found) else []
                if text != old:
                    changes.append(
                        Change(field.pk, seen[ids[0]], text, answered, expected=expected)
                    )
        if not changes:
            raise Refused(
                "Somebody changed or decided these after your preview, so nothing was saved."
                if overtaken
                else "This would change no wording, so there is nothing to save."
            )
        return revise_fields(changes, act, left_out=overtaken)

    def _html(self, group: Group) -> SafeString:
        if self.verdict != Status.REVISED:
            return group.excerpt()
        return word_diff(group.fields[0].current.text, clean_text(self.wording), 90)

    def _occurrences(self, groups: Sequence[Group]) -> list[list[Occurrence]]:
        if not self.by_occurrence:
            return [[] for _ in groups]
        return occurrences_in(groups, self.fingerprint, clean_text(self.wording))

    def _taken(self, flag_id: int, found: Sequence[Occurrence]) -> list[Occurrence]:
        if flag_id in self.ticked:
            return [one for one in found if one.at in self.ticked[flag_id]]
        return [one for one in found if not one.caution]


def ticked_places(values: Sequence[str]) -> dict[int, set[int]]:
    """Each checkbox's value is a group's choice, and then "@" and a start for each place."""
    places: dict[int, set[int]] = defaultdict(set)
    for value in values:
        choice, *starts = value.split(" @")
        for flag_id in re.findall(r"\b([0-9]{1,18}):", choice) if starts else ():
            places[int(flag_id)].update(int(at) for at in starts if re.fullmatch("[0-9]{1,9}", at))
    return dict(places)
