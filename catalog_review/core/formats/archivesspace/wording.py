"""A title or note in ArchivesSpace's JSON, read and revised as the field that its export gave."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...text.wording import words
from ..ead import fragment
from ..ead.passages import markup_of
from ..markup.embedded import plain as plain_text
from ..text import PARAGRAPH, one_line
from .content import Content
from .parts import (
    NotePart,
    StoredString,
    parts_of,
    property_part,
    store,
)
from .rebasing import comparable, rebase
from .records import Json, Rejected

# What only the parser can make sense of.
_SPECIAL = re.compile(r"[<&\n]")


class Reading(NamedTuple):
    text: str
    internal: bool = False
    markup: str = ""


@dataclass(frozen=True)
class StoredPassage:
    """Some parts of a note, or a title."""

    parts: list[NotePart]
    text: str
    is_published: bool
    # Whether words marked as internal are read with the others, and else which field this is.
    _with_internal: bool
    _number: int

    def revise(self, old: str, new: str) -> bool:
        """Apply the difference to the JSON and say whether that changed it, or raise Rejected."""
        wanted = rebase(old, new, self.text)
        if wanted == self.text:
            return False
        slots = [slot for part in self.parts for slot in part.slots]
        markup = _markup(_contents(self.parts), self._with_internal)
        revised = fragment.revised_parts(markup, self._number, wanted)
        strings = {
            slot: slot.content.revised(revised.get(f"slot-{n}", "")) for n, slot in enumerate(slots)
        }
        after = {slot: Content(strings[slot], slot.has_paragraphs) for slot in slots}
        found = set(map(comparable, _texts(after, self._with_internal)))
        if found.isdisjoint(map(comparable, (wanted, plain_text(wanted)))):
            raise Rejected("The revision does not fit the markup that this text has there.")
        _check_lists(after)
        _check_audiences(self.parts, after)
        changed = any(strings[slot] != slot.holder[slot.key] for slot in slots)
        store(strings)
        return changed


class StoredText:
    """A note, or a property of a record such as its title."""

    def __init__(self, owner: Any, key: str | int | None = None, is_published: bool = True) -> None:
        self._parts = parts_of(owner) if key is None else [property_part(owner, key)]
        self._is_published = owner.get("publish") is True if key is None else is_published

    @property
    def text(self) -> str:
        """All of it, published or not."""
        return _whole_text(_contents(self._parts))

    def readings(self) -> Iterator[Reading]:
        """Its fields. An unpublished part of a note that has published ones is its own field."""
        published = [part for part in self._parts if part.is_published]
        others = ([part] for part in self._parts if not part.is_published)
        for parts in (published, *others) if published else (self._parts,):
            is_hidden = not (self._is_published and parts and parts[0].is_published)
            for found in fragment.fields_in(_markup(_contents(parts), with_internal=False)):
                yield Reading(found.text, is_hidden or found.internal, markup_of(found))

    def find(self, text: str) -> StoredPassage | None:
        """The wording that an export would give as this text."""
        sought = comparable(text)
        for with_internal in (False, True):
            for parts in self._selections(sought, with_internal):
                markup = _markup(_contents(parts), with_internal)
                for number, found in enumerate(fragment.fields_in(markup)):
                    if comparable(found.text) == sought:
                        is_published = self._is_published and not found.internal
                        is_published &= all(part.is_published for part in parts)
                        return StoredPassage(parts, found.text, is_published, with_internal, number)
        return None

    def _selections(self, sought: str, with_internal: bool) -> Iterator[list[NotePart]]:
        """An export has the published parts, and any of those that are unpublished now."""
        spelled: dict[int, list[NotePart]] = {0: []}
        for part in self._parts:
            fields = fragment.fields_in(_markup(_contents([part]), with_internal))
            text = "".join(comparable(f.text) for f in fields if with_internal or not f.internal)
            longer = {
                length + len(text): [*parts, part]
                for length, parts in spelled.items()
                if sought.startswith(text, length)
            }
            spelled = longer if part.is_published else longer | spelled
        if len(sought) in spelled:
            yield spelled[len(sought)]
        # An unpublished part, or words marked as internal, became a field of their own.
        for part in self._parts:
            if not with_internal and _may_stand_alone(part):
                yield [part]


def readings_of(stored: str, has_paragraphs: bool = False) -> list[Reading]:
    """The fields in one string."""
    if not _SPECIAL.search(stored):
        return [Reading(text)] if (text := one_line(stored)) else []
    key = "content" if has_paragraphs else "title"
    return list(StoredText({key: stored}, key).readings())


def readings_of_note(note: Json) -> list[Reading]:
    subnotes = note.get("subnotes", ())
    stored = subnotes[0].get("content") if len(subnotes) == 1 else None
    # Most notes are one plain paragraph, which needs no parser.
    if isinstance(stored, str) and not _SPECIAL.search(stored):
        is_hidden = not (note.get("publish") is subnotes[0].get("publish") is True)
        return [Reading(found.text, is_hidden) for found in readings_of(stored)]
    return list(StoredText(note).readings())


def _may_stand_alone(part: NotePart) -> bool:
    if not part.is_published:
        return True
    fields = fragment.fields_in(_markup(_contents([part]), with_internal=False))
    return any(field.internal for field in fields)


def _check_lists(after: dict[StoredString, Content]) -> None:
    for slot, content in after.items():
        if slot.is_in_list and content.markup != slot.content.markup:
            old, new = (_whole_text({slot: version}) for version in (slot.content, content))
            if new.count(PARAGRAPH) > old.count(PARAGRAPH):
                raise Rejected("The revision adds or moves an entry of a list or chronology.")


def _check_audiences(parts: list[NotePart], after: dict[StoredString, Content]) -> None:
    """An export does not mark an unpublished paragraph, so the reviewer may not know of it."""
    sides = [_contents(p for p in parts if p.is_published == side) for side in (True, False)]
    public, hidden = (_whole_text(side) for side in sides)
    new_public, new_hidden = (_whole_text({slot: after[slot] for slot in side}) for side in sides)
    if not public or hidden == new_hidden:
        return
    to_public, to_hidden = words(new_public) - words(public), words(new_hidden) - words(hidden)
    moved = to_public & (words(hidden) - words(new_hidden))
    moved |= to_hidden & (words(public) - words(new_public))
    same_paragraphs = all(
        len(old.split(PARAGRAPH)) == len(new.split(PARAGRAPH)) and new
        for old, new in ((public, new_public), (hidden, new_hidden))
    )
    if moved or (not same_paragraphs and (to_public or to_hidden)):
        raise Rejected(
            "Part of this note is unpublished in ArchivesSpace, and the revision could move words "
            "into or out of that part."
        )


def _contents(parts: Iterable[NotePart]) -> dict[StoredString, Content]:
    return {slot: slot.content for part in parts for slot in part.slots}


def _markup(contents: dict[StoredString, Content], with_internal: bool) -> str:
    """Each string is a paragraph, which the two versions of EAD do not agree on."""
    audience = ' audience="internal"' if with_internal else ""
    elements = []
    for number, (slot, content) in enumerate(contents.items()):
        tag = "note" if slot.has_paragraphs else "item"
        elements.append(f'<{tag} id="slot-{number}">{content.markup}</{tag}>')
    return f"<odd{audience}>{''.join(elements)}</odd>"


def _texts(contents: dict[StoredString, Content], with_internal: bool) -> list[str]:
    return [field.text for field in fragment.fields_in(_markup(contents, with_internal))]


def _whole_text(contents: dict[StoredString, Content]) -> str:
    return "".join(_texts(contents, with_internal=True))
