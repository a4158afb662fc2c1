"""What changing, adding or removing a heading would do, for the preview and for the action."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from catalog_review.catalog.models import Unit
from catalog_review.core.database import batched
from catalog_review.core.formats.headings import TYPES, Authority, key_of, source_code
from catalog_review.flagging.analysis.texts import digest
from catalog_review.flagging.headings.index import (
    Entry,
    entries_of,
    heading_fields,
    heading_id,
    stored_key,
)
from catalog_review.flagging.headings.known import known_changes
from catalog_review.flagging.headings.models import Heading, Use
from catalog_review.flagging.headings.replacing import Replacements, spelled_like

# One action is one transaction, which must not keep other people waiting long.
MOST_USES = 2000


class NewHeading(NamedTuple):
    text: str
    authority: Authority


class Step(NamedTuple):
    """What becomes of one heading in one field."""

    entry: Entry
    # None leaves it as it is. One with no text removes it.
    becomes: NewHeading | None = None
    added: NewHeading | None = None
    # Why it should not be done without a look, or why it goes when a change was asked for.
    caution: str = ""
    remark: str = ""


@dataclass(frozen=True)
class Row:
    """Steps that are alike, which a person takes or leaves together."""

    steps: list[Step]

    @property
    def first(self) -> Step:
        return self.steps[0]

    @property
    def token(self) -> str:
        """The preview sends this back, so that only what was seen is applied."""
        return digest(*map(repr, self.steps))


@dataclass(frozen=True)
class Plan:
    rows: list[Row]
    # More uses than one action takes.
    has_more: bool = False
    # Uses that must wait until a conflict with their source is resolved.
    in_conflict: int = 0


# The access points that a unit has, by heading id.
Present = dict[int, list[Entry]]
_REMOVED = NewHeading("", Authority(""))
_DUPLICATE = "These units have the new heading already, so the old one is removed."


def headings_with(words: str, longer: bool = True) -> QuerySet[Heading]:
    """The headings with exactly these words, and those that have them as whole parts."""
    if longer:
        return Heading.objects.filter(key__contains=stored_key(words))
    return Heading.objects.filter(pk__in=[heading_id(kind, words) for kind in TYPES])


def outdated_headings() -> QuerySet[Heading]:
    changes, keys = known_changes(), Heading.objects.order_by().values_list("pk", "key")
    found = (pk for pk, key in keys.iterator(5000) if changes.runs_in(tuple(key[1:-1].split("|"))))
    # Each has a use, so more could not go into one action.
    return Heading.objects.filter(pk__in=list(islice(found, MOST_USES + 1)))


def plan_change(
    headings: QuerySet[Heading], changes: Replacements, unit: Unit | None = None
) -> Plan:
    def step_for(entry: Entry, present: Present) -> Step | None:
        replaced = changes.apply(entry.text, entry.authority)
        if not replaced or replaced.text == entry.text:
            return None
        new, by = NewHeading(replaced.text, replaced.authority), replaced.by[0]
        added = None
        if by.also and entry.element == "subject":
            second = Replacements([replace(by, new=by.also, uri="")])
            if beside := second.apply(entry.text, entry.authority):
                added = NewHeading(beside.text, beside.authority)
        added = None if added and _has(present, added, entry) else added
        is_duplicate = key_of(new.text) != key_of(entry.text) and _has(present, new, entry)
        if is_duplicate and entry.element == "subject":
            return Step(entry, _REMOVED, added, by.caution, _DUPLICATE)
        return Step(entry, new, added, by.caution)

    return _plan(_uses(headings, unit), headings, step_for)


def plan_removal(headings: QuerySet[Heading], unit: Unit | None = None) -> Plan:
    """A creator is part of what identifies a unit, so it stays."""
    uses = _uses(headings, unit).filter(field__element="subject")
    return _plan(uses, headings, lambda entry, _: Step(entry, _REMOVED))


def plan_addition(headings: QuerySet[Heading], new: NewHeading, unit: Unit | None = None) -> Plan:
    def step_for(entry: Entry, present: Present) -> Step | None:
        # MARC's writer makes a subfield only of what it would read back the same.
        model = "" if entry.format.startswith("marc") else entry.text
        added = new._replace(text=spelled_like(model, new.text))
        return None if _has(present, added, entry, in_any_source=True) else Step(entry, None, added)

    done = Use.objects.filter(
        heading=heading_id(new.authority.type, new.text),
        field__unit=OuterRef("field__unit"),
        field__element="subject",
        field__internal=False,
    )
    return _plan(_uses(headings, unit).exclude(Exists(done)), headings, step_for)


def _has(present: Present, new: NewHeading, beside: Entry, in_any_source: bool = False) -> bool:
    """Whether all who can read `beside` can already read the new heading in its unit."""
    sources = {"", source_code(new.authority.source)}
    return any(
        (beside.internal or not other.internal)
        and (in_any_source or sources == {""} or source_code(other.authority.source) in sources)
        for other in present.get(heading_id(new.authority.type, new.text), ())
    )


def _uses(headings: QuerySet[Heading], unit: Unit | None) -> QuerySet[Use]:
    uses = Use.objects.filter(heading__in=headings)
    return uses.filter(field__unit=unit) if unit else uses


def _plan(
    uses: QuerySet[Use],
    headings: QuerySet[Heading],
    step_for: Callable[[Entry, Present], Step | None],
) -> Plan:
    """The index says only where to look. Each step is made from the field's text as it is now."""
    wanted, steps = set(headings.values_list("pk", flat=True)), []
    for entry, present in _entries(uses.filter(field__conflict=None)):
        if entry.heading_id in wanted and (step := step_for(entry, present)):
            steps.append(step)
            if len(steps) > MOST_USES:
                break
    in_conflict = uses.filter(field__conflict__isnull=False).count()
    return Plan(_rows(steps[:MOST_USES]), len(steps) > MOST_USES, in_conflict)


def _entries(uses: QuerySet[Use]) -> Iterator[tuple[Entry, Present]]:
    seen: set[int] = set()
    in_order = uses.order_by("heading", "-flags", "field").values_list("field", "field__unit")
    for batch in batched(in_order.iterator(500), 500):
        field_ids = {field_id for field_id, _ in batch} - seen
        seen |= field_ids
        entries = list(entries_of(heading_fields().filter(unit__in={pk for _, pk in batch})))
        present = access_points_by_unit(entries)
        yield from ((e, present[e.unit_id]) for e in entries if e.field_id in field_ids)


def access_points_by_unit(entries: Iterable[Entry]) -> dict[int, Present]:
    present: dict[int, Present] = defaultdict(dict)
    for entry in entries:
        if entry.element == "subject":
            present[entry.unit_id].setdefault(entry.heading_id, []).append(entry)
    return present


def _rows(steps: list[Step]) -> list[Row]:
    alike = defaultdict(list)
    for step in sorted(steps, key=lambda step: (key_of(step.entry.text), step.entry)):
        outcome = [new and (key_of(new.text), new.authority) for new in (step.becomes, step.added)]
        alike[(step.entry.heading_id, step.entry.authority, *outcome)].append(step)
    return [Row(group) for group in alike.values()]
