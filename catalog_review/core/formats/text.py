"""The normal form of field text: single spaces, line breaks, a blank line between paragraphs."""

import re
import unicodedata

from .limits import check_field_length
from .records import FormatError

PARAGRAPH = "\n\n"

# What a spreadsheet program may run.
FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")

_NOT_XML = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Word processors paste a manual line break as a vertical tab.
_LINE_END = re.compile("\r\n?|[\x0b\x0c]")
_BLANK_LINES = re.compile("\n{3,}")


def clean_text(text: str) -> str:
    """Return text as readers give it, or raise FormatError if no catalogue file can hold it."""
    check_field_length(text)
    if found := _NOT_XML.search(text):
        raise FormatError(
            f"The text holds an invisible control character (U+{ord(found[0]):04X}) at position "
            f"{found.start() + 1}, which catalogue files cannot store. Retype that part."
        )
    return tidy_lines(_LINE_END.sub("\n", text))


def tidy_lines(text: str) -> str:
    """Collapse spaces within lines and runs of blank lines between them."""
    if "\n" not in text:
        return one_line(text)
    return _BLANK_LINES.sub(PARAGRAPH, "\n".join(map(one_line, text.split("\n")))).strip("\n")


def one_line(text: str) -> str:
    """Collapse all white space. No-break spaces too, or a search would miss the phrase."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def xml_safe(text: str) -> str:
    return _NOT_XML.sub(" ", text).replace("\x0b", " ").replace("\x0c", " ")


def plain(cell: str) -> str:
    """A cell's text in the normal form, without the control characters that pasting leaves."""
    # Most cells are short and plain, and a list has millions.
    if len(cell) < 1000 and cell.isascii() and cell.isprintable():
        return " ".join(cell.split()) if "  " in cell else cell.strip()
    return clean_text(_NOT_XML.sub(" ", cell))
