"""The type, source and URI of MARC's headings."""

import re
from itertools import pairwise

from ..headings import LCSH, LOCAL, SUBDIVISION, Authority, source_code
from .record import MarcField

# By the last two digits of the tag. Any other heading is a subject.
_TYPES = {"00": "person", "10": "body", "11": "body", "30": "work", "51": "place", "55": "genre"}
# The tag and first indicator of a new heading.
_NEW = {
    "subject": "650 ",
    "person": "6001",
    "name": "6001",
    "family": "6003",
    "body": "6102",
    "work": "6300",
    "place": "651 ",
    "genre": "655 ",
}
# By a subject's second indicator. 4 names no source, and 7 leaves it to $2.
_THESAURI = {"0": LCSH, "1": "lcshac", "2": "mesh", "3": "nal", "5": "cash", "6": "rvm"}
# The Library of Congress's names count as its subject headings.
_INDICATORS = {source: digit for digit, source in _THESAURI.items()} | {"lcnaf": "0", "": "4"}
# These name a person or thing, not an authority record, so they go in $1.
_THING = re.compile(r"/rwo/|//(www\.)?(wikidata|viaf|isni|orcid)\.org/")
_LIFE_DATES = re.compile(r"(.+,) (\d{3,4}\??-(?:\d{3,4}\??)?\.?)")


def authority_of(marc: MarcField) -> Authority:
    tag = marc.linked_tag
    kind = _TYPES.get(tag[1:], "subject")
    if kind == "person" and marc.indicators.startswith("3"):
        kind = "family"
    thesaurus = _THESAURI.get(marc.indicators[1:2], "") if _names_thesaurus(tag) else ""
    if not marc.values("012"):
        return Authority(kind, thesaurus)
    return Authority(kind, thesaurus or next(iter(marc.values("2")), ""), _uri(marc))


def _names_thesaurus(tag: str) -> bool:
    return tag.startswith("6") and tag != "653"


def _numbers_of_parts(marc: MarcField) -> dict[tuple[str, str], tuple[str, str]]:
    """Some libraries give each subdivision its own $0. None of those is the whole heading's."""
    if not re.search("0.*[vxyz]", "".join(code for code, _ in marc.subfields)):
        return {}
    return {part: number for part, number in pairwise(marc.subfields) if number[0] == "0"}


def with_numbers_of_parts(new: MarcField, old: MarcField) -> MarcField:
    """A subdivision that keeps its words keeps its own $0."""
    numbers, subfields = _numbers_of_parts(old), []
    for part in new.subfields:
        subfields += [part, numbers[part]] if part[0] in "vxyz" and part in numbers else [part]
    kept = MarcField(new.tag, new.indicators, subfields)
    # Alone at the end, one would pass for that of the whole heading.
    return kept if _numbers_of_parts(kept) and not new.values("01") else new


def _uri(marc: MarcField) -> str:
    if _numbers_of_parts(marc):
        return ""
    numbers = marc.values("0") or marc.values("1")
    return next((number for number in numbers if "://" in number), numbers[0] if numbers else "")


def with_authority(marc: MarcField, authority: Authority | None) -> MarcField:
    """A reworded heading is no longer the one that its thesaurus or authority record had."""
    tag, indicators = marc.linked_tag, marc.indicators
    subfields = [(code, value) for code, value in marc.subfields if code not in ("0", "1", "2")]
    source = authority.source if authority else LOCAL if marc.values("2") == [LOCAL] else ""
    if tag == "653" or not subfields:
        # Its terms are uncontrolled by definition.
        return MarcField(marc.tag, indicators, subfields)
    if tag in ("656", "657"):
        # These must name a source.
        source = source or LOCAL
    elif _names_thesaurus(tag) and (source or indicators[1:].strip()):
        indicators = indicators[0] + _INDICATORS.get(source_code(source), "7")
        source = source if indicators[1] == "7" else ""
    elif source_code(source) in (LCSH, "lcnaf"):
        source = ""
    uri = authority.uri if authority else ""
    claims = (("2", source_code(source)), ("1" if _THING.search(uri) else "0", uri))
    return MarcField(marc.tag, indicators, subfields + [claim for claim in claims if claim[1]])


def new_heading(text: str, authority: Authority) -> MarcField:
    """Only a period can be told from the words of a subdivision. Any other is $x."""
    main, *subdivisions = text.split(SUBDIVISION)
    start, subfields = _NEW[authority.type], [("a", main)]
    if start == _NEW["person"] and (dated := _LIFE_DATES.fullmatch(main)):
        subfields = [("a", dated[1]), ("d", dated[2])]
    if start == _NEW["person"] and "," not in subfields[0][1].rstrip(","):
        # A name in direct order.
        start = "6000"
    subfields += [("y" if words[:1].isdigit() else "x", words) for words in subdivisions]
    return with_authority(MarcField(start[:3], start[3] + "4", subfields), authority)
