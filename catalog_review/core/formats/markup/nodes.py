"""Elements and text with their byte offsets."""

from collections.abc import Iterator
from itertools import chain, takewhile

from ..text import one_line


class Located(str):
    """Character data with its offset. Only the writers need it."""

    start: int
    # The extent of the CDATA section that it is in.
    section: list[int] | None = None


class Node:
    """An element. Names are local, because real files use any namespace or none."""

    __slots__ = ("attributes", "children", "close", "index", "name", "parent", "start", "tag")

    def __init__(
        self, name: str, tag: str, attributes: dict[str, str], parent: "Node | None", start: int
    ) -> None:
        self.name = name
        self.tag = tag
        self.attributes = attributes
        self.parent = parent
        self.children: list[Node | str] = []
        # The offsets of the start tag and of the end tag.
        self.start = self.close = start
        # Counts the released elements in the order in which they open.
        self.index = -1

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "").strip()

    def elements(self, *names: str) -> list["Node"]:
        """Return the child elements with these names, or all of them."""
        return [
            child
            for child in self.children
            if not isinstance(child, str) and (not names or child.name in names)
        ]

    def find(self, *path: str) -> "Node | None":
        """Follow a path of names through the first child with each."""
        node = self
        for name in path:
            for child in node.children:
                if not isinstance(child, str) and child.name == name:
                    node = child
                    break
            else:
                return None
        return node

    def descendants(self, *names: str) -> Iterator["Node"]:
        for child in self.elements():
            if not names or child.name in names:
                yield child
            yield from child.descendants(*names)

    def earlier(self) -> list["Node"]:
        """Return the elements before this one in its parent."""
        siblings = self.parent.elements() if self.parent else [self]
        return siblings[: siblings.index(self)]

    def discard(self) -> None:
        """Let go of the content. Parents and children refer to each other, so it would linger."""
        for child in self.children:
            if not isinstance(child, str):
                child.discard()
        self.children.clear()

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def up_to(self, root: "Node") -> list["Node"]:
        """Return this element and its ancestors below `root`."""
        return list(takewhile(lambda node: node is not root, chain([self], self.ancestors())))

    def text(self, *path: str) -> str:
        """Return all the text, of this element or of the one at a path, on one line."""
        node = self.find(*path) if path else self
        if node is None:
            return ""
        if len(node.children) == 1 and isinstance(only := node.children[0], str):
            return one_line(only)
        return one_line(
            "".join(c if isinstance(c, str) else f" {c.text()} " for c in node.children)
        )

    @property
    def has_own_text(self) -> bool:
        for child in self.children:  # noqa: SIM110 (any() takes three times as long)
            if isinstance(child, str) and not child.isspace():
                return True
        return False

    @property
    def prefix(self) -> str:
        """The namespace prefix with its colon, for new elements beside or inside this one."""
        return self.tag[: -len(self.name)]
