"""A workbook cell's text as XML. Words that a revision leaves keep their bold or italic."""

import re
from copy import deepcopy
from itertools import groupby, pairwise

from lxml import etree
from openpyxl.utils.escape import unescape

from catalog_review.core.formats.text import xml_safe
from catalog_review.core.text.diff import WORD_OR_SIGN, compare

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

# A run's <rPr>, or None for the cell's own font.
Font = etree._Element | None


def inline_string(text: str, earlier: etree._Element | None) -> etree._Element:
    """The <is> element for a cell's new text. `earlier` is its old <is> or <si>, if it had one."""
    string, text = etree.Element(f"{MAIN}is"), xml_safe(text)
    runs = [] if earlier is None else earlier.findall(f"{MAIN}r")
    if not runs:
        _add_text(string, text)
        return string
    letters = zip(text, _fonts_for(text, runs), strict=True)
    for font, alike in groupby(letters, lambda pair: pair[1]):
        run = etree.SubElement(string, f"{MAIN}r")
        if font is not None:
            run.append(deepcopy(font))
        _add_text(run, "".join(letter for letter, _ in alike))
    return string


def _add_text(parent: etree._Element, text: str) -> None:
    content = etree.SubElement(parent, f"{MAIN}t", {_XML_SPACE: "preserve"})
    content.text = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)


def _fonts_for(text: str, runs: list[etree._Element]) -> list[Font]:
    """The font of each character of the new text."""
    pieces = [(unescape(run.findtext(f"{MAIN}t", "")), run.find(f"{MAIN}rPr")) for run in runs]
    old = list(WORD_OR_SIGN.finditer("".join(piece for piece, _ in pieces)))
    new = list(WORD_OR_SIGN.finditer(text))
    old_fonts = [font for piece, font in pieces for _ in piece]
    # Excel gives plain runs a font too. They are the ones with least said about them.
    plain = min((font for _, font in pieces), key=lambda font: -1 if font is None else len(font))

    def shared(fonts: list[Font]) -> Font:
        return fonts[0] if len(set(fonts)) == 1 else plain

    fonts = [plain] * len(text)
    differences = compare([token[0] for token in old], [token[0] for token in new])
    for is_kept, group in groupby(differences, lambda change: change.tag == "equal"):
        changes = list(group)
        first, last = changes[0].src_start, changes[-1].src_end
        tokens = new[changes[0].dest_start : changes[-1].dest_end]
        if is_kept:
            for was, token in zip(old[first:last], tokens, strict=True):
                fonts[token.start() : token.end()] = old_fonts[was.start() : was.end()]
        elif first < last or 0 < first < len(old):
            # New words take the font of those that they replace, or that stand on both sides.
            around = old[first:last] or old[first - 1 : first + 1]
            font = shared([old_fonts[token.start()] for token in around])
            for token in tokens:
                fonts[token.start() : token.end()] = [font] * len(token[0])
    for before, after in pairwise(new):
        start, end = before.end(), after.start()
        fonts[start:end] = [shared([fonts[start - 1], fonts[end]])] * (end - start)
    return fonts
