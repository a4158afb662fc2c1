"""The words, punctuation and gaps of a block, each with the bytes that spell it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..text import PARAGRAPH
from .editor import Editor
from .flow import Block, Dialect
from .nodes import Located, Node

_TOKEN = re.compile(r"(?P<gap>\s+)|[\w\u0300-\u036f]+|.")


class Character(NamedTuple):
    value: str
    start: int
    end: int
    holder: Node


@dataclass(slots=True)
class Token:
    text: str
    characters: list[Character]

    @property
    def is_gap(self) -> bool:
        return self.text in (" ", "\n", PARAGRAPH)


def split(text: str) -> list[str]:
    return [found[0] for found in _TOKEN.finditer(text)]


def tokens_of(block: Block, dialect: Dialect, editor: Editor) -> list[Token]:
    """Return tokens that spell `block.text`, leaving out the white space around it."""
    characters = list(_characters(block, dialect, editor))
    raw = "".join(character.value for character in characters)
    tokens = []
    for found in _TOKEN.finditer(raw, len(raw) - len(raw.lstrip()), len(raw.rstrip())):
        if found["gap"]:
            text = "\n" * min(found[0].count("\n"), 2) or " "
        else:
            text = unicodedata.normalize("NFC", found[0])
        tokens.append(Token(text, characters[found.start() : found.end()]))
    return tokens


def _characters(block: Block, dialect: Dialect, editor: Editor) -> Iterator[Character]:
    source = editor.source
    for piece, holder in block.pieces:
        if isinstance(piece, Node):
            yield Character("\n", piece.start, editor.end_of(piece), holder)
            continue
        assert isinstance(piece, Located)
        start = piece.start
        is_reference = source[start] == ord("&")
        for value in piece:
            if is_reference:
                end = source.find(b";", start) + 1
            elif source[start : start + 2] == b"\r\n":
                end = start + 2
            else:
                end = start + len(value.encode())
            is_space = value == "\n" and dialect.line_break != "\n"
            yield Character(" " if is_space else value, start, end, holder)
            if not is_reference:
                start = end
