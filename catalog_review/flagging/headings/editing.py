"""Carry out a plan as one action: its revisions, its new headings and its decisions."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from uuid import UUID

from django.db import transaction

from catalog_review.catalog.attributions import attribute
from catalog_review.catalog.models import Revision, Unit
from catalog_review.catalog.revisions import Wording, add_fields, append_revisions, lock_current
from catalog_review.core.accounts.models import User
from catalog_review.core.database import lock
from catalog_review.core.errors import Refused
from catalog_review.core.formats.headings import entries_in, key_of
from catalog_review.core.formats.tables.layout import BOX_LIST
from catalog_review.flagging.analysis.flags import places_of
from catalog_review.flagging.analysis.models import OFF, Flag, Status
from catalog_review.flagging.headings.index import (
    entries_of,
    heading_fields,
    heading_id,
    index_units,
    overlaps,
)
from catalog_review.flagging.headings.planning import NewHeading, Plan, Step, access_points_by_unit
from catalog_review.flagging.headings.replacing import spelled_like
from catalog_review.flagging.review import ledger
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.models import Action, Decision
from catalog_review.flagging.review.rewording import UNSETTLED
from catalog_review.flagging.review.undoing import undo

# By unit, each new heading and whether it is internal.
Additions = dict[int, dict[NewHeading, bool]]


class PreviewOutdated(Refused):
    def __init__(self) -> None:
        super().__init__(
            "Some of these headings changed after the preview was made, so nothing was saved. "
            "Check it again."
        )


@transaction.atomic
def apply_plan(
    make_plan: Callable[[], Plan], tokens: Collection[str], act: Act, adds_context: bool = False
) -> Action:
    """Take the previewed rows with these tokens.

    With `adds_context`, a heading that is added answers the flags on the one that it is beside.
    """
    if earlier := ledger.begin(act):
        return earlier
    if not tokens:
        raise Refused("Tick at least one heading.")
    lock("flags")
    rows = [row for row in make_plan().rows if row.token in tokens]
    steps = [step for row in rows for step in row.steps]
    before = lock_current({step.entry.field_id for step in steps})
    is_stale = any(before[step.entry.field_id].pk != step.entry.revision_id for step in steps)
    if is_stale or len(rows) < len(set(tokens)):
        raise PreviewOutdated
    revisions = _write(steps, _additions(steps), before, act)
    if adds_context:
        decisions = _given_context(steps, revisions, act)
    else:
        decisions = _settled(before, revisions, act)
    verdict = Status.CONTEXT if adds_context and decisions else Status.REVISED
    action = ledger.finish(act, verdict, decisions, revisions)
    index_units({step.entry.unit_id for step in steps})
    return action


@transaction.atomic
def add_to_unit(unit: Unit, new: NewHeading, act: Act) -> Action:
    if earlier := ledger.begin(act):
        return earlier
    lock("flags")
    check_unit_lacks(Unit.objects.get(pk=unit.pk), new)
    added = new._replace(text=spelled_like("", new.text))
    revisions = _write([], {unit.pk: {added: False}}, {}, act)
    action = ledger.finish(act, Status.REVISED, [], revisions)
    index_units([unit.pk])
    return action


def check_unit_lacks(unit: Unit, new: NewHeading) -> None:
    if unit.withdrawn:
        raise Refused("This unit is no longer in the catalogue.")
    present = access_points_by_unit(entries_of(heading_fields().filter(unit=unit, internal=False)))
    if heading_id(new.authority.type, new.text) in present[unit.pk]:
        raise Refused("This unit has that heading already.")


@transaction.atomic
def undo_change(batch: UUID, author: User) -> Action:
    """Like any undo, but the list of headings follows at once."""
    action = undo(batch, author=author)
    index_units(set(Revision.objects.filter(batch=batch).values_list("field__unit", flat=True)))
    return action


def _additions(steps: Sequence[Step]) -> Additions:
    """One that is added only beside internal headings may give them away, so it is internal."""
    additions: Additions = defaultdict(dict)
    for step in steps:
        if step.added:
            own = additions[step.entry.unit_id]
            new = {key_of(new.text): new for new in own}.get(key_of(step.added.text), step.added)
            own[new] = own.get(new, True) and step.entry.internal
    return additions


def _write(
    steps: Sequence[Step], additions: Additions, before: dict[int, Revision], act: Act
) -> list[Revision]:
    texts: dict[int, str] = {}
    authorities = {}
    # From the right, so that the places of a field's other headings hold.
    for step in sorted(steps, key=lambda step: -step.entry.start):
        if step.becomes:
            pk = step.entry.field_id
            texts[pk] = _put(texts.get(pk, before[pk].text), step)
            if entries_in(texts[pk]) == [(0, len(step.becomes.text))]:
                authorities[pk] = step.becomes.authority
    _join_cells(additions, texts, before)
    wordings = [Wording(before[pk], text, removes=not text) for pk, text in texts.items()]
    revisions = append_revisions(wordings, author=act.author, reason=act.note, batch=act.batch)
    by_revision = {r.pk: authorities[r.field_id] for r in revisions if r.field_id in authorities}
    units_by_heading: dict[NewHeading, dict[int, bool]] = defaultdict(dict)
    for unit_id, headings in additions.items():
        for new, internal in headings.items():
            units_by_heading[new][unit_id] = internal
    for new, units in units_by_heading.items():
        fields = add_fields(
            units, "subject", new.text, author=act.author, reason=act.note, batch=act.batch
        )
        revisions += [field.current for field in fields]
        by_revision |= {field.current_id: new.authority for field in fields}
    attribute(by_revision)
    return revisions


def _put(text: str, step: Step) -> str:
    """A heading that is removed takes one separator with it."""
    assert step.becomes
    start, end = step.entry.start, step.entry.end
    if not step.becomes.text:
        others = [place for place in entries_in(text) if place[0] != start]
        if following := [place[0] for place in others if place[0] > start]:
            end = following[0]
        else:
            start, end = others[-1][1] if others else 0, len(text)
    return text[:start] + step.becomes.text + text[end:]


def _join_cells(additions: Additions, texts: dict[int, str], before: dict[int, Revision]) -> None:
    """A box list has one cell for a unit's headings, so a new one joins the field of that cell."""
    cells = heading_fields().filter(
        unit__in=additions,
        unit__fonds__source__format=BOX_LIST,
        element="subject",
        internal=False,
    )
    hosts = dict(cells.order_by("-pk").values_list("unit", "pk"))
    before |= lock_current(hosts.values())
    for unit_id, pk in hosts.items():
        for new in [new for new, internal in additions[unit_id].items() if not internal]:
            texts[pk] = "; ".join(filter(None, (texts.get(pk, before[pk].text), new.text)))
            del additions[unit_id][new]


