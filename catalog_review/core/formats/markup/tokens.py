"""The words, punctuation and gaps of a block, each with the bytes that spell it."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from ..text import PARAGRAPH
from .editor import Editor
from .embedded import embedded_in, has_tags
from .flow import Block, FlowRules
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
    # The inline element that it stands for, if it is no word.
    node: Node | None = None

    @property
    def is_gap(self) -> bool:
        return self.text in (" ", "\n", PARAGRAPH)


def split(text: str) -> list[str]:
    return [found[0] for found in _TOKEN.finditer(text)]


def tokens_of(characters: list[Character], marks: Mapping[Node, Node]) -> list[Token]:
    """Return the tokens of a block, leaving out the white space around it.

    `marks` gives the inline element that each holder is in. No word runs over the edge of one.
    """
    raw = "".join(character.value for character in characters)
    tokens = []
    for found in _TOKEN.finditer(raw, len(raw) - len(raw.lstrip()), len(raw.rstrip())):
        spelling = characters[found.start() : found.end()]
        if found["gap"]:
            tokens.append(Token("\n" * min(found[0].count("\n"), 2) or " ", spelling))
            continue
        for _, alike in groupby(spelling, lambda character: marks.get(character.holder)):
            piece = list(alike)
            text = "".join(character.value for character in piece)
            tokens.append(Token(unicodedata.normalize("NFC", text), piece))
    return tokens


def characters_of(block: Block, dialect: FlowRules, editor: Editor) -> list[Character]:
    """An escaped inline tag is no character, so it stays whatever happens to the words."""
    spelled = list(_spelled(block, dialect, editor))
    characters, done = [], 0
    for start, end, reading in embedded_in("".join(character.value for character in spelled)):
        first, last = spelled[start], spelled[end - 1]
        characters += spelled[done:start]
        if first.holder is last.holder and all(
            a.end == b.start for a, b in pairwise(spelled[start:end])
        ):
            characters += [first._replace(value=value, end=last.end) for value in reading]
        else:
            # Real markup stands within it, and has to stay.
            characters += [first._replace(value=value) for value in reading]
        done = end
    return characters + spelled[done:]


def stray_tags(
    block: Block, deleted: set[int], dialect: FlowRules, editor: Editor
) -> Iterator[Character]:
    """The escaped tags that would pass for words, once those at `deleted` offsets have gone."""
    spelled = list(_spelled(block, dialect, editor))
    text = "".join(character.value for character in spelled)
    tags = [tag for tag in embedded_in(text) if text[tag[0]] == "<"]
    left = [tag for tag in tags if spelled[tag[0]].start not in deleted]
    if not has_tags("".join(text[start:end] for start, end, _ in left)):
        for start, end, reading in left:
            yield spelled[start]._replace(value=reading)
            yield from (character._replace(value="") for character in spelled[start + 1 : end])


def _spelled(block: Block, dialect: FlowRules, editor: Editor) -> Iterator[Character]:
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
