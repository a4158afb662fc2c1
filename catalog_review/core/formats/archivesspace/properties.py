"""Find the prose outside a record's title and notes, whatever a version or plug-in calls it."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..ead.other_parts import own_words
from ..other_text import is_prose, label_of
from .headings import names_of
from .records import Json

# These become other fields or a unit's own values.
_READ_ELSEWHERE = frozenset(
    "title notes dates extents names display_name terms instances level other_level component_id"
    " id_0 id_1 id_2 id_3 ref_id ead_id".split()
)
_NEVER_PROSE = frozenset(
    "uri ref jsonmodel_type persistent_id terms script finding_aid_script external_ids ark_name"
    " authority_id source vocabulary display_string".split()
)
# ArchivesSpace's public site or its EAD shows these, unless their own flag says otherwise.
_PUBLIC = re.compile(
    r"finding_aid_(?!status)\w+|lang_materials|revision_statements|scope_note|dates_of_existence"
)
# Under any other key, one word in small letters is a value from a list.
_FREE_TEXT = re.compile(r"(string|text)_\d|\w*(content|description|note|title)")
_PARTS_OF_A_NAME = (
    "primary_name rest_of_name family_name subordinate_name_1 subordinate_name_2 prefix suffix"
    " title fuller_form qualifier location dates".split()
)
_CODE = re.compile(r"[a-z_-]+")


class Property(NamedTuple):
    label: str
    holder: Any
    key: str | int
    # None where ArchivesSpace has no flag for it, and does not normally show it.
    is_published: bool | None


def properties_of(record: Json) -> Iterator[Property]:
    for key in record:
        if key not in _READ_ELSEWHERE:
            yield from _walk(record, key, (), True if _PUBLIC.fullmatch(key) else None)
    for note in record.get("notes", ()):
        is_published = note.get("publish") is True
        if own_words(note.get("label", "")):
            yield Property("Heading", note, "label", is_published)
        # Exports leave these out of the note's text.
        for subnote in note.get("subnotes", ()):
            is_shown = is_published and subnote.get("publish") is True
            for item in subnote.get("items", ()):
                if isinstance(item, dict) and item.get("place"):
                    yield Property("Place in a Chronology", item, "place", is_shown)
            if (link := subnote.get("xlink", {})).get("title"):
                yield Property("Title of a Link", link, "title", is_shown)
    for name in names_of(record):
        # A sort name that was typed in need not hold all the parts.
        for key in filter(name.get, _PARTS_OF_A_NAME):
            if name[key] not in name.get("sort_name", "") and is_prose(name[key]):
                yield Property("Part of a Name", name, key, None)


def _walk(
    holder: Any, key: str | int, names: tuple[str, ...], is_published: bool | None
) -> Iterator[Property]:
    value = holder[key]
    if isinstance(key, str):
        if key in _NEVER_PROSE or key.startswith("_"):
            return
        names = (*names, key)
    if isinstance(value, str):
        if is_prose(value) and (_FREE_TEXT.fullmatch(names[-1]) or not _CODE.fullmatch(value)):
            yield Property(_label(names), holder, key, is_published)
    elif isinstance(value, list):
        for number in range(len(value)):
            yield from _walk(value, number, names, is_published)
    elif isinstance(value, dict):
        if "publish" in value or value.get("jsonmodel_type", "").startswith("note_"):
            is_published = is_published is not False and value.get("publish") is True
        for inner in value:
            yield from _walk(value, inner, names, is_published)


def _label(names: tuple[str, ...]) -> str:
    if names[0] == "lang_materials":
        return "Language of Materials"
    is_plain = len(names) == 1 or names[-1] in ("content", "description")
    return label_of(names[0] if is_plain else f"{names[0]}: {names[-1]}").title()
