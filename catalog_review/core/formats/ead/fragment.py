"""Read and revise one EAD note or title by itself, for systems that store EAD's inline markup."""

from collections.abc import Iterator

from ..markup.editor import Editor, edited
from ..markup.flow import Passage
from ..markup.nodes import Node
from ..markup.parser import Parser
from ..markup.revision import revise
from ..records import ReadLog
from .passages import passages_of
from .vocabulary import DIALECT


def fields_in(markup: str) -> list[Passage]:
    """Return the element's text and its internal parts. Raises FormatError if it is broken."""
    return passages_of(_parse(_document(markup)))


def revised_parts(markup: str, number: int, text: str) -> dict[str, str]:
    """Revise one of `fields_in`. Returns the content of each element that has an id, by id."""

    def plan(units: Iterator[Node], editor: Editor) -> None:
        for unit in units:
            revise(passages_of(unit)[number], text, DIALECT, editor)

    document = b"".join(edited([_document(markup)], {"fragment"}, plan))
    return {
        node.get("id"): document[document.index(b">", node.start) + 1 : node.close].decode()
        for node in _parse(document).descendants()
        if node.get("id")
    }


def _document(markup: str) -> bytes:
    return f"<fragment>{markup}</fragment>".encode(errors="replace")


def _parse(document: bytes) -> Node:
    return list(Parser({"fragment"}, ReadLog()).parse([document]))[-1]
