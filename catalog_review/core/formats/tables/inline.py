"""HTML and EAD tags inside a cell. They are not read as words, and they outlast a revision."""

import html
import html.entities
import re
from dataclasses import dataclass

from catalog_review.core.formats.text import PARAGRAPH, plain
from catalog_review.core.text.diff import compare
from catalog_review.core.text.markup import placed

_NAMES = "persname|corpname|geogname|title"
# Any other word in angle brackets, such as <illegible>, is text.
_INLINE = (
    f"{_NAMES}|famname|name|emph|date|unitdate|subject|genreform|occupation|function|num|abbr|expan"
    "|ref|extref|extptr|ptr|a|b|i|u|em|strong|span|font|sub|sup|cite|small"
)
_BLOCKS = "p|div|blockquote|ul|ol|li|list|item|h[1-6]"
_ATTRIBUTES = r"(?:\s+[\w:-]+\s*=[^<>]{0,2000})?\s*/?>"
_TAG = re.compile(rf"</?(?:{_INLINE}|{_BLOCKS}){_ATTRIBUTES}", re.I)
_OPENING = re.compile(rf"<({_INLINE}|list|item)\b[^<>]{{0,2000}}(?<!/)>", re.I)
_MASK = "\ufdd0"
_BLOCK = re.compile(rf"</?(?:{_BLOCKS}){_ATTRIBUTES}", re.I)
# Calm spells out the line ends in its CSV files.
_BREAK = re.compile(r"</?(?:br|lb)\s*/?>|\\r\\n", re.I)
_ENTITY = r"&#?\w{1,32};"
_ANY = re.compile(f"{_TAG.pattern}|{_BREAK.pattern}|{_ENTITY}", re.I)
_WORDS = r"\w+|\s+|."
_PIECE = re.compile(f"{_ANY.pattern}|{_WORDS}", re.I)
_NAME = re.compile(rf"<({_NAMES})\b[^<>]*>([^<>]+)</\1>")
_JOINT = re.compile(r"</(\w+)><\1\b[^<>]*>")
_OPENED_LATE = re.compile(rf"(?<![\w&#])(\w+)(<(?:{_INLINE})\b[^<>]*(?<!/)>)(?= )", re.I)
_EMPTIED = re.compile(rf"<({_INLINE})(?: render=[^<>=]*)?></\1>", re.I)


def has_markup(cell: str) -> bool:
    return any(_shown(found[0]) != found[0] for found in _ANY.finditer(_masked(cell)))


def _masked(cell: str) -> str:
    """In "Letter to <name>", nothing closes the tag, so it is text."""
    closed = {name.lower() for name in re.findall(r"</(\w+)", cell)}
    return _OPENING.sub(lambda m: m[0] if m[1].lower() in closed else _MASK + m[0][1:], cell)


def text_in(cell: str) -> str:
    if "<" not in cell and "&" not in cell and "\\" not in cell:
        return plain(cell)
    return plain(_all_shown(_masked(cell)).replace(_MASK, "<"))


def names_in(cell: str, text: str) -> str:
    """The marked names and titles, as `FieldRecord.markup` has them."""
    return placed(((text_in(name), tag == "persname") for tag, name in _NAME.findall(cell)), text)


def escaped(text: str) -> str:
    """Spell text so that none of it is read as markup."""
    spelled = {"<": "&lt;", "&": "&amp;", "\\": "&#92;"}
    if not has_markup(text):
        return text
    return _ANY.sub(lambda m: m[0] if _shown(m[0]) == m[0] else spelled[m[0][0]] + m[0][1:], text)


def _all_shown(raw: str) -> str:
    return _ANY.sub(lambda found: _shown(found[0]), raw)


def _shown(piece: str) -> str:
    if piece.startswith("&"):
        return html.unescape(piece) if piece[1:] in html.entities.html5 or "#" in piece else piece
    if _BREAK.fullmatch(piece):
        return "\n"
    return PARAGRAPH if _BLOCK.fullmatch(piece) else "" if _TAG.fullmatch(piece) else piece


@dataclass(slots=True)
class _Token:
    """A word, a sign or a gap, with the tags that stand before it."""

    text: str
    raw: str
    tags: str


def revised(cell: str, text: str) -> str:
    """The cell with this text. Tags stay around the words that stay, or those that replace them."""
    before, old, after = _tokens(_masked(cell))
    new = re.findall(_WORDS, text)
    line_break = next(iter(_BREAK.findall(cell)), "\n")
    paragraph = "</p><p>" if "</p>" in cell else 2 * line_break
    pieces = [before]
    for op in compare([token.text for token in old], new):
        tokens = old[op.src_start : op.src_end]
        if op.tag == "equal":
            pieces += [token.tags + token.raw for token in tokens]
            continue
        words = "".join(new[op.dest_start : op.dest_end])
        words = html.escape(words, quote=False) if _TAG.search(cell) else escaped(words)
        words = words.replace(PARAGRAPH, paragraph).replace("\n", line_break)
        raw = "".join(token.tags + token.raw for token in tokens)
        first = tokens[0].tags if tokens else ""
        tags = _JOINT.sub("", "".join(_TAG.findall(raw[len(first) :])))
        pieces += [first, words, tags] if "</" in tags else [first, tags, words]
    result = _EMPTIED.sub("", "".join(pieces) + after).replace(_MASK, "<")
    if not _OPENED_LATE.search(cell):
        result = _OPENED_LATE.sub(r"\2\1", result)
    return result if text_in(result) == text else escaped(text)


def _tokens(cell: str) -> tuple[str, list[_Token], str]:
    """What stands before the first word, the tokens, and what stands after the last."""
    tokens: list[_Token] = []
    before = between = ""
    for piece in _PIECE.findall(cell):
        if not (shown := plain(_shown(piece))):
            between += piece
            continue
        if not tokens:
            before, between = between, ""
        elif gap := plain(f"a{_all_shown(between)}a")[1:-1]:
            tokens.append(_Token(gap, between, ""))
            between = ""
        tokens.append(_Token(shown.replace(_MASK, "<"), piece, between))
        between = ""
    return before, tokens, between
