"""Revise an element's wording word by word, keeping the markup around and between the words."""

import re
from collections import Counter
from itertools import groupby, pairwise
from xml.sax.saxutils import escape

from ..alignment import Share, compare, share_out
from ..text import PARAGRAPH
from .editor import Editor
from .flow import Dialect, Passage, blocks_of
from .nodes import Located, Node
from .tokens import Character, Token, split, tokens_of

# All that may stand between a paragraph's words and its own tags, if it is to be joined.
_CLOSING_TAGS = re.compile(rb"((?:</[^<>]*>)*)\s*")
_OPENING_TAGS = re.compile(rb"\s*((?:<[^<>/!?][^<>]*(?<!/)>)*)")


def inline_markup(text: str, dialect: Dialect, holder: Node, editor: Editor) -> str:
    """Escape text and spell its line breaks as the format does."""
    if dialect.line_break == "\n":
        return escape(text).replace("\n", editor.line_end)
    if dialect.line_break and holder.name not in dialect.unbreakable:
        return escape(text).replace("\n", f"<{holder.prefix}{dialect.line_break}/>")
    return escape(text).replace(PARAGRAPH, " ").replace("\n", " ")


def revise(passage: Passage, new: str, dialect: Dialect, editor: Editor) -> None:
    blocks = blocks_of(passage.node, dialect, passage.skips)
    parts = [part for block in blocks for piece in block.pieces for part in piece]
    literal = [editor.is_literal(p) for p in parts if isinstance(p, Node | Located)]
    if all(literal):
        revision = _Revision(passage.node, dialect, editor)
        tokens = [tokens_of(block, dialect, editor) for block in blocks]
        for share in share_out([(block.separator, block.text) for block in blocks], new):
            revision.give(share, tokens)
        revision.finish(new, tokens)