def _flags_on(field_ids: Collection[int]) -> list[Flag]:
    flag_ids = Flag.objects.filter(field__in=field_ids).values_list("pk", flat=True)
    return [flag for flag in ledger.lock_flags(flag_ids) if flag.priority != OFF]


def _settled(before: Mapping[int, Revision], revisions: list[Revision], act: Act) -> list[Decision]:
    """Flags whose words go are revised. Those whose words come back are open again."""
    after = {revision.field_id: revision for revision in revisions if revision.field_id in before}
    decisions = []
    for flag in _flags_on(after):
        old, new = before[flag.field_id], after[flag.field_id]
        was_there, is_there = (places_of(flag.matched, one.text) for one in (old, new))
        if flag.current and flag.status in UNSETTLED and was_there and not is_there:
            decisions.append(ledger.draft(flag, Status.REVISED, act, new))
        elif flag.status == Status.REVISED and is_there and not was_there:
            decisions.append(ledger.draft(flag, Status.OPEN, act, new))
    return decisions


def flags_on_steps(steps: Sequence[Step]) -> list[Flag]:
    """Those on the headings themselves, decided or not."""
    entries = defaultdict(list)
    for step in steps:
        entries[step.entry.revision_id].append(step.entry)
    flags = Flag.objects.filter(field__in={step.entry.field_id for step in steps}).order_by("pk")
    return [
        flag
        for flag in flags
        if flag.current and flag.priority != OFF
        if any(overlaps(entry, flag.places) for entry in entries.get(flag.revision_id, ()))
    ]


def _given_context(steps: Sequence[Step], revisions: list[Revision], act: Act) -> list[Decision]:
    added = {revision.field.unit_id: revision for revision in revisions}
    return [
        ledger.draft(flag, Status.CONTEXT, act, added[flag.unit_id])
        for flag in flags_on_steps(steps)
        if flag.status in UNSETTLED
    ]
