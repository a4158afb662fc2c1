"""Revise an element's wording word by word, keeping the markup around and between the words."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from xml.sax.saxutils import escape

from ..alignment import PLACEHOLDER, Share
from ..division import divide
from ..text import PARAGRAPH, one_line, tidy_lines
from .attributes import follow_words
from .differences import differences
from .editor import Editor
from .embedded import has_tags, plain
from .flow import FlowRules, Passage, blocks_of, text_of
from .marks import Mark, MarkedText
from .nodes import Located, Node
from .parts import part_of, relabel
from .tokens import Character, Token, split, stray_tags

# All that may stand between a paragraph's words and its own tags, if it is to be joined.
_CLOSING_TAGS = re.compile(rb"((?:</[^<>]*>)*)\s*")
_OPENING_TAGS = re.compile(rb"\s*((?:<[^<>/!?][^<>]*(?<!/)>)*)")


def inline_markup(text: str, dialect: FlowRules, holder: Node, editor: Editor) -> str:
    """Escape text and spell its line breaks as the format does."""
    if dialect.line_break == "\n":
        return escape(text).replace("\n", editor.line_end)
    if dialect.line_break and holder.name not in dialect.unbreakable:
        return escape(text).replace("\n", f"<{holder.prefix}{dialect.line_break}/>")
    return escape(text).replace(PARAGRAPH, " ").replace("\n", " ")


def revise(
    passage: Passage, new: str, dialect: FlowRules, editor: Editor, pinned: Sequence[Node] = ()
) -> bool:
    """Make the element read as `new`.

    `pinned` are elements in it that must keep their words and their order. If the new text does
    not allow that, the result is False: they are left out of it, and the caller moves them away.
    """
    if passage.attribute:
        editor.set_attribute(passage.node, passage.attribute, one_line(new))
        return True
    if has_tags(passage.node.text()):
        # The source's own tags stay, and its system would take any that were typed for more.
        new = tidy_lines(plain(new))
    start = len(editor.patches)
    if _revise(passage, new, dialect, editor, pinned):
        return True
    del editor.patches[start:]
    apart = set(pinned)
    rest = replace(passage, skips=lambda node: node in apart or passage.skips(node))
    if text_of(rest.node, dialect, rest.skips):
        _revise(rest, new, dialect, editor)
    elif holder := pinned[0].parent:
        markup = inline_markup(new, dialect, holder, editor)
        editor.replace(pinned[0].start, pinned[0].start, markup)
    return False


def _revise(
    passage: Passage, new: str, dialect: FlowRules, editor: Editor, pinned: Sequence[Node] = ()
) -> bool:
    blocks = blocks_of(passage.node, dialect, passage.skips)
    parts = [part for block in blocks for piece in block.pieces for part in piece]
    literal = [editor.is_literal(p) for p in parts if isinstance(p, Node | Located)]
    if not all(literal):
        return True
    text = MarkedText(passage.node, blocks, new, dialect, editor)
    revision = _Revision(passage, text, dialect, editor)
    revision.run()
    deleted = {character.start for character in revision.deleted}
    for block in blocks if revision.has_tags else ():
        for value, start, end, holder in stray_tags(block, deleted, dialect, editor):
            editor.replace(start, end, inline_markup(value, dialect, holder, editor))
    follow_words(passage.node, passage.text, new, editor)
    outermost = [text.owners.get(node, node) for node in pinned if node.text()]
    wanted, dropped = dict.fromkeys(outermost), revision.dropped
    return list(wanted) == [
        mark.node
        for mark in text.placed.values()
        if mark.node in wanted and mark.node not in dropped and mark.new == mark.old
    ]


class _Revision:
    def __init__(self, passage: Passage, text: MarkedText, dialect: FlowRules, editor: Editor):
        self.root = passage.node
        self.skips = passage.skips
        self.text = text
        self.dialect = dialect
        self.editor = editor
        self.blocks = [tokens for _, tokens in text.blocks]
        self.deleted: set[Character] = set()
        # Marks that have left their place, and those of them that have found another.
        self.lifted: set[Node] = set()
        self.moved: set[Node] = set()
        # Elements that gained text or were joined to a neighbour.
        self.needed: set[Node] = set()
        self.splits_paragraphs = True
        self.has_tags = has_tags(passage.node.text())

    @property
    def dropped(self) -> set[Node]:
        return self.lifted - self.moved

    def run(self) -> None:
        paths = [tokens[0].characters[0].holder.up_to(self.root) for tokens in self.blocks]
        found = [
            part_of(separator, "".join(token.text for token in tokens), path, self.dialect)
            for (separator, tokens), path in zip(self.text.blocks, paths, strict=True)
        ]
        shares, misfits = divide([part for part, _ in found], self.text.new)
        given = {block for share in shares for block in self._give(share)}
        for block, tokens in enumerate(self.blocks):
            if block not in given:
                self._delete(tokens)
        for part, node in (found[block] for block in misfits):
            if node and not part.yields:
                relabel(node, self.dialect, self.editor)
        self._follow_blocks(paths, shares)
        self._revise_marks()
        self._finish()

    def _give(self, share: Share) -> list[int]:
        """Make a run of blocks read as its share of the new text. Returns those that hold it."""
        blocks = self.blocks
        targets = [n for n, kept in zip(share.blocks, share.kept, strict=True) if kept]
        joints = [self._joint(blocks[a], blocks[b]) for a, b in pairwise(targets)]
        if share.target_block not in targets or not all(joints):
            targets, joints = [share.target_block], []
        old = list(blocks[targets[0]])
        for joint, target in zip(filter(None, joints), targets[1:], strict=True):
            old += [joint, *blocks[target]]
            self.needed.update(old[0].characters[0].holder.up_to(self.root))
            self.needed.update(blocks[target][0].characters[0].holder.up_to(self.root))
        self._reword(old, split(share.text))
        return targets

    def _follow_blocks(self, paths: list[list[Node]], shares: list[Share]) -> None:
        """Keep true the attributes of the names and dates that are blocks of their own."""
        texts = {share.target_block: share.text for share in shares}
        blocks_in = defaultdict(list)
        for block, path in enumerate(paths):
            for node in path:
                if node.name in self.dialect.kinds and node.attributes:
                    blocks_in[node].append(block)
        for node, blocks in blocks_in.items():
            new = self._spelled(" ".join(texts[block] for block in blocks if block in texts))
            follow_words(node, text_of(node, self.dialect, self.skips), new, self.editor)

    def _revise_marks(self) -> None:
        dropped = self.dropped
        for node, mark in self.text.marks.items():
            if node in self.lifted:
                self.deleted.update(mark.padding)
            if node in dropped:
                self.deleted.update(mark.characters)
                for part in node, *node.descendants(*self.dialect.kinds):
                    follow_words(part, part.text(), "", self.editor)
            elif mark.new != mark.old:
                passage = Passage("", node, mark.old, skips=self.skips)
                _revise(passage, mark.new, self.dialect, self.editor)

    def _finish(self) -> None:
        for character in self.deleted:
            self.editor.replace(character.start, character.end)
        tokens = [token for block in self.blocks for token in block]
        kept = [c for t in tokens if not t.node for c in t.characters if c not in self.deleted]
        if "]]>" in self.text.new:
            for character in kept:
                if character.value == ">":
                    self.editor.replace(character.start, character.end, "&gt;")
        for holder in {c.holder for c in kept}.union(self.text.marks.keys() - self.lifted):
            self.needed.update(holder.up_to(self.root))
        left = {character.holder for character in self.deleted}
        left.update(part for node in self.moved for part in (node, *node.descendants()))
        touched = {node for holder in left for node in holder.up_to(self.root)}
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
        for node in character.holder.up_to(self.root):
            if node.name in self.dialect.blocks:
                return node if node.name == "p" else None
        return None

    def _reword(self, old: list[Token], new: list[str]) -> None:
        # AtoM's way, two line breaks in one paragraph, is kept where the source has it.
        self.splits_paragraphs = all(token.text != PARAGRAPH for token in old)

        def is_padding(index: int) -> bool:
            """New words must not follow a mark's own white space into it."""
            return any(c.holder in self.text.owners for c in old[index].characters)

        for lost, gained in differences([token.text for token in old], new, is_padding):
            if text := "".join(new[gained.start : gained.stop]):
                self._insert(text, *self._place(old, lost.start, lost.stop))
            self._delete(old[lost.start : lost.stop])

    def _place(self, old: list[Token], start: int, end: int) -> tuple[int, Node]:
        """New words take the place of the plainest that they replace, or stand outside markup."""
        if words := [token.characters[0] for token in old[start:end] if not token.is_gap]:
            plainest = min(words, key=lambda character: len(character.holder.up_to(self.root)))
            return plainest.start, plainest.holder
        after = start > 0 and not old[start - 1].is_gap
        neighbour = old[start - 1] if after else old[end]
        if mark := self.text.mark_of(neighbour):
            self._trim(mark, after)
        return self._outside(neighbour.characters[-1 if after else 0], after)

    def _trim(self, mark: Mark, after: bool) -> None:
        first = next(c.start for c in mark.characters if not c.value.isspace())
        self.deleted.update(c for c in mark.padding if (c.start > first) == after)

    def _outside(self, character: Character, after: bool) -> tuple[int, Node]:
        editor, dialect = self.editor, self.dialect
        offset = character.end if after else character.start
        place = offset, character.holder
        for node in character.holder.up_to(self.root):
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
        self.needed.update(holder.up_to(self.root))
        for piece in re.split(f"({PLACEHOLDER})", text):
            mark = self.text.placed.get(piece)
            if mark and self._may_move(mark.node, holder):
                self.editor.move(mark.node, offset)
                self.moved.add(mark.node)
            elif piece:
                self.editor.replace(offset, offset, self._markup(self._spelled(piece), holder))

    def _spelled(self, text: str) -> str:
        placed = self.text.placed
        return re.sub(PLACEHOLDER, lambda c: placed[c[0]].new if c[0] in placed else c[0], text)

    def _markup(self, text: str, holder: Node) -> str:
        if self.has_tags:
            text = re.sub("<(?=[a-zA-Z/!])", "&lt;", text)
        may_split = self.splits_paragraphs and holder.name == "p" and self._may_split(holder)
        parts = text.split(PARAGRAPH) if may_split else [text]
        joint = f"</{holder.tag}>{self.editor.indent_of(holder)}<{holder.tag}>"
        return joint.join(inline_markup(part, self.dialect, holder, self.editor) for part in parts)

    def _may_move(self, node: Node, holder: Node) -> bool:
        """The schema allows it in an element like the one that holds it now."""
        left = node.up_to(self.root)[1:]
        declares = any(name.startswith("xmlns") for above in left for name in above.attributes)
        is_alike = node.parent is not None and node.parent.name == holder.name
        return node.parent is holder or (is_alike and not declares)

    def _may_split(self, paragraph: Node) -> bool:
        # A new paragraph would not have the audience or the namespace that this one declares.
        return paragraph is not self.root and not any(
            name == "audience" or name.startswith("xmlns") for name in paragraph.attributes
        )

    def _delete(self, tokens: list[Token]) -> None:
        for token in tokens:
            if token.node:
                self.lifted.add(token.node)
            else:
                self.deleted.update(token.characters)

    def _prune(self, parent: Node, emptied: set[Node]) -> None:
        dialect, children = self.dialect, parent.elements()
        is_in_text = dialect.holds_text(parent)
        remaining = Counter(child.name for child in children)
        for node in children:
            if node in self.moved or (node in self.text.marks and node not in self.lifted):
                continue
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