class _Revision:
    def __init__(self, root: Node, dialect: Dialect, editor: Editor) -> None:
        self.root = root
        self.dialect = dialect
        self.editor = editor
        self.deleted: set[Character] = set()
        # Elements that gained text or were joined to a neighbour.
        self.needed: set[Node] = set()
        self.splits_paragraphs = True

    def give(self, share: Share, blocks: list[list[Token]]) -> None:
        """Make a run of blocks read as its share of the new text."""
        heirs = [n for n, kept in zip(share.blocks, share.kept, strict=True) if kept]
        joints = [self._joint(blocks[a], blocks[b]) for a, b in pairwise(heirs)]
        if share.heir not in heirs or not all(joints):
            heirs, joints = [share.heir], []
        old = list(blocks[heirs[0]])
        for joint, heir in zip(filter(None, joints), heirs[1:], strict=True):
            old += [joint, *blocks[heir]]
            self.needed.update(self._up_to_root(old[0].characters[0].holder))
            self.needed.update(self._up_to_root(blocks[heir][0].characters[0].holder))
        for block in set(share.blocks).difference(heirs):
            self._delete(blocks[block])
        self._reword(old, split(share.text))

    def finish(self, new: str, blocks: list[list[Token]]) -> None:
        for character in self.deleted:
            self.editor.replace(character.start, character.end)
        kept = [c for block in blocks for t in block for c in t.characters if c not in self.deleted]
        if "]]>" in new:
            for character in kept:
                if character.value == ">":
                    self.editor.replace(character.start, character.end, "&gt;")
        for holder in {character.holder for character in kept}:
            self.needed.update(self._up_to_root(holder))
        touched = {n for c in self.deleted for n in self._up_to_root(c.holder)}
        self._prune(self.root, touched - self.needed)

    def _joint(self, before: list[Token], after: list[Token]) -> Token | None:
        """Return the tags between two neighbouring paragraphs, as a token to delete."""
        first = self._paragraph(before[-1].characters[-1])
        second = self._paragraph(after[0].characters[0])
        if not first or not second or first is second or second.get("id"):
            return None
        source = self.editor.source
        start, end = before[-1].characters[-1].end, after[0].characters[0].start
        closing, opening = first.close, self.editor.content_start(second)
        if source[self.editor.end_of(first) : second.start].strip():
            return None
        tail = _CLOSING_TAGS.fullmatch(source[start:closing])
        head = _OPENING_TAGS.fullmatch(source[opening:end])
        if not tail or not head:
            return None
        joint = Character("", start + tail.end(1), opening + head.start(1), first)
        return Token("</p><p>", [joint])

    def _paragraph(self, character: Character) -> Node | None:
        for node in self._up_to_root(character.holder):
            if node.name in self.dialect.blocks:
                return node if node.name == "p" else None
        return None

    def _reword(self, old: list[Token], new: list[str]) -> None:
        # AtoM's way, two line breaks in one paragraph, is kept where the source has it.
        self.splits_paragraphs = all(token.text != PARAGRAPH for token in old)
        opcodes = compare([token.text for token in old], new)
        for is_equal, run in groupby(opcodes, key=lambda op: op.tag == "equal"):
            if is_equal:
                continue
            ops = list(run)
            start, end = ops[0].src_start, ops[-1].src_end
            if text := "".join(new[ops[0].dest_start : ops[-1].dest_end]):
                self._insert(text, *self._place(old, start, end))
            self._delete(old[start:end])

    def _place(self, old: list[Token], start: int, end: int) -> tuple[int, Node]:
        """New words take the place of those they replace, or else stand outside any markup."""
        for token in old[start:end]:
            if not token.is_gap:
                return token.characters[0].start, token.characters[0].holder
        if start and not old[start - 1].is_gap:
            return self._outside(old[start - 1].characters[-1], after=True)
        return self._outside(old[end].characters[0], after=False)

    def _outside(self, character: Character, after: bool) -> tuple[int, Node]:
        editor, dialect = self.editor, self.dialect
        offset = character.end if after else character.start
        place = offset, character.holder
        for node in self._up_to_root(character.holder):
            parent = node.parent
            if parent is None or parent.name in dialect.containers or node.name in dialect.blocks:
                break
            if offset != (node.close if after else editor.content_start(node)):
                break
            offset = editor.end_of(node) if after else node.start
            if not dialect.is_wrapper(parent):
                place = offset, parent
            elif len(parent.elements()) > 1:
                break
        return place

    def _insert(self, text: str, offset: int, holder: Node) -> None:
        self.needed.update(self._up_to_root(holder))
        if self.splits_paragraphs and holder.name == "p" and self._may_split(holder):
            parts = [
                inline_markup(p, self.dialect, holder, self.editor) for p in text.split("\n\n")
            ]
            markup = f"</{holder.tag}>{self.editor.indent_of(holder)}<{holder.tag}>".join(parts)
        else:
            markup = inline_markup(text, self.dialect, holder, self.editor)
        self.editor.replace(offset, offset, markup)

    def _may_split(self, paragraph: Node) -> bool:
        # A new paragraph would not have the audience or the namespace that this one declares.
        return paragraph is not self.root and not any(
            name == "audience" or name.startswith("xmlns") for name in paragraph.attributes
        )

    def _delete(self, tokens: list[Token]) -> None:
        for token in tokens:
            self.deleted.update(token.characters)

    def _prune(self, parent: Node, emptied: set[Node]) -> None:
        dialect, children = self.dialect, parent.elements()
        is_in_text = parent.name not in dialect.containers and not dialect.is_wrapper(parent)
        remaining = Counter(child.name for child in children)
        for node in children:
            may_go = (node.name in dialect.optional and is_in_text) or (
                node.name in dialect.repeatable and remaining[node.name] > 1
            )
            if may_go and node in emptied and self._holds_nothing_else(node, emptied):
                self.editor.remove(node)
                remaining[node.name] -= 1
            else:
                self._prune(node, emptied)

    def _holds_nothing_else(self, node: Node, emptied: set[Node]) -> bool:
        inside = self.editor.source[node.start : node.close]
        if b"<!--" in inside or b"<?" in inside:
            return False
        return all(
            not part.get("id") and (part in emptied or part.name == self.dialect.line_break)
            for part in (node, *node.descendants())
        )

    def _up_to_root(self, node: Node) -> list[Node]:
        """Return an element and its ancestors within the field."""
        path = []
        while node is not self.root and node.parent:
            path.append(node)
            node = node.parent
        return path
