"""Search an XML file's text, attributes, comments and entities."""

from collections.abc import Iterator
from pathlib import Path

from ..ead.vocabulary import UNITS
from ..markup.decoding import utf8_chunks
from ..markup.nodes import Node
from ..markup.parser import Parser
from ..records import ReadLog
from .place import Hit, Place, Search

_RECORDS = UNITS | {"record", "DScribeRecord", "dc"}
_PIECES = ("part", "subfield")


def in_xml(search: Search[Hit], path: Path) -> Iterator[tuple[Place, Hit]]:
    found: list[tuple[int, tuple[str, ...], Hit]] = []

    def look(offset: int, text: str, *names: str) -> None:
        if hit := search(text):
            found.append((offset, names, hit))

    def walk(node: Node, record: str, is_searched: bool = False) -> None:
        name = f"field {node.get('tag')}" if node.get("tag") else f"<{node.name}>"
        for attribute, value in node.attributes.items():
            look(node.start, value, f"{attribute} of {name}", record)
        has_text = any(isinstance(child, str) and child.strip() for child in node.children)
        if not is_searched and (has_text or node.elements(*_PIECES)):
            is_searched = True
            look(node.start, _words_in(node), name if node.name != "p" else _note_of(node), record)
        for child in node.elements():
            walk(child, record, is_searched)

    parser = Parser(_RECORDS, ReadLog())
    parser.on_remark(lambda offset, text: look(offset, text, "a comment"))
    for record in parser.parse(utf8_chunks(path)):
        walk(record, _name_of(record))
    for root in parser.document.elements():
        walk(root, "")
    for value in parser.entities.values.values():
        look(0, value, "an entity that the file declares")
    found.sort(key=lambda item: item[0])
    lines = _lines_at(path, [offset for offset, _, _ in found])
    for line, (_, names, hit) in zip(lines, found, strict=True):
        yield Place(f"line {line}", names), hit


def _words_in(node: Node) -> str:
    """Markup inside a word leaves it whole, but most markup stands between words."""
    return "".join(
        child if isinstance(child, str) else gap + _words_in(child) + gap
        for child in node.children
        for gap in ["" if isinstance(child, Node) and child.name == "emph" else " "]
    )


def _note_of(paragraph: Node) -> str:
    return f"<{(paragraph.parent or paragraph).name}>"


def _name_of(record: Node) -> str:
    paths = ("did", "unitid"), ("RefNo",), ("did", "unittitle"), ("Title",), ("title",)
    return next(filter(None, (record.text(*path) for path in paths)), "")


def _lines_at(path: Path, offsets: list[int]) -> Iterator[int]:
    """Yield the line of each offset. They are in order."""
    chunks = utf8_chunks(path)
    chunk, start, done, line = b"", 0, 0, 1
    for offset in offsets:
        while offset >= start + len(chunk) and (following := next(chunks, b"")):
            line += chunk.count(b"\n", done)
            chunk, start, done = following, start + len(chunk), 0
        line += chunk.count(b"\n", done, offset - start)
        done = offset - start
        yield line
