"""Revise or report the other places in a record that repeat its title."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from catalog_review.core.formats.archivesspace.entities import decoded
from catalog_review.core.formats.archivesspace.notes import name_of, type_of
from catalog_review.core.formats.archivesspace.rebasing import rebase
from catalog_review.core.formats.archivesspace.records import Json, Rejected
from catalog_review.core.formats.archivesspace.wording import StoredText
from catalog_review.core.text.diff import stretches
from catalog_review.transfer.exchange.exporting.notes import is_revision_note

_COPIES = {"finding_aid_title": "Finding aid title", "finding_aid_filing_title": "Filing title"}
# The title itself, what is derived from it, and the notes, which are named one by one.
_PASSED_OVER = {"title", "display_string", "notes"}
_NOT_DESCRIPTION = {"uri", "ref", "_resolved", "created_by", "last_modified_by", "persistent_id"}
_CODE = re.compile(r"[a-z_]+")
_WORD = re.compile(r"[^\W_]+")


def revise_copies(old: str, new: str, record: Json) -> list[tuple[str, str]]:
    """Revise the plain copies of a title. Returns each one's place and new text."""
    owners: list[tuple[str, Json, str | None]] = [
        (name, record, key) for key, name in _COPIES.items()
    ]
    notes = record.get("notes", ())
    owners += [(name_of(note), note, None) for note in notes if type_of(note) == "prefercite"]
    revised = []
    for name, owner, key in owners:
        # One that cannot be revised is listed among the leftovers.
        with suppress(Rejected):
            stored = StoredText(owner, key)
            before = stored.text
            after = _with_new_title(before, old, new)
            if after and (wording := stored.find(before)) and wording.revise(before, after):
                revised.append((name, after))
    return revised


def leftovers(old: str, new: str, record: Json) -> list[str]:
    """The places that still have the old title, or words that the revision took out of it."""
    was, now = _spelled(old), _spelled(new)
    removed = {_spelled(part.old) for part in stretches(old, new) if _is_distinctive(part.old)}
    sought = [was, *(phrase for phrase in removed if phrase not in now)]

    def has_old_wording(text: str) -> bool:
        # A title that only grew still holds the old one.
        rest = _spelled(text).replace(now, " | ") if was in now else _spelled(text)
        return any(phrase in rest for phrase in sought)

    places = [
        (_COPIES.get(key) or key.replace("_", " ").capitalize(), value)
        for key, value in record.items()
        if key not in _PASSED_OVER | _NOT_DESCRIPTION
        and not (key == "slug" and record.get("is_slug_auto"))
    ]
    places += [(name_of(note), note) for note in record.get("notes", ())]
    found = (name for name, value in places if any(map(has_old_wording, _strings(value))))
    return list(dict.fromkeys(found))


def _with_new_title(text: str, old: str, new: str) -> str:
    """Blank unless the text holds the old title once, and not as part of the new one."""
    current = [found.span() for found in _pattern(new).finditer(text) if len(new) > len(old)]
    copies = [
        found
        for found in _pattern(old).finditer(text)
        if not any(start <= found.start() and found.end() <= end for start, end in current)
    ]
    if len(copies) != 1:
        return ""
    [copy] = copies
    # One word, such as "Letters", may be there for another reason.
    if (" " not in old and copy[0] != text) or copy[0].isupper() != old.isupper():
        return ""
    return text[: copy.start()] + rebase(old, new, copy[0]) + text[copy.end() :]


def _pattern(title: str) -> re.Pattern[str]:
    """Whole words, whatever their capitals, spacing and style of quotes."""
    pattern = r"\s+".join(map(re.escape, decoded(title).split()))
    pattern = re.sub("['‘’]", "['‘’]", re.sub('["“”]', '["“”]', pattern))
    return re.compile(rf"(?<!\w){pattern}(?!\w)", re.IGNORECASE)


def _is_distinctive(removed: str) -> bool:
    """Not "the" or "of", which stand everywhere."""
    return any(len(word) > 3 or word[0].isupper() for word in _WORD.findall(removed) if word[1:])


def _spelled(text: str) -> str:
    words = _WORD.findall(decoded(re.sub(r"<[^<>]+>", " ", text)).casefold())
    return f" {' '.join(words)} "


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key not in _NOT_DESCRIPTION]
    if isinstance(value, list):
        for item in value:
            yield from _strings(item)
    elif isinstance(value, str) and not _CODE.fullmatch(value) and not is_revision_note(value):
        yield value
