"""Number a unit's fields, and match revisions to them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol, TypeVar

from .elements import ELEMENTS
from .headings import HEADING_ELEMENTS, Authority
from .records import FieldRecord, FormatError, UnitEdit
from .text import clean_text


class Described(Protocol):
    element: str
    text: str
    internal: bool


class Labelled(Described, Protocol):
    label: str
    marking: str


# An addition for which the format has no safe place, with the position of its unit.
LeftOut = tuple[int, FieldRecord]
Item = TypeVar("Item", bound=Described)
Read = TypeVar("Read", bound=Labelled)


def numbered(items: Iterable[Item]) -> Iterator[tuple[int, Item]]:
    """Pair each item with its occurrence among those of the same element."""
    counts: dict[str, int] = {}
    for item in items:
        occurrence = counts[item.element] = counts.get(item.element, -1) + 1
        yield occurrence, item


def field_records(
    items: Iterable[Read], authority_of: Callable[[Read], Authority]
) -> list[FieldRecord]:
    records = []
    for occurrence, item in numbered(items):
        record = FieldRecord(item.element, item.text, occurrence, item.internal)
        record.marking, record.label = item.marking, item.label
        if item.element in HEADING_ELEMENTS:
            record.having(authority_of(item))
        records.append(record)
    return records


def revised(items: Sequence[Item], edit: UnitEdit) -> Iterator[tuple[Item, str, Authority | None]]:
    """Yield each item whose text the edit changes, with the new text and any new authority."""
    by_key = {(item.element, occurrence): item for occurrence, item in numbered(items)}
    for key, text in edit.texts.items():
        if key not in by_key:
            raise FormatError(
                f"A revision is for {ELEMENTS.get(key[0], key[0])} number {key[1] + 1}, "
                "which that unit does not have in the source file."
            )
        if (text := clean_text(text)) != by_key[key].text:
            yield by_key[key], text, edit.authorities.get(key)


def added(edit: UnitEdit) -> Iterator[FieldRecord]:
    """Yield the additions that have text, in its normal form."""
    for addition in edit.additions:
        if text := clean_text(addition.text):
            yield replace(addition, text=text)


def check_all_found(wanted: Iterable[int], found: Iterable[int]) -> None:
    if missing := set(wanted).difference(found):
        raise FormatError(
            f"A revision is for unit {min(missing) + 1}, which the source file does not have."
        )
