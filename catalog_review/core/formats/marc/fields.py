"""Map MARC fields to descriptive elements, for both MARCXML and ISO 2709."""

import dataclasses
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from string import ascii_lowercase

from ..elements import OTHER
from ..headings import SUBDIVISION
from ..labelled_notes import split_label, with_label
from ..other_text import CONTAINER, is_prose, staff_marking
from ..records import FieldRecord
from ..text import one_line
from . import labels
from .headings import new_heading
from .record import MarcField


@dataclass(slots=True)
class MarcPassage:
    """A MARC field that is read as a field of the unit."""

    element: str
    text: str
    internal: bool
    # The index of the field in its record, and of each subfield that holds the text.
    field: int
    subfields: list[int] = dataclasses.field(default_factory=list)
    # What the field holds before the text, such as "Context Note: ".
    opening: str = ""
    # As in FieldRecord.
    label: str = ""
    marking: str = ""
    is_heading: bool = False
    is_subdivided: bool = False


_WORDS = ascii_lowercase.replace("u", "")
_TABLE = {
    "title": "245 246 240 130",
    "creator": "100 110 111 700 710 711",
    "extent": "300",
    "physical": "340 538",
    "arrangement": "351",
    "note": "500 590",
    "scope": "520 505",
    "access": "506",
    "copies": "530 533",
    "originals": "535",
    "reproduction": "540",
    "acquisition": "541",
    "related": "544",
    "biography": "545",
    "finding_aids": "555",
    "archival_history": "561",
    "publication": "581",
    "processing": "583",
    "accruals": "584",
    "subject": "600 610 611 630 648 650 651 653 655 656 657 690",
}
_ELEMENTS = {tag: element for element, tags in _TABLE.items() for tag in tags.split()}
_AUTHORITY_ELEMENTS = {"678": "biography", "680": "note", "667": "processing"} | dict.fromkeys(
    "100 110 111 130 147 148 150 151 155 162 180 181 182 185".split(), "title"
)
_OF_AUTHORITIES = frozenset("150 151 155 400 410 411 450 451 667 670 678".split())
_HEADINGS = re.compile(r"[167][01][01]|130|240|6..")
_AUTHORITY_HEADINGS = re.compile(r"[1457]..")
# Their words are terms from a fixed list, such as "unmediated".
_CODED = ("336", "337", "338", "344", "347", "377", "883", "884")
# In these, $x is a nonpublic note.
_NONPUBLIC_X = re.compile("526|8[567].")
LOCAL_FIELDS = "Local MARC fields (59X and 9XX), which may be for staff"
_GENERAL_NOTES = ("500", "583", "680", "667")
# Dates and the statement of responsibility are no part of a title.
_CODES = {"245": "abknps", "246": "abnp", "583": _WORDS.replace("x", "")}
_SUMMARIES = {"3": "abstract", "4": "content_warning"}
# A first indicator of 0 makes these private.
_MAY_BE_PRIVATE = ("541", "542", "561", "583", "590")
# The tag and indicators of a new field, where they are not the first above with blanks.
_NEW = {
    "title": "2463 ",
    "creator": "7001 ",
    "scope": "5202 ",
    "abstract": "5203 ",
    "content_warning": "5204 ",
    "originals": "5351 ",
    "acquisition": "5411 ",
    "archival_history": "5611 ",
    "processing": "5831 ",
    "subject": "653  ",
}


def is_authority(leader: str, fields: list[MarcField]) -> bool:
    """Editors of XML often squeeze a leader's blanks, so the fields may have to show it."""
    tags = {marc.tag for marc in fields}
    return leader[6:7] == "z" or ("245" not in tags and not tags.isdisjoint(_OF_AUTHORITIES))


def separator(passage: MarcPassage, code: str) -> str:
    """Return what is shown before a subfield."""
    return SUBDIVISION if passage.is_subdivided and code in "vxyz" else " "


def passages_of(fields: list[MarcField], of_authority: bool) -> list[MarcPassage]:
    elements = _AUTHORITY_ELEMENTS if of_authority else _ELEMENTS
    passages = []
    for index, marc in enumerate(fields):
        tag = marc.linked_tag
        if element := elements.get(tag):
            found = _known(marc, index, element, of_authority)
            passages += found
            if not found or len(found[0].subfields) < len(marc.subfields):
                taken = {number for passage in found for number in passage.subfields}
                passages += _rest(marc, index, taken, any(p.internal for p in found[:1]))
        elif marc.tag >= "100" and tag not in _CODED:
            passages += _other(marc, index, of_authority)
    return passages


def _known(marc: MarcField, index: int, element: str, of_authority: bool) -> list[MarcPassage]:
    tag, passages = marc.linked_tag, []
    if tag == "520":
        element = _SUMMARIES.get(marc.indicators[:1], element)
    parts = [(_CODES.get(tag, _WORDS), _is_private(marc))]
    if tag == "583":
        parts.append(("x", True))
    for codes, internal in parts:
        passage = _passage(marc, MarcPassage(element, "", internal, index), codes, of_authority)
        if tag in _GENERAL_NOTES and (labelled := split_label(passage.text)):
            passage.opening = passage.text.removesuffix(labelled[1])
            passage.element, passage.text = labelled
        if passage.text:
            passages.append(passage)
    return passages


