"""Typed blocks: a chronology's date, one of several names, a link."""

from ..division import Part
from ..meaning import MarkupKind, words_of
from .attributes import generalise
from .editor import Editor
from .flow import FlowRules
from .nodes import Node

# Without a target, these are paragraphs in all but name.
_CITATIONS = ("archref", "bibref")


def part_of(
    separator: str, text: str, path: list[Node], dialect: FlowRules
) -> tuple[Part, Node | None]:
    """Describe a block, given the elements that hold it, with the one that gives it its kind."""
    for node in path:
        if not (kind := dialect.kinds.get(node.name)) or not node.parent:
            continue
        if node.parent.name in dialect.containers:
            if node.name not in _CITATIONS or any("href" in name for name in node.attributes):
                return Part(separator, text, kind, yields=False), node
        # A name that is the whole field stays its name, whatever the words.
        elif dialect.is_wrapper(node.parent) and (
            kind is MarkupKind.VALUE or len(node.parent.elements()) > 1
        ):
            if all(word.isdigit() for word in words_of(text)):
                kind = MarkupKind.VALUE
            return Part(separator, text, kind, yields=not dialect.general_name(node)), node
    return Part(separator, text), None


def relabel(node: Node, dialect: FlowRules, editor: Editor) -> None:
    """Let a block's element hold words that are not of its kind."""
    if name := dialect.general_name(node):
        generalise(node, name, editor)
    else:
        # In a paragraph, the next pass can put words beside it.
        end = editor.end_of(node)
        markup = editor.source[node.start : end].decode()
        editor.expansions[node.start] = end, f"<{node.prefix}p>{markup}</{node.prefix}p>"
