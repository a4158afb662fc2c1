"""One string of ArchivesSpace's mixed content, as EAD markup and back again without loss."""

import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from ...text.diff import compare
from ..ead import fragment
from ..records import FormatError
from ..text import PARAGRAPH
from .entities import character_of
from .records import Rejected

_TAG = re.compile(r"<[^<>]+>")

_LINE_BREAK = re.compile(r"</?br\s*/?>(?:</br>)?")
_TEXT_PIECE = re.compile(r"&(?:amp;)*#?\w+;|\w+|\s+|.")
_PIECE = re.compile(f"{_LINE_BREAK.pattern}|{_TAG.pattern}|{_TEXT_PIECE.pattern}")
_JOINT = "</p><p>"
_JOINTS = re.compile(r"(?:</p>\s*<p>\s*(?=</p>))*</p>\s*<p>")
_MARKUP_PIECE = re.compile(rf"{_JOINT}|{_TAG.pattern}|&#?\w+;|\w+|\s+|.")
_RISKY = re.compile("[<\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_OWN_PARAGRAPHS = re.compile(r"\s*<p[\s/>]")


def as_content(text: str) -> str:
    """Spell plain text as mixed content."""
    return _as_typed(re.sub(r"(?<!\n)\n(?!\n)", "<lb/>", escape(text)))


class Content:
    def __init__(self, stored: str, has_paragraphs: bool) -> None:
        self._stored = stored
        may_split = has_paragraphs and not _OWN_PARAGRAPHS.match(stored)
        # Staff type what they like: a blank line inside a tag, or a < that opens none.
        for has_tags, splits in ((True, may_split), (True, False), (False, may_split)):
            self._splits = splits
            self._pieces = list(_pieces_of(stored.strip(), _PIECE if has_tags else _TEXT_PIECE))
            self._marked = [self._markup_of(piece) for piece in self._pieces]
            self.markup = f"<p>{''.join(self._marked)}</p>" if splits else "".join(self._marked)
            if not _RISKY.search(stored) or _is_well_formed(self.markup):
                return
        raise Rejected("The text in ArchivesSpace holds an invisible control character.")

    def revised(self, markup: str) -> str:
        """The string for a revision of `markup`. What is unchanged keeps its spelling."""
        if markup == self.markup:
            return self._stored
        if self._splits:
            markup = _JOINTS.sub(_JOINT, f"</p>{markup}<p>")
            markup = markup.removeprefix(_JOINT).removesuffix(_JOINT)
        if not re.sub(r"</?p>|<lb/>|\s", "", markup):
            return ""
        marked, pieces = _MARKUP_PIECE.findall(markup), []
        for op in compare(self._marked, marked):
            if op.tag == "equal":
                pieces += self._pieces[op.src_start : op.src_end]
            else:
                pieces.append(self._spelling_of("".join(marked[op.dest_start : op.dest_end])))
        if _TAG.search("".join(pieces)):
            # With a tag beside it, a bare < would break the export.
            pieces = ["&lt;" if piece == "<" else piece for piece in pieces]
        return self._stored.replace(self._stored.strip(), "".join(pieces), 1)

    def _markup_of(self, piece: str) -> str:
        if piece.isspace():
            is_blank_line = piece.count("\n") > 1 or "\n\t" in piece
            return _JOINT if self._splits and is_blank_line else piece
        if _LINE_BREAK.fullmatch(piece):
            return "<lb/>"
        if _TAG.fullmatch(piece):
            return re.sub(r"&(?!#?\w+;)", "&amp;", piece)
        character = piece if piece in ("&", "<", ">") else character_of(piece)
        return f"&#{ord(character)};" if character else piece

    def _spelling_of(self, markup: str) -> str:
        markup = re.sub(r"&#(\d+);", lambda found: escape(chr(int(found[1]))), markup)
        if self._splits:
            markup = markup.replace(_JOINT, PARAGRAPH)
        return markup if "&amp;" in self._stored else _as_typed(markup)


def _pieces_of(content: str, pattern: re.Pattern[str]) -> Iterator[str]:
    for piece in pattern.findall(content):
        if piece.startswith("&") and not character_of(piece):
            # It only looks like a reference, as "&c;" does.
            yield from re.findall(r"&(?:amp;)*|\w+|.", piece)
        else:
            yield piece


def _as_typed(markup: str) -> str:
    """People type a bare & or > there, and ArchivesSpace escapes it on export."""
    return re.sub(r"(?<!\]\])&gt;", ">", re.sub(r"&amp;(?!#?\w+;)", "&", markup))


def _is_well_formed(markup: str) -> bool:
    try:
        fragment.fields_in(f"<odd>{markup}</odd>")
    except FormatError:
        return False
    return True