def _is_private(marc: MarcField) -> bool:
    tag = marc.linked_tag
    return tag == "667" or (tag in _MAY_BE_PRIVATE and marc.indicators.startswith("0"))


def _rest(marc: MarcField, index: int, taken: set[int], internal: bool) -> Iterator[MarcPassage]:
    """The subfields that are no part of their field's element, such as 245 $c."""
    for number, (code, value) in enumerate(marc.subfields):
        if number in taken:
            continue
        label = labels.SUBFIELDS.get(marc.linked_tag + code) or labels.SUBFIELDS.get(code)
        if not label and code in _WORDS and marc.linked_tag + code not in ("245f", "245g"):
            label = f"MARC {marc.linked_tag} ${code}"
        if label and is_prose(text := one_line(value)):
            passage = MarcPassage(OTHER, text, internal or _is_private(marc), index, [number])
            yield _labelled(passage, label)


def _other(marc: MarcField, index: int, of_authority: bool) -> Iterator[MarcPassage]:
    tag = marc.linked_tag or marc.tag
    label = (labels.AUTHORITY if of_authority else labels.BIBLIOGRAPHIC).get(tag, f"MARC {tag}")
    is_local = not tag.isdigit() or tag.startswith(("9", "59"))
    parts = [(label, _codes_but("" if is_local else _not_words(marc)), _is_private(marc))]
    if _NONPUBLIC_X.fullmatch(tag):
        parts.append(("Nonpublic Note", "x", True))
    for own_label, own_codes, internal in parts:
        passage = _passage(marc, MarcPassage(OTHER, "", internal, index), own_codes, of_authority)
        if is_prose(passage.text):
            yield _labelled(passage, own_label, LOCAL_FIELDS if is_local else "")


@cache
def _codes_but(codes: str) -> str:
    return "".join(code for code in ascii_lowercase + "3" if code not in codes)


def _not_words(marc: MarcField) -> str:
    """The codes of links and numbers, and of what is read as the unit's dates or container."""
    tag = marc.linked_tag
    if tag in ("260", "264"):
        return "c"
    if "368" <= tag <= "376":
        # The start and end of a period.
        return "stuw"
    if tag == "856":
        return ascii_lowercase.replace("y", "").replace("z", "")
    if "760" <= tag <= "787":
        return "uwxyz" + "g" * any(map(CONTAINER.match, marc.values("g")))
    return "uw" + "ahijx" * (tag == "852") + "x" * bool(_NONPUBLIC_X.fullmatch(tag))


def _labelled(passage: MarcPassage, label: str, marking: str = "") -> MarcPassage:
    passage.label = label
    passage.marking = "" if passage.internal else marking or staff_marking(label, passage.text)
    passage.internal |= bool(passage.marking)
    return passage


def _passage(marc: MarcField, passage: MarcPassage, codes: str, of_authority: bool) -> MarcPassage:
    parts: list[str] = []
    passage.is_heading, passage.is_subdivided = _kind_of_heading(marc.linked_tag, of_authority)
    for number, (code, value) in enumerate(marc.subfields):
        if code and code in codes and (text := value.strip()):
            parts += separator(passage, code), text
            passage.subfields.append(number)
    passage.text = one_line("".join(parts[1:]))
    return passage


@lru_cache(maxsize=2048)
def _kind_of_heading(tag: str, of_authority: bool) -> tuple[bool, bool]:
    """Whether the field is a heading, and whether it may have subdivisions."""
    is_heading = bool((_AUTHORITY_HEADINGS if of_authority else _HEADINGS).fullmatch(tag))
    return is_heading, is_heading and (of_authority or tag.startswith("6"))


def new_field(addition: FieldRecord, of_authority: bool) -> MarcField:
    element, text = addition.element, one_line(addition.text)
    if of_authority:
        tag = "667" if addition.internal else "678" if element == "biography" else "680"
        if tag != "678" and (_AUTHORITY_ELEMENTS[tag] != element or split_label(text)):
            text = with_label(element, text)
        return MarcField(tag, subfields=[("i" if tag == "680" else "a", text)])
    if addition.authority and element == "subject" and not addition.internal:
        return new_heading(text, addition.authority)
    heading = _NEW.get(element) or _TABLE.get(element, "500")[:3] + "  "
    tag, indicators = ("583", "0 ") if addition.internal else (heading[:3], heading[3:])
    if tag in ("500", "583") and (_ELEMENTS[tag] != element or split_label(text)):
        text = with_label(element, text)
    return MarcField(tag, indicators, [("a", text)])


def place_for(new: MarcField, element: str, fields: list[MarcField], of_authority: bool) -> int:
    """Return the index of the field to follow: in tag order, but after those of its element."""
    earlier = [index for index, marc in enumerate(fields) if marc.tag <= new.tag]
    earlier += [
        passage.field for passage in passages_of(fields, of_authority) if passage.element == element
    ]
    return max(earlier, default=len(fields) - 1)
