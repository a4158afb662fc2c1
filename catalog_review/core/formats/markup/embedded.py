"""Markup that has become text: escaped tags, entities escaped twice, and Windows' punctuation."""

import re
from collections.abc import Iterator
from html.entities import html5

from ..text import PARAGRAPH

_BLOCKS = "p|div|ul|ol|li|dl|dt|dd|h[1-6]|table|tr|blockquote|hr|list|item|head|chronitem"
_BREAKS = "br|lb"
# Not img, whose alt text would go with it.
_CELLS = "td|th"
_INLINE = (
    "a|b|i|u|em|strong|span|font|sub|sup|small|big|cite|abbr|center|tbody|thead|emph|title|persname"
    "|corpname|famname|geogname|name|subject|genreform|occupation|date|unitdate|num|ref|extref"
)
_TAGS = f"{_BLOCKS}|{_BREAKS}|{_CELLS}|{_INLINE}"
# Transcribers put words in angle brackets too, so one opening tag proves nothing.
_HAS_TAGS = re.compile(
    rf"</(?:{_TAGS})>|<(?:p|br|lb|li) ?/?>|<a href=|<p (?:class|style|align)=", re.I
)
_CHARACTER = r"&(?P<entity>[A-Za-z]\w{1,30};|#\d{1,7};|#[xX][\da-fA-F]{1,6};)|[\x80-\x9f]"
_CHARACTERS = re.compile(_CHARACTER)
_C1 = re.compile("[\x80-\x9f]")
_TAGS_AND_CHARACTERS = re.compile(
    rf"{_CHARACTER}|</?(?i:(?P<block>{_BLOCKS})|(?P<line>{_BREAKS})|(?P<cell>{_CELLS})|{_INLINE})"
    r"(?:\s+[\w:-]+\s*=[^<>]{0,2000})?\s*/?>"
)
_READ_AS = {"block": PARAGRAPH, "line": "\n", "cell": " ", None: ""}


def has_tags(text: str) -> bool:
    return "<" in text and bool(_HAS_TAGS.search(text))


def embedded_in(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield the start and end of each piece of markup, and what it reads as."""
    for found in (_TAGS_AND_CHARACTERS if has_tags(text) else _CHARACTERS).finditer(text):
        reading = _READ_AS[found.lastgroup] if found[0][0] == "<" else _character(found)
        if reading != found[0]:
            yield found.start(), found.end(), reading


def plain(text: str) -> str:
    """Return the text as a web page would show it."""
    if "&" not in text and "<" not in text and (text.isascii() or not _C1.search(text)):
        return text
    pieces, done = list[str](), 0
    for start, end, reading in embedded_in(text):
        pieces += text[done:start], reading
        done = end
    return "".join(pieces) + text[done:]


def _character(found: re.Match[str]) -> str:
    name = found["entity"]
    if name and name[0] != "#":
        return html5.get(name, found[0])
    if not name:
        point = ord(found[0])
    else:
        point = int(name[2:-1], 16) if name[1] in "xX" else int(name[1:-1])
    # Nobody means these control characters. They are Windows-1252 taken for Latin-1.
    if 0x80 <= point <= 0x9F:
        return bytes([point]).decode("cp1252", "ignore") or " "
    if point < 0x20:
        return "\n" if point == ord("\n") else " "
    return (
        chr(point) if point < 0xD800 or 0xE000 <= point < 0xFFFE or point >> 16 == 1 else found[0]
    )
