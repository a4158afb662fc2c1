"""Semantic inline elements, such as names and dates. A revision treats each as one token."""

from collections import defaultdict
from dataclasses import dataclass

from ..alignment import PLACEHOLDERS
from ..meaning import locate
from .editor import Editor
from .flow import Block, FlowRules
from .nodes import Node
from .tokens import Character, Token, characters_of, tokens_of

# No text holds this, so it matches nothing.
_NOWHERE = "\uffff"


@dataclass(slots=True)
class Mark:
    node: Node
    old: str
    # Its words, and the white space between them and its tags.
    characters: list[Character]
    padding: list[Character]
    # Its words in the new text. Blank if they have gone.
    new: str = ""


class MarkedText:
    """A field's old blocks and new text, in both of which each mark is a placeholder."""

    def __init__(
        self, root: Node, blocks: list[Block], new: str, dialect: FlowRules, editor: Editor
    ) -> None:
        # The mark that each holder of text is in, if any.
        self.owners = _owners(root, dialect)
        self.marks: dict[Node, Mark] = {}
        # The marks that the new text has, in its order.
        self.placed: dict[str, Mark] = {}
        self._editor = editor
        flat = self._collapsed(blocks, dialect)
        self.new = self._with_placeholders(flat, new, dialect) if self.marks else new
        self.blocks: list[tuple[str, list[Token]]] = []
        for token in flat:
            if token.characters:
                self.blocks[-1][1].append(token)
            else:
                self.blocks.append((token.text, []))

    def mark_of(self, token: Token) -> Mark | None:
        return self.marks.get(token.node) if token.node else None

    def _collapsed(self, blocks: list[Block], dialect: FlowRules) -> list[Token]:
        """Return all the tokens. One without characters is the separator that opens a block."""
        tokens: list[Token] = []
        owned = defaultdict(list)
        for block in blocks:
            characters = characters_of(block, dialect, self._editor)
            tokens += [Token(block.separator, []), *tokens_of(characters, self.owners)]
            for character in characters:
                if character.holder in self.owners:
                    owned[self.owners[character.holder]].append(character)
        nodes = [
            self.owners.get(token.characters[0].holder)
            if token.characters and not token.is_gap
            else None
            for token in tokens
        ]
        last = {node: index for index, node in enumerate(nodes)}
        flat, done = [], 0
        for index, (token, node) in enumerate(zip(tokens, nodes, strict=True)):
            if index < done:
                continue
            if node and node.parent:
                done = last[node] + 1
                text = "".join(part.text for part in tokens[index:done])
                start, end = token.characters[0].start, tokens[done - 1].characters[-1].start
                padding = [c for c in owned[node] if not start <= c.start <= end]
                self.marks[node] = Mark(node, text, owned[node], padding)
                whole = Character(text, node.start, self._editor.end_of(node), node.parent)
                token = Token(text, [whole], node)
            flat.append(token)
        return flat

    def _with_placeholders(self, flat: list[Token], new: str, dialect: FlowRules) -> str:
        old = "".join(token.text for token in flat)
        marked, spans, offset = [], [], 0
        for token in flat:
            if token.node:
                marked.append((token, self.marks[token.node]))
                spans.append(((offset, offset + len(token.text)), dialect.kinds[token.node.name]))
            offset += len(token.text)
        places = zip(locate(old, spans, new), marked, strict=True)
        found = sorted(((span, pair) for span, pair in places if span), key=lambda item: item[0])
        for token, _ in marked:
            token.text = _NOWHERE
        used = set(old + new)
        unused = (symbol for symbol in map(chr, PLACEHOLDERS) if symbol not in used)
        pieces, done = [], 0
        for ((start, end), (token, mark)), symbol in zip(found, unused, strict=False):
            token.text, mark.new = symbol, new[start:end]
            self.placed[symbol] = mark
            pieces += [new[done:start], symbol]
            done = end
        return "".join(pieces) + new[done:]


def _owners(parent: Node, dialect: FlowRules) -> dict[Node, Node]:
    owners: dict[Node, Node] = {}
    is_in_text = dialect.holds_text(parent)
    for node in parent.elements():
        if is_in_text and node.name in dialect.kinds and not _divides_text(node, dialect):
            owners |= dict.fromkeys([node, *node.descendants()], node)
        else:
            owners |= _owners(node, dialect)
    return owners


def _divides_text(node: Node, dialect: FlowRules) -> bool:
    """Whether it holds a block or an empty part, which would also separate the words around it."""
    return any(
        part.name in dialect.blocks
        or (
            part.parent
            and dialect.is_wrapper(part.parent)
            and not part.text()
            and part.name != dialect.line_break
        )
        for part in node.descendants()
    )
