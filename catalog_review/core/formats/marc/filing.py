"""The indicator that counts the characters of a title's leading article."""

import re
from dataclasses import replace

from .record import MarcField

# Which indicator it is, by tag.
_POSITIONS = {"245": 1, "240": 1, "130": 0, "630": 0}
_ARTICLES = {
    "eng": "a an the",
    "fre": "l' la le les un une",
    "ger": "das der die ein eine",
    "dut": "de een het",
    "spa": "el la las los un una",
    "ita": "gli i il l' la le lo un un' una uno",
    "por": "a as o os um uma",
    "wel": "y yr",
}
# The article, with the punctuation and spaces up to the first character that files.
_OPENING = re.compile(r"\W*(\w+['’]?)\W*(?=\w)")


def with_filing_indicator(old: MarcField, new: MarcField, record: list[MarcField]) -> MarcField:
    position = _POSITIONS.get(old.linked_tag)
    if position is None or len(old.indicators) < 2:
        return new
    was, now = ("".join(marc.values("a")[:1]) for marc in (old, new))
    before, after = _OPENING.match(was), _OPENING.match(now)
    if before and after and before[0] == after[0]:
        return new
    count = len(after[0]) if after and _is_article(after[1], record) else 0
    indicators = list(new.indicators)
    # A blank in an old record also means none.
    if count or indicators[position] != " ":
        indicators[position] = str(count if count < 10 else 0)
    return replace(new, indicators="".join(indicators))


def _is_article(word: str, record: list[MarcField]) -> bool:
    fixed = next((marc.subfields[0][1] for marc in record if marc.tag == "008"), "")
    language = fixed[35:38].strip(" |")
    if language in ("", "und", "zxx", "mul"):
        language = "eng"
    # A title that the cataloguer supplies may be English whatever the material is in.
    return word.casefold().replace("’", "'") in ["the", *_ARTICLES.get(language, "").split()]
