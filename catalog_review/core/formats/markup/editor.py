"""Change an XML file by patching its bytes, so that everything else stays exactly as it is."""

import codecs
import mmap
import re
import tempfile
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import IO
from xml.sax.saxutils import escape, quoteattr

from ..records import ReadLog
from . import oai
from .decoding import CHUNK_BYTES, encoder_for, utf8_chunks
from .nodes import Located, Node

_START_TAG = re.compile(rb"""<[^>"']*(?:(?:"[^"]*"|'[^']*')[^>"']*)*>""")
_LINE_END = re.compile(rb"\r\n?|\n")
_INDENT = re.compile(rb"(?:\r\n?|\n)[ \t]*\Z")
_ATTRIBUTE = re.compile(rb"""\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")

# What replaces a stretch of bytes: markup, or another stretch with its own patches.
Patch = tuple[int, int, str | range]


class Editor:
    """Collects the patches for one document."""

    def __init__(self, source: mmap.mmap, entities: dict[str, str]) -> None:
        self.source = source
        found = _LINE_END.search(source)
        self.line_end = found[0].decode() if found else "\n"
        self.patches: list[Patch] = []
        # Entity references and CDATA sections to spell out before the edits can be placed.
        self.expansions: dict[int, tuple[int, str]] = {}
        self._entities = entities
        self._opened: dict[int, list[str]] = {}
        self._end_tags: dict[int, str] = {}

    def replace(self, start: int, end: int, markup: str = "") -> None:
        self.patches.append((start, end, markup))

    def insert_after(self, node: Node, markup: str) -> None:
        if self.is_literal(node):
            end = self.end_of(node)
            self.replace(end, end, self.indent_of(node) + markup)

    def append(self, parent: Node, markup: str) -> None:
        """Add a last child."""
        if children := parent.elements():
            self.insert_after(children[-1], markup)
        elif self.is_literal(parent):
            start = self.content_start(parent)
            if self.source[start - 2 : start] == b"/>":
                self._opened.setdefault(start, []).append(markup)
                self._end_tags[start] = f"</{parent.tag}>"
            else:
                self.replace(start, start, markup)

    def set_content(self, node: Node, markup: str) -> None:
        start = self.content_start(node)
        if start == self.end_of(node):
            self.append(node, markup)
        else:
            self.replace(start, node.close, markup)

    def remove(self, node: Node) -> None:
        self.replace(node.start, self.end_of(node))

    def remove_line(self, node: Node) -> None:
        """Remove an element with the line break and indent before it."""
        if self.is_literal(node):
            self.replace(node.start - len(self.indent_of(node)), self.end_of(node))

    def move(self, node: Node, offset: int) -> None:
        """Move an element, with any changes that are made inside it."""
        self.remove(node)
        self.patches.append((offset, offset, range(node.start, self.end_of(node))))

    def rename(self, node: Node, name: str) -> None:
        """Rename an element that has an end tag."""
        for start in node.start + len("<"), node.close + len("</"):
            self.replace(start, start + len(node.tag.encode()), node.prefix + name)

    def set_attribute(self, node: Node, name: str, value: str | None) -> None:
        """Change an attribute that the start tag has, or with None remove it."""
        if not self.is_literal(node):
            return
        for found in _ATTRIBUTE.finditer(self.source, node.start, self.content_start(node)):
            if found[1].decode() != name or value == node.attributes[name]:
                continue
            if value is None:
                self.replace(*found.span())
            else:
                self.replace(*found.span(2), quoteattr(value))

    def put_attribute(self, node: Node, name: str, value: str | None) -> None:
        """Like `set_attribute`, but add it if the start tag, which is not empty, lacks it."""
        if name in node.attributes:
            self.set_attribute(node, name, value)
        elif value is not None and self.is_literal(node):
            end = self.content_start(node) - len(">")
            self.replace(end, end, f" {name}={quoteattr(value)}")

    def content_start(self, node: Node) -> int:
        tag = _START_TAG.match(self.source, node.start)
        assert tag, "The parser found a start tag here"
        return tag.end()

    def end_of(self, node: Node) -> int:
        start = self.content_start(node)
        if self.source[start - 2 : start] == b"/>":
            return start
        return self.source.find(b">", node.close) + 1

    def indent_of(self, node: Node) -> str:
        found = _INDENT.search(self.source[max(node.start - 200, 0) : node.start])
        return found[0].decode() if found else ""

    def is_literal(self, part: Node | Located) -> bool:
        """Say whether a part is spelled out in the file. If not, it will be on the next pass."""
        if isinstance(part, Located) and part.section:
            start, end = part.section
            content = self.source[start + len("<![CDATA[") : end - len("]]>")]
            if self.source[start] == ord("<"):
                self.expansions[start] = end, escape(content.decode())
                return False
        if self.source[part.start] != ord("&"):
            return True
        end = self.source.find(b";", part.start) + 1
        value = self._entities.get(self.source[part.start + 1 : end - 1].decode(), "")
        if len(value) > 1:
            self.expansions[part.start] = end, value
        return len(value) <= 1

    def all_patches(self) -> list[Patch]:
        return self.patches + [
            (end - 2, end, f">{''.join(children)}{self._end_tags[end]}")
            for end, children in self._opened.items()
        ]


def rewrite(
    path: Path,
    out: IO[bytes],
    names: Collection[str],
    plan: Callable[[Iterator[Node], Editor], None],
) -> None:
    """Copy a file to `out` with the patches that `plan` makes from its released elements."""
    encoder = encoder_for(path)
    decoder = codecs.getincrementaldecoder("utf-8")()
    for chunk in edited(utf8_chunks(path), names, plan):
        out.write(encoder.encode(decoder.decode(chunk)))
    out.write(encoder.encode("", final=True))


def edited(
    chunks: Iterable[bytes], names: Collection[str], plan: Callable[[Iterator[Node], Editor], None]
) -> Iterator[bytes]:
    """Yield a UTF-8 document with the patches that `plan` makes."""
    with tempfile.TemporaryFile() as copy:
        copy.writelines(chunks)
        copy.flush()
        copy.seek(0)
        with mmap.mmap(copy.fileno(), 0, access=mmap.ACCESS_READ) as source:
            read_log = ReadLog()
            parser = oai.parser_for(names, read_log, locate=True)
            editor = Editor(source, parser.entities.values)
            plan(oai.contents(parser, iter(lambda: copy.read(CHUNK_BYTES), b""), read_log), editor)
            if editor.expansions:
                expansions: list[Patch] = [(at, *rest) for at, rest in editor.expansions.items()]
                yield from edited(_patched(source, expansions), names, plan)
            else:
                yield from _patched(source, editor.all_patches())


def _patched(source: mmap.mmap, patches: list[Patch]) -> Iterator[bytes]:
    # The sort is stable, so insertions at one place keep the order in which they were made.
    patches = sorted(patches, key=lambda patch: (patch[0], patch[1] > patch[0]))

    def stretch(done: int, stop: int, first: int) -> Iterator[bytes]:
        for number in range(first, len(patches)):
            start, end, content = patches[number]
            if start >= stop:
                break
            # A patch inside what has been removed goes with it.
            if start < done:
                continue
            yield from _copied(source, done, start)
            if isinstance(content, str):
                yield content.encode()
            else:
                inside = bisect_right(patches, content.start, key=lambda patch: patch[0])
                yield from stretch(content.start, content.stop, inside)
            done = end
        yield from _copied(source, done, stop)

    return stretch(0, len(source), 0)


def _copied(source: mmap.mmap, start: int, end: int) -> Iterator[bytes]:
    return (source[n : min(n + CHUNK_BYTES, end)] for n in range(start, end, CHUNK_BYTES))
