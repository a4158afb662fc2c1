"""The strings of a title or note in ArchivesSpace's JSON, in the order of its EAD export."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .content import Content
from .records import Json, Rejected

LONGEST_STRING = 65_000
_LONGEST = {"title": 8192, "event_date": 255}
_ENTRY_KEYS = ("event_date", "label", "value", "reference_text")


@dataclass(eq=False, slots=True)
class StoredString:
    """One string, and where it is kept."""

    holder: Any
    key: str | int
    content: Content
    has_paragraphs: bool
    # What goes when all its strings are emptied, outermost first, each with the list that has it.
    within: tuple[tuple[Json, list[Json]], ...]

    @property
    def is_in_list(self) -> bool:
        return not self.has_paragraphs and (bool(self.within) or isinstance(self.key, int))


@dataclass(eq=False, slots=True)
class NotePart:
    """Strings that are published or unpublished together."""

    slots: list[StoredString]
    is_published: bool = True


def property_part(holder: Any, key: str | int) -> NotePart:
    return NotePart(list(_slot(holder, key, has_paragraphs=not str(key).endswith("title"))))


def parts_of(note: Json) -> list[NotePart]:
    subnotes = note.get("subnotes", [])
    parts = [NotePart([*_prose(note, ()), *_items(note, ())])]
    for subnote in subnotes:
        within = ((subnote, subnotes),)
        slots = [
            *_prose(subnote, within),
            *_slot(subnote, "title", within),
            *_items(subnote, within),
        ]
        parts.append(NotePart(slots, subnote.get("publish") is True))
    return [part for part in parts if part.slots]


def store(contents: dict[StoredString, str]) -> None:
    """Put in each slot's string and drop what is emptied, or raise Rejected and change nothing."""
    filled = [slot for slot, content in contents.items() if content]
    needed = {id(owner) for slot in filled for owner, _ in slot.within}
    needed.update(id(slot.holder) for slot in filled)
    spent: list[tuple[Json, list[Json]]] = []
    loose: list[StoredString] = []
    for slot, content in contents.items():
        if content != slot.holder[slot.key]:
            check_length(content, _LONGEST.get(str(slot.key), LONGEST_STRING))
        if content:
            continue
        if emptied := [pair for pair in slot.within if id(pair[0]) not in needed]:
            spent.append(emptied[0])
        elif isinstance(slot.key, int) and (id(slot.holder) in needed or len(slot.within) < 2):
            loose.append(slot)
        else:
            raise Rejected("The revision would leave an entry of a list or chronology half empty.")
    for slot in filled:
        slot.holder[slot.key] = contents[slot]
    # From the end, so that a removal does not renumber the strings still to go.
    for slot in reversed(loose):
        del slot.holder[slot.key]
    for owner, siblings in spent:
        siblings[:] = [sibling for sibling in siblings if sibling is not owner]


def check_length(content: str, limit: int = LONGEST_STRING) -> None:
    if len(content) > limit:
        raise Rejected(
            f"The text is longer than the {limit:,} characters that ArchivesSpace holds."
        )


def _prose(owner: Json, within: tuple[tuple[Json, list[Json]], ...]) -> Iterator[StoredString]:
    if isinstance(content := owner.get("content"), list):
        for number in range(len(content)):
            yield from _slot(content, number, within, has_paragraphs=True)
    else:
        yield from _slot(owner, "content", within, has_paragraphs=True)


def _items(owner: Json, within: tuple[tuple[Json, list[Json]], ...]) -> Iterator[StoredString]:
    # An outline has levels, whose items may be levels again.
    items = owner.get("items") or owner.get("levels", [])
    for number, item in enumerate(items):
        if isinstance(item, str):
            yield from _slot(items, number, within)
            continue
        in_entry, events = (*within, (item, items)), item.get("events", [])
        for key in _ENTRY_KEYS:
            yield from _slot(item, key, in_entry)
        for n in range(len(events)):
            yield from _slot(events, n, in_entry)
        yield from _items(item, in_entry)


def _slot(
    holder: Any,
    key: str | int,
    within: tuple[tuple[Json, list[Json]], ...] = (),
    has_paragraphs: bool = False,
) -> Iterator[StoredString]:
    stored = holder[key] if isinstance(key, int) else holder.get(key)
    if stored and stored.strip():
        yield StoredString(holder, key, Content(stored, has_paragraphs), has_paragraphs, within)
