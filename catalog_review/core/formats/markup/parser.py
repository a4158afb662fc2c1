"""Stream XML through expat, which reports byte offsets and never opens a file or address."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import chain, islice
from xml.parsers import expat

from ..limits import MAX_DEPTH, MAX_UNIT_BYTES, MAX_UNIT_ELEMENTS, MEGABYTE
from ..records import FormatError, ReadLog
from .entities import OwnEntities, character_entities
from .nodes import Located, Node
from .unknown import name_attributes, name_comment

_CAUSES = {
    expat.errors.XML_ERROR_INVALID_TOKEN: (
        "a character is not allowed here. Often it is an & that should be &amp;, "
        "or a < that should be &lt;"
    ),
    expat.errors.XML_ERROR_TAG_MISMATCH: "an end tag does not match the open element <{open}>",
    expat.errors.XML_ERROR_NO_ELEMENTS: "the file ends too soon, with <{open}> still open",
    expat.errors.XML_ERROR_UNCLOSED_TOKEN: "the file ends too soon, in the middle of a tag",
    expat.errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT: "there is more after the document's last tag",
    expat.errors.XML_ERROR_MISPLACED_XML_PI: "<?xml may stand only at the very start of a file",
}
_LATE_DECLARATION = re.compile(rb"\A(\xef\xbb\xbf)?(\s+)(<\?xml\s[^>]*>)")
_MAX_MESSAGES = 20
_PIECE_BYTES = 8192
_GLANCE_BYTES = 512
_CONTROLS = bytes(set(range(0x20)) - {*b"\t\n\r"})
_CONTROLS_AS_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
_CONTROL_REFERENCE = re.compile(
    rb"&#(?:x0*(?:[0-8bcefBCEF]|1[\da-fA-F])|0*(?:[0-8]|1[124-9]|2\d|3[01]));"
)
_CUT_REFERENCE = re.compile(rb"&(#\w*)?\Z")


class Everything:
    """For a parser that only looks for elements, and keeps no tree or text."""

    def __contains__(self, name: object) -> bool:
        return True


class Parser:
    """Builds a tree, but releases each element with one of the given names as it closes."""

    def __init__(self, released: Container[str], read_log: ReadLog, locate: bool = False) -> None:
        self.document = Node("document", "document", {}, None, 0)
        self.entities = OwnEntities()
        self._released = released
        self._is_glancing = isinstance(released, Everything)
        self._read_log = read_log
        self._open = self.document
        self._ready: list[Node] = []
        self._names: dict[str, str] = {}
        self._depth = self._count = self._held_elements = self._held_bytes = 0
        self._has_doctype = self._characters_supplied = False
        self._dtd: str | None = None
        self._chunk = b""
        # The document, if it came in one piece.
        self._whole: bytes | None = None
        self._section: list[int] | None = None

        parser = self._expat = expat.ParserCreate("utf-8")
        parser.UseForeignDTD(True)
        parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)
        parser.buffer_text = not locate
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        if not self._is_glancing:
            parser.CharacterDataHandler = self._located_text if locate else self._text
            parser.CommentHandler = lambda text: name_comment(text, read_log)
        parser.StartDoctypeDeclHandler = self._start_doctype
        parser.EndDoctypeDeclHandler = self._end_doctype
        parser.EntityDeclHandler = self.entities.declare
        parser.ExternalEntityRefHandler = self._external
        parser.SkippedEntityHandler = self._undeclared
        if locate:
            parser.StartCdataSectionHandler = self._start_section
            parser.EndCdataSectionHandler = self._end_section

    @property
    def open_names(self) -> list[str]:
        """Where it stopped, from the root down."""
        return [node.name for node in reversed(self._open.up_to(self.document))]

    def on_remark(self, handle: Callable[[int, str], None]) -> None:
        """Report the offset and text of each comment and processing instruction."""
        self._expat.CommentHandler = lambda text: handle(self._expat.CurrentByteIndex, text)
        self._expat.ProcessingInstructionHandler = lambda _, text: handle(
            self._expat.CurrentByteIndex, text
        )

    def parse(self, chunks: Iterable[bytes]) -> Iterator[Node]:
        """Yield the released elements, children before their parents."""
        rest = b""
        chunks = iter(chunks)
        opening = list(islice(chunks, 2))
        self._whole = opening[0] if len(opening) == 1 else None
        for number, chunk in enumerate(chain(opening, chunks)):
            # Servers often send a blank line first. Moving it keeps all later offsets and lines.
            if not number:
                chunk = _LATE_DECLARATION.sub(rb"\1\3\2", chunk)
            chunk = rest + chunk
            cut = _CUT_REFERENCE.search(chunk, max(len(chunk) - 10, 0))
            chunk, rest = (chunk[: cut.start()], cut[0]) if cut else (chunk, b"")
            self._chunk, start = self._without_controls(chunk), 0
            while start < len(chunk):
                # Small pieces keep few elements alive, and the first is often all that is wanted.
                is_glance = self._is_glancing and not number
                size = self._held_bytes + (_GLANCE_BYTES if is_glance else _PIECE_BYTES)
                end = found if (found := chunk.find(b"<", start + size)) > 0 else len(chunk)
                yield from self._feed(self._chunk[start:end], is_first=not start)
                start = end
        yield from self._feed(rest, final=True)

    def _without_controls(self, chunk: bytes) -> bytes:
        """XML forbids them, but databases export them. Spaces of their length keep offsets."""
        clean = _CONTROL_REFERENCE.sub(
            lambda found: b"&#" + b"9;".rjust(len(found[0]) - 2, b"0"),
            chunk.translate(_CONTROLS_AS_SPACES),
        )
        if clean != chunk:
            self._report(
                "The file holds invisible control characters, which XML does not allow. They were "
                "read as spaces, and stay in an export."
            )
        return clean

    def _feed(self, piece: bytes, is_first: bool = False, final: bool = False) -> list[Node]:
        self._held_bytes += len(piece)
        try:
            if is_first:
                self.entities.count_uses(self._chunk)
            self._expat.Parse(piece, final)
            if self._ready:
                self._held_elements = self._held_bytes = 0
            elif self._held_elements > MAX_UNIT_ELEMENTS or self._held_bytes > MAX_UNIT_BYTES:
                raise FormatError(
                    f"One description is past the limit of {MAX_UNIT_BYTES // MEGABYTE} MB or "
                    f"{MAX_UNIT_ELEMENTS:,} elements."
                )
        except expat.ExpatError as error:
            cause = expat.errors.messages[error.code]
            cause = _CAUSES.get(cause, cause).format(open=self._open.tag)
            raise FormatError(
                f"The XML is broken at line {error.lineno}, column {error.offset + 1}: {cause}."
            ) from None
        except FormatError as error:
            raise FormatError(f"Line {self._expat.CurrentLineNumber}: {error}") from None
        ready, self._ready = self._ready, []
        return ready

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name = self._names.get(tag) or self._names.setdefault(tag, tag.rpartition(":")[2] or tag)
        node = Node(name, tag, attributes, self._open, self._expat.CurrentByteIndex)
        if name in self._released:
            node.index = self._count
            self._count += 1
        else:
            self._open.children.append(node)
        for value in attributes.values():
            if " " in value:
                name_attributes(node, self._read_log)
                break
        self._open = node
        self._held_elements += 1
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise FormatError(f"Elements are nested deeper than the limit of {MAX_DEPTH} levels.")

    def _end(self, tag: str) -> None:
        node = self._open
        node.close = self._expat.CurrentByteIndex
        self._open = node.parent or self.document
        self._depth -= 1
        if node.index >= 0:
            self._ready.append(node)
            # Or the indentation of a million siblings would pile up in their parent.
            before = self._open.children
            while before and isinstance(before[-1], str) and before[-1].isspace():
                before.pop()

    def _text(self, text: str) -> None:
        self._open.children.append(text)

    def _located_text(self, text: str) -> None:
        located = Located(text)
        located.start = self._expat.CurrentByteIndex
        if self._section:
            located.section = self._section
        self._open.children.append(located)

    def _start_section(self) -> None:
        self._section = [self._expat.CurrentByteIndex]

    def _end_section(self) -> None:
        if self._section:
            self._section.append(self._expat.CurrentByteIndex + len("]]>"))
        self._section = None

    def _start_doctype(self, name: str, system: str | None, public: str | None, own: bool) -> None:
        self._has_doctype = True
        self._dtd = system
        self.document.attributes["doctype"] = public or ""

    def _end_doctype(self) -> None:
        self.entities.measure()
        self.entities.count_uses(self._chunk)

    def _external(self, context: str | None, base: object, system: str | None, _: object) -> int:
        if context is not None:
            name = re.split(r"[/\\]", system or "")[-1]
            self._report(f"Text that the file takes from another file ({name}) was not fetched.")
            return 1
        # The named characters stand in for the DTD. They come last, so a file's own names win.
        stand_in = self._expat.ExternalEntityParserCreate(None)
        stand_in.EntityDeclHandler = None
        is_dtd = system == self._dtd and not (self._characters_supplied or self._is_glancing)
        self._characters_supplied |= is_dtd
        stand_in.Parse(character_entities(self._whole) if is_dtd else b" ", True)
        return 1

    def _undeclared(self, name: str, is_parameter: bool) -> None:
        if is_parameter or self._is_glancing:
            return
        if not self._has_doctype:
            raise FormatError(f"The entity &{name}; is not defined.")
        self._report(f"The entity &{name}; is defined outside the file, so its text is left out.")

    def _report(self, message: str) -> None:
        messages = self._read_log.messages
        if len(messages) < _MAX_MESSAGES and message not in messages:
            messages.append(message)
