"""Read and revise one EAD note or title by itself, for systems that store EAD's inline markup."""

from collections.abc import Iterator

from ..markup.editor import Editor, edited
from ..markup.flow import Passage
from ..markup.nodes import Node
from ..markup.parser import Parser
from ..markup.revision import revise
from ..records import Findings
from .passages import passages_of
from .vocabulary import DIALECT


def text_of(markup: str) -> str:
    """Return the element's text. Raises FormatError if it is not well formed."""
    passage = _passage(_parse(_document(markup)))
    return passage.text if passage else ""


def revised_parts(markup: str, text: str) -> dict[str, str]:
    """Revise the element. Returns the content of each element in it that has an id, by id."""

    def plan(units: Iterator[Node], editor: Editor) -> None:
        for unit in units:
            if passage := _passage(unit):
                revise(passage, text, DIALECT, editor)

    document = b"".join(edited([_document(markup)], {"fragment"}, plan))
    return {
        node.get("id"): document[document.index(b">", node.start) + 1 : node.close].decode()
        for node in _parse(document).descendants()
        if node.get("id")
    }


def _document(markup: str) -> bytes:
    return f"<fragment>{markup}</fragment>".encode(errors="replace")


def _parse(document: bytes) -> Node:
    return list(Parser({"fragment"}, Findings()).parse([document]))[-1]


def _passage(fragment: Node) -> Passage | None:
    return next((p for p in passages_of(fragment) if p.node.parent is fragment), None)
