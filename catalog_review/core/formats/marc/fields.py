"""Map MARC fields to descriptive elements, for both MARCXML and ISO 2709."""

from dataclasses import dataclass
from string import ascii_lowercase

from ..headings import SUBDIVISION
from ..labelled_notes import split_label, with_label
from ..records import FieldRecord
from ..text import one_line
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
    subfields: list[int]
    label: str = ""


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
# Dates and the statement of responsibility are no part of a title.
_CODES = {"245": "abknps", "246": "abnp", "583": _WORDS.replace("x", "")}
_SUMMARIES = {"3": "abstract", "4": "content_warning"}
# A first indicator of 0 makes these private.
_MAY_BE_PRIVATE = ("541", "561", "583", "590")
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


def separator(tag: str, code: str) -> str:
    """Return what is shown before a subfield."""
    return SUBDIVISION if tag.startswith("6") and code in "vxyz" else " "


def passages_of(fields: list[MarcField]) -> list[MarcPassage]:
    passages = []
    for index, marc in enumerate(fields):
        tag = marc.linked_tag
        if not (element := _ELEMENTS.get(tag)):
            continue
        if tag == "520":
            element = _SUMMARIES.get(marc.indicators[:1], element)
        private = tag in _MAY_BE_PRIVATE and marc.indicators.startswith("0")
        parts = [(_CODES.get(tag, _WORDS), private)]
        if tag == "583":
            parts.append(("x", True))
        for codes, internal in parts:
            passage = _passage(marc, index, element, codes, internal)
            if tag in ("500", "583") and (labelled := split_label(passage.text)):
                passage.label = passage.text.removesuffix(labelled[1])
                passage.element, passage.text = labelled
            if passage.text:
                passages.append(passage)
    return passages


def _passage(marc: MarcField, index: int, element: str, codes: str, internal: bool) -> MarcPassage:
    passage = MarcPassage(element, "", internal, index, [])
    parts: list[str] = []
    for number, (code, value) in enumerate(marc.subfields):
        if code and code in codes and (text := one_line(value)):
            parts += [separator(marc.linked_tag, code), text]
            passage.subfields.append(number)
    passage.text = "".join(parts[1:])
    return passage


def new_field(addition: FieldRecord) -> MarcField:
    element, text = addition.element, one_line(addition.text)
    if addition.authority and element == "subject" and not addition.internal:
        return new_heading(text, addition.authority)
    heading = _NEW.get(element) or _TABLE.get(element, "500")[:3] + "  "
    tag, indicators = ("583", "0 ") if addition.internal else (heading[:3], heading[3:])
    if tag in ("500", "583") and (_ELEMENTS[tag] != element or split_label(text)):
        text = with_label(element, text)
    return MarcField(tag, indicators, [("a", text)])


def place_for(new: MarcField, element: str, fields: list[MarcField]) -> int:
    """Return the index of the field to follow: in tag order, but after those of its element."""
    earlier = [index for index, marc in enumerate(fields) if marc.tag <= new.tag]
    earlier += [passage.field for passage in passages_of(fields) if passage.element == element]
    return max(earlier, default=len(fields) - 1)
