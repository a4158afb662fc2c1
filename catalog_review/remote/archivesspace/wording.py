"""A title or note in ArchivesSpace's JSON, read and revised as the EAD that it would export."""

import re
from dataclasses import dataclass
from typing import Any
from xml.sax.saxutils import escape

from catalog_review.formats.alignment import compare
from catalog_review.formats.ead import fragment
from catalog_review.formats.records import FormatError
from catalog_review.remote.archivesspace.client import Json, Rejected

LONGEST_STRING = 65_000
LONGEST_TITLE = 8192

_LOOSE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
_BLANK_LINE = re.compile(r"\n\s*\n|\n\t")
_OWN_PARAGRAPHS = re.compile(r"\s*<p[\s/>]")
# An export straightens these.
_QUOTES = str.maketrans("“”‘’", "\"\"''")


def comparable(text: str) -> str:
    return " ".join(text.translate(_QUOTES).split())


def as_content(text: str) -> str:
    """Spell plain text as ArchivesSpace's mixed content."""
    _check_length(content := re.sub(r"(?<!\n)\n(?!\n)", "<lb/>", escape(text)), LONGEST_STRING)
    return _plain_ampersands(content)


@dataclass(slots=True)
class _Slot:
    """One string in the JSON."""

    holder: Any
    key: str | int
    markup: str
    splits_paragraphs: bool


class Wording:
    """The text of a record's title, or of one of its notes."""

    def __init__(self, owner: Json) -> None:
        self._owner = owner
        self._slots: list[_Slot] = []
        self._is_note = owner.get("jsonmodel_type", "").startswith("note_")
        self._is_internal = self._is_note and owner.get("publish") is False
        self._markup = self._note() if self._is_note else self._slot("unittitle", owner, "title")
        self.text = fragment.text_of(self._markup)

    def revise(self, text: str) -> None:
        """Change the JSON in place, or raise Rejected and leave it as it was."""
        parts = fragment.revised_parts(self._markup, _with_quotes_of(self.text, text))
        changes = [
            (slot, _content(slot, parts[f"slot-{n}"]))
            for n, slot in enumerate(self._slots)
            if parts[f"slot-{n}"] != slot.markup
        ]
        for slot, content in changes:
            _check_length(content, LONGEST_STRING if self._is_note else LONGEST_TITLE)
            if not content and isinstance(slot.key, str) and slot.key != "content":
                raise Rejected("The revision would empty a part of a list or chronology.")
        # From the end, so that a removal does not renumber the strings still to be changed.
        for slot, content in reversed(changes):
            if content:
                slot.holder[slot.key] = content
            elif isinstance(slot.key, int):
                del slot.holder[slot.key]
            else:
                subnotes = self._owner["subnotes"]
                subnotes[:] = [subnote for subnote in subnotes if subnote is not slot.holder]

    def _note(self) -> str:
        content = self._owner.get("content") or []
        parts = [self._slot("note", content, n) for n in range(len(content))]
        parts += [
            self._subnote(subnote)
            for subnote in self._owner.get("subnotes", ())
            # Unpublished words must neither be shown as public nor be moved among public ones.
            if self._is_internal or subnote.get("publish") is not False
        ]
        audience = ' audience="internal"' if self._is_internal else ""
        return f"<odd{audience}>{''.join(parts)}</odd>"

    def _subnote(self, subnote: Json) -> str:
        if subnote.get("jsonmodel_type") == "note_text":
            return self._slot("note", subnote, "content")
        items = subnote.get("items", [])
        parts = [self._slot("head", subnote, "title")]
        for number, item in enumerate(items):
            if isinstance(item, str):
                parts.append(self._slot("item", items, number))
                continue
            events = item.get("events", [])
            parts.append(
                f"<defitem>{self._slot('label', item, 'label')}{self._slot('item', item, 'value')}"
                f"{self._slot('date', item, 'event_date')}<eventgrp>"
                + "".join(self._slot("event", events, n) for n in range(len(events)))
                + "</eventgrp></defitem>"
            )
        return f"<list>{''.join(parts)}</list>"

    def _slot(self, tag: str, holder: Any, key: str | int) -> str:
        content = holder[key] if isinstance(key, int) else holder.get(key)
        if not content:
            return ""
        splits = tag == "note" and not _OWN_PARAGRAPHS.match(content)
        for markup in (_LOOSE_AMPERSAND.sub("&amp;", content), escape(content)):
            if splits:
                markup = "".join(f"<p>{part}</p>" for part in _BLANK_LINE.split(markup))
            if _is_well_formed(markup):
                self._slots.append(_Slot(holder, key, markup, splits))
                return f'<{tag} id="slot-{len(self._slots) - 1}">{markup}</{tag}>'
        raise Rejected("The text in ArchivesSpace holds an invisible control character.")


def _is_well_formed(markup: str) -> bool:
    try:
        fragment.text_of(f"<odd>{markup}</odd>")
    except FormatError:
        return False
    return True


def _content(slot: _Slot, markup: str) -> str:
    if slot.splits_paragraphs:
        paragraphs = re.split(r"</p>\s*<p>", markup.removeprefix("<p>").removesuffix("</p>"))
        markup = "\n\n".join(filter(str.strip, paragraphs))
    if not re.sub(r"</?p>|\s", "", markup):
        return ""
    return markup if "&amp;" in slot.holder[slot.key] else _plain_ampersands(markup)


def _plain_ampersands(markup: str) -> str:
    """People type a bare & there, and ArchivesSpace escapes it on export."""
    bare = re.sub(r"&amp;(?!#?\w+;)", "&", markup)
    return bare if "<" in bare else bare.replace("&gt;", ">")


def _with_quotes_of(theirs: str, text: str) -> str:
    """Put back the curly quotes that the export took from unchanged words."""
    straight = theirs.translate(_QUOTES)
    if straight == theirs:
        return text
    return "".join(
        theirs[op.src_start : op.src_end]
        if op.tag == "equal"
        else text[op.dest_start : op.dest_end]
        for op in compare(straight, text)
    )


def _check_length(content: str, limit: int) -> None:
    if len(content) > limit:
        raise Rejected(
            f"The text is longer than the {limit:,} characters that ArchivesSpace holds."
        )
