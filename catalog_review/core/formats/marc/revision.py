"""Apply an edit to a MARC record's fields, for both MARCXML and ISO 2709."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from ..copies import carried
from ..division import Part, divide
from ..elements import OTHER
from ..fields import added, revised
from ..headings import SUBDIVISION
from ..meaning import MarkupKind, words_of
from ..records import UnitEdit
from ..text import one_line
from .fields import MarcPassage, new_field, passages_of, place_for, separator
from .filing import with_filing_indicator
from .headings import with_authority, with_numbers_of_parts
from .record import MarcField

Subfield = tuple[str, str]
Subfields = list[Subfield]

_LAST_CHANGE, _CITATION = "005", "524"
# The subfields of prose besides $a, and those of dates and numbers, by tag.
_PROSE = {"520": "b", "545": "b", "583": "xz", "678": "b", "680": "i"}
_VALUES = {"300": "c", "541": "deh", "583": "c"}
_VALUES_OF_HEADINGS = "dfny"


def revised_fields(
    fields: list[MarcField], of_authority: bool, edit: UnitEdit, when: date
) -> dict[int, MarcField]:
    """Return the fields that change, by index. One without subfields is to be removed."""
    texts: dict[int, dict[int, Subfields]] = {}
    changed: dict[int, MarcField] = {}
    citations: dict[int, MarcField] = {}
    for passage, text, authority in revised(passages_of(fields, of_authority), edit):
        marc = fields[passage.field]
        if passage.element == "subject" and not text:
            changed[passage.field] = replace(marc, subfields=[])
            continue
        texts.setdefault(passage.field, {}).update(_divided(marc, passage, text))
        subfields = [
            subfield
            for number, own in enumerate(marc.subfields)
            for subfield in texts[passage.field].get(number, [own])
        ]
        now = with_filing_indicator(marc, replace(marc, subfields=subfields), fields)
        is_reworded = words_of(text.casefold()) != words_of(passage.text.casefold())
        if passage.is_heading and not of_authority and (is_reworded or authority):
            now = with_numbers_of_parts(with_authority(now, authority), marc)
        changed[passage.field] = now
        if marc.tag == "245" and passage.element == "title":
            citations = _citations(fields, passage.text, text)
    # A person's own revision of a citation stands.
    changed = citations | changed
    for index, marc in enumerate(fields):
        if marc.tag == _LAST_CHANGE and (changed or any(added(edit))):
            stamp = max(f"{when:%Y%m%d%H%M%S}.0", *marc.values(""), "")
            changed[index] = replace(marc, subfields=[("", stamp)])
    return changed


def new_fields(
    fields: list[MarcField], of_authority: bool, edit: UnitEdit
) -> Iterator[tuple[int, MarcField]]:
    """Yield each added field with the index of the field that it follows."""
    places: dict[str, int] = {}
    for addition in added(edit):
        marc = new_field(addition, of_authority)
        place = place_for(marc, addition.element, fields, of_authority)
        place = max(place, places.get(addition.element, -1))
        places[addition.element] = place
        yield place, marc


def _divided(marc: MarcField, passage: MarcPassage, text: str) -> dict[int, Subfields]:
    """Return what becomes of each subfield that holds the text."""
    tag = marc.linked_tag
    # The main heading, then each subdivision. Other fields have only the one group.
    groups: list[list[int]] = []
    for number in passage.subfields:
        if not groups or separator(passage, marc.subfields[number][0]) == SUBDIVISION:
            groups.append([])
        groups[-1].append(number)
    text, subdivisions = text and passage.opening + one_line(text), []
    if passage.is_subdivided and (tag != "653" or len(groups) > 1):
        text, *subdivisions = text.split(SUBDIVISION)
    result: dict[int, Subfields] = {number: [] for number in passage.subfields}
    for number, subfield in _shared(marc, passage, groups[0], text, "a").items():
        result[number].append(subfield)
    left = groups[1:]
    for words in subdivisions:
        result[passage.subfields[-1]] += _subdivision(marc, passage, left, words)
    return result


def _shared(
    marc: MarcField, passage: MarcPassage, group: list[int], text: str, general: str
) -> dict[int, Subfield]:
    """Divide text among these subfields. Words that fit none get the `general` code."""
    tag, old = marc.linked_tag, [marc.subfields[number] for number in group]
    parts = [Part(" ", one_line(value), _kind(tag, code, passage)) for code, value in old]
    shares, misfits = divide(parts, text)
    subfields = {}
    for share in (share for share in shares if share.text):
        # A field needs its first subfield, which is nearly always $a.
        target = 0 if share is shares[0] and not parts[0].kind else share.target_block
        code, value = old[target]
        value = value if share.text == parts[target].text else share.text
        subfields[group[target]] = general if target in misfits else code, value
    return subfields


def _subdivision(
    marc: MarcField, passage: MarcPassage, left: list[list[int]], text: str
) -> Subfields:
    """A form, period or place keeps its code wherever it has moved. Other words become $x."""
    for group in left:
        subfields = _shared(marc, passage, group, text, "")
        if group[0] in subfields and all(code for code, _ in subfields.values()):
            left.remove(group)
            return list(subfields.values())
    return [("x", text)]


def _kind(tag: str, code: str, passage: MarcPassage) -> MarkupKind | None:
    if code == "a" or code in _PROSE.get(tag, ""):
        return None
    if passage.is_heading:
        return MarkupKind.VALUE if code in _VALUES_OF_HEADINGS else MarkupKind.NAME
    if passage.element == OTHER:
        return None
    is_value = code in _VALUES.get(tag, "") or (code == "n" and tag in ("245", "246"))
    return MarkupKind.VALUE if is_value else MarkupKind.PHRASE


def _citations(fields: list[MarcField], old: str, new: str) -> dict[int, MarcField]:
    citations = {
        index: replace(marc, subfields=[(c, carried(v, old, new)) for c, v in marc.subfields])
        for index, marc in enumerate(fields)
        if marc.tag == _CITATION
    }
    return {index: marc for index, marc in citations.items() if marc != fields[index]}
