"""Flags that can be decided together: the same words, or the same whole text."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString, mark_safe

from catalog_review.catalog.models import Field
from catalog_review.core.accounts.models import User
from catalog_review.flagging.analysis.flags import visible_flags
from catalog_review.flagging.analysis.models import STANDING, Flag
from catalog_review.flagging.analysis.phrases import PHRASE_COLUMNS, phrases_of
from catalog_review.flagging.review.highlighted_field import marks_of
from catalog_review.flagging.review.highlights import REACH, excerpt, highlight
from catalog_review.flagging.review.ledger import MOST_FLAGS
from catalog_review.flagging.review.ranking import Ranked
from catalog_review.flagging.review.rewording import places_in

MOST_GROUPS = 200
COMMONEST = 25


@dataclass(frozen=True)
class Repeat:
    example: Flag
    description_count: int


@dataclass(frozen=True)
class Group:
    """Descriptions whose text is identical."""

    fields: list[Field]
    flags: list[Flag]

    @property
    def flags_of_first(self) -> list[Flag]:
        return [flag for flag in self.flags if flag.field_id == self.fields[0].pk]

    @property
    def choice(self) -> str:
        """Each flag with the revision on show, so that what is applied is what was seen."""
        revisions = {field.pk: field.current_id for field in self.fields}
        return " ".join(f"{flag.pk}:{revisions[flag.field_id]}" for flag in self.flags)

    def excerpt(self) -> SafeString:
        """The words around every flag, so that none is decided unseen."""
        current = self.fields[0].current
        distinct = {(flag.code, flag.fingerprint): flag for flag in reversed(self.flags)}.values()
        marks = [mark for flag in distinct for mark in marks_of(flag, current)]
        centres: list[int] = []
        for start, end in sorted(
            place for flag in distinct for place in places_in(current, flag)[:1]
        ):
            if not centres or end > centres[-1] + REACH:
                centres.append(start)
        if len(current.text) <= 2 * REACH * len(centres):
            return highlight(current.text, marks)
        return mark_safe("<br>".join(excerpt(current.text, marks, at) for at in centres or [0]))


def excerpt_of(field: Field, flag: Flag, flags: Sequence[Flag]) -> SafeString:
    """The words around `flag`, with all of `flags` marked."""
    marks = [mark for each in flags for mark in marks_of(each, field.current)]
    places = places_in(field.current, flag)
    return excerpt(field.current.text, marks, places[0][0] if places else 0)


def commonest(ranked: Sequence[Ranked], key: str) -> list[Repeat]:
    """The values of `key` that stand in most descriptions."""
    examples = {getattr(row, key): row.position.flag_id for row in reversed(ranked)}
    pairs = dict.fromkeys((getattr(row, key), row.field_id) for row in ranked)
    counts = Counter(value for value, _ in pairs).most_common(COMMONEST)
    repeated = [(examples[value], count) for value, count in counts if count > 1]
    flags = Flag.objects.select_related("revision").in_bulk([pk for pk, _ in repeated])
    return [Repeat(flags[pk], count) for pk, count in repeated]


def first_groups(ranked: Sequence[Ranked]) -> list[int]:
    """The ids of as many flags as one page can show and one action can take."""
    texts = set(list(dict.fromkeys(row.text_digest for row in ranked))[:MOST_GROUPS])
    return [row.position.flag_id for row in ranked if row.text_digest in texts][:MOST_FLAGS]


def with_twins(user: User, flag_ids: Sequence[int], statuses: Collection[str]) -> list[int]:
    """Each flag, then the others of its phrase that have one of the statuses."""
    fields = Flag.objects.filter(pk__in=flag_ids).values("field")
    near = visible_flags(user).filter(STANDING, field__in=fields)
    rows = near.values_list("id", "status", *PHRASE_COLUMNS, named=True)
    phrase_of = {
        row.id: [twin.id for twin in phrase]
        for phrase in phrases_of(row for row in rows if row.status in statuses)
        for row in phrase
    }
    chosen: dict[int, None] = {}
    for flag_id in flag_ids:
        phrase = dict.fromkeys([flag_id, *phrase_of.get(flag_id, ())])
        if len(chosen) + sum(pk not in chosen for pk in phrase) > MOST_FLAGS:
            break
        chosen |= phrase
    return list(chosen)


def groups_of(user: User, flag_ids: Sequence[int]) -> list[Group]:
    """Largest first."""
    flags = visible_flags(user).in_bulk(flag_ids)
    fields: Mapping[int, Field] = Field.objects.select_related("current").in_bulk(
        {flag.field_id for flag in flags.values()}
    )
    by_text = defaultdict(list)
    for flag in (flags[pk] for pk in flag_ids if pk in flags):
        by_text[fields[flag.field_id].current.text].append(flag)
    groups = [
        Group([fields[pk] for pk in dict.fromkeys(flag.field_id for flag in same)], same)
        for same in by_text.values()
    ]
    return sorted(groups, key=lambda group: -len(group.fields))
