"""One verdict for many flags: what it would do, and doing it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString

from catalog_review.catalog.models import Field
from catalog_review.core.accounts.models import User
from catalog_review.core.errors import Refused
from catalog_review.core.formats.text import clean_text
from catalog_review.flagging.analysis.models import Flag, Status
from catalog_review.flagging.review.decisions import NOTE_ELEMENTS, add_note, decide
from catalog_review.flagging.review.diffs import word_diff
from catalog_review.flagging.review.grouping import Group
from catalog_review.flagging.review.ledger import MOST_REVISIONS, Act
from catalog_review.flagging.review.models import Action
from catalog_review.flagging.review.rewording import Change, places_in, replaced, revise_fields


@dataclass(frozen=True)
class BulkPlan:
    verdict: str
    # The note to add, the words to put in place of the flagged ones, or the whole new text.
    wording: str
    # The fingerprint of the words that a revision replaces, or empty for the whole text.
    fingerprint: str
    colleague: User | None

    @property
    def label(self) -> str:
        return Status(self.verdict).label

    def new_text(self, field: Field, flags: Sequence[Flag]) -> str:
        if not self.fingerprint:
            return clean_text(self.wording)
        same = [flag for flag in flags if flag.fingerprint == self.fingerprint]
        places = [place for flag in same for place in places_in(field.current, flag)]
        return clean_text(replaced(field.current.text, places, self.wording))

    def preview(self, group: Group) -> SafeString:
        if self.verdict != Status.REVISED:
            return group.excerpt()
        field = group.fields[0]
        return word_diff(field.current.text, self.new_text(field, group.flags_of_first), 90)

    def within_limit(self, groups: Sequence[Group]) -> list[Group]:
        """As many of the descriptions as one action may write to."""
        if self.verdict not in (Status.REVISED, *NOTE_ELEMENTS):
            return list(groups)
        room, kept = MOST_REVISIONS, []
        for group in groups:
            if fields := group.fields[:room]:
                ids = {field.pk for field in fields}
                kept.append(Group(fields, [flag for flag in group.flags if flag.field_id in ids]))
                room -= len(fields)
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
        fields = {field.pk: field for group in groups for field in group.fields}
        by_field = defaultdict(list)
        for group in groups:
            for flag in group.flags:
                if flag.status in expected:
                    by_field[flag.field_id].append(flag)
        changes = [
            Change(pk, seen[flags[0].pk], text, [flag.pk for flag in flags], expected=expected)
            for pk, flags in by_field.items()
            if (text := self.new_text(fields[pk], flags)) != fields[pk].current.text
        ]
        if not changes:
            raise Refused("This would change no wording, so there is nothing to save.")
        return revise_fields(changes, act, left_out=len(fields) - len(changes))
