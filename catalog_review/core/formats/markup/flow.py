"""Flatten an element's content to blocks of plain text, for readers and writers alike."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ..limits import check_field_length
from ..meaning import MarkupKind
from ..text import PARAGRAPH, tidy_lines
from .embedded import plain
from .nodes import Node


@dataclass(frozen=True, slots=True)
class FlowRules:
    """What the elements of one format mean for the flow of text."""

    # Each child of a container is a paragraph, and so is each block wherever it stands.
    containers: frozenset[str] = frozenset()
    blocks: frozenset[str] = frozenset()
    # Elements that, when they hold only other elements, have a separator between those.
    wrappers: frozenset[str] = frozenset()
    separator: Callable[[Node], str] = lambda child: " "
    # "lb" for that element, "\n" where line ends in the file count, "" where there are none.
    line_break: str = "\n"
    # Elements whose schema allows no line break element.
    unbreakable: frozenset[str] = frozenset()
    # Elements that may go once a revision leaves them empty, if one like them remains.
    repeatable: frozenset[str] = frozenset()
    # Inline elements that may go once a revision leaves them empty.
    optional: frozenset[str] = frozenset()
    # Inline elements that are read with a space before them, even where the file has none.
    set_apart: frozenset[str] = frozenset()
    # Likewise, but only straight after another element.
    distinct: frozenset[str] = frozenset()
    # Elements that say what their words are.
    kinds: Mapping[str, MarkupKind] = field(default_factory=dict)
    # The name under which a wrapper's child may hold any words, or "" if there is none.
    general_name: Callable[[Node], str] = lambda child: ""

    def is_wrapper(self, node: Node) -> bool:
        return node.name in self.wrappers and not node.has_own_text

    def holds_text(self, node: Node) -> bool:
        """Whether an element's children stand in running text."""
        return node.name not in self.containers and not self.is_wrapper(node)


@dataclass(slots=True)
class Block:
    """A stretch of text that no structural boundary interrupts."""

    # What stands between this block and the one before.
    separator: str
    # Character data and line break elements, each with the element that holds it.
    pieces: list[tuple[str | Node, Node]] = field(default_factory=list)
    text: str = ""


@dataclass(slots=True)
class Passage:
    """An element that is read as one field."""

    element: str
    node: Node
    text: str
    internal: bool = False
    # Says which descendants are no part of the field.
    skips: Callable[[Node], bool] = lambda node: False
    # What the element holds before the text, such as "Context Note: ".
    opening: str = ""
    # As in FieldRecord.
    label: str = ""
    marking: str = ""
    # The attribute that holds the text, if the element's content does not.
    attribute: str = ""


def text_of(node: Node, dialect: FlowRules, skips: Callable[[Node], bool]) -> str:
    children = node.children
    if len(children) == 1 and isinstance(only := children[0], str):
        only = only if dialect.line_break == "\n" else only.replace("\n", " ")
        is_simple = only.isascii() and "&" not in only and "<" not in only and "\n" not in only
        text = " ".join(only.split()) if is_simple else tidy_lines(plain(only))
    else:
        blocks = blocks_of(node, dialect, skips, spaced=True)
        text = "".join(block.separator + block.text for block in blocks)
    check_field_length(text)
    return text


def blocks_of(
    node: Node, dialect: FlowRules, skips: Callable[[Node], bool], spaced: bool = False
) -> list[Block]:
    """Return the blocks that hold any text.

    A writer takes them without the spaces that the file lacks, so that it writes those.
    """
    blocks = [Block("")]
    _walk(node, dialect, skips, blocks, spaced)
    filled: list[Block] = []
    separator = ""
    for block in blocks:
        if separator != PARAGRAPH:
            separator = block.separator
        if block.pieces and (text := _read(block, dialect)):
            block.text, block.separator = text, separator if filled else ""
            filled.append(block)
            separator = ""
    return filled


def _read(block: Block, dialect: FlowRules) -> str:
    if dialect.line_break == "\n":
        pieces = [piece for piece, _ in block.pieces if isinstance(piece, str)]
    else:
        pieces = [p.replace("\n", " ") if isinstance(p, str) else "\n" for p, _ in block.pieces]
    return tidy_lines(plain("".join(pieces)))


def _walk(
    node: Node, dialect: FlowRules, skips: Callable[[Node], bool], blocks: list[Block], spaced: bool
) -> None:
    is_container = node.name in dialect.containers
    is_wrapper = node.name in dialect.wrappers and not node.has_own_text
    follows_sibling = False
    for child in node.children:
        if isinstance(child, str):
            if not is_container or blocks[-1].pieces or not child.isspace():
                blocks[-1].pieces.append((child, node))
        elif child.name == dialect.line_break:
            if not is_container or blocks[-1].pieces:
                blocks[-1].pieces.append((child, node))
            follows_sibling = False
        elif skips(child):
            if child.name in dialect.blocks:
                _start_paragraph(blocks)
        elif is_container or (child.name in dialect.blocks and not is_wrapper):
            _start_paragraph(blocks)
            _walk(child, dialect, skips, blocks, spaced)
            _start_paragraph(blocks)
        else:
            if is_wrapper and follows_sibling:
                blocks.append(Block(dialect.separator(child)))
            elif spaced and _lacks_space(blocks[-1], child, dialect):
                blocks[-1].pieces.append((" ", node))
            _walk(child, dialect, skips, blocks, spaced)
            follows_sibling = True


def _start_paragraph(blocks: list[Block]) -> None:
    if blocks[-1].pieces:
        blocks.append(Block(PARAGRAPH))
    else:
        blocks[-1].separator = PARAGRAPH


def _lacks_space(block: Block, node: Node, dialect: FlowRules) -> bool:
    """As in "Papers<unitdate>1907" or "</name><date>", but not after a bracket or a dash."""
    if not block.pieces:
        return False
    before, holder = block.pieces[-1]
    end = before[-1:] if isinstance(before, str) else ""
    if not (end.isalnum() or end in (",", ".", ";", ":", ")", "]")):
        return False
    if node.name in dialect.set_apart:
        start = node.text()[:1]
        return start.isalnum() or start in ("(", "[")
    if node.name not in dialect.distinct or holder in node.ancestors():
        return False
    # Scripts without capitals may also be without spaces.
    start = node.text()[:1]
    return start.isdigit() or start.lower() != start.upper()
