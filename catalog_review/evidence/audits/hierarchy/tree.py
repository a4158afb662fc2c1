"""A scheme of categories as sparse matrices. A category may have several parents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..results import AuditError

MAX_DEPTH = 100
MAX_ANCESTOR_LINKS = 30_000_000
ROOT = "*"
# A category without a tag inherits one. NEITHER is a tag that ends the inheritance.
UNTAGGED, NEITHER = -1, -2


@dataclass(slots=True)
class Category:
    """One node, as a file or the catalogue gives it."""

    key: str
    label: str
    parents: Sequence[str] = ()
    code: str = ""
    group: str = ""
    topic: str = ""
    # Listed as a starting category although its parent is in the same group.
    start: bool = False
    unit: int | None = None

    @property
    def name(self) -> str:
        """The code and the label, as a reader would cite the category."""
        return f"{self.code} {self.label}".strip() or self.key


class Tree:
    """Categories under one root, which is added where the scheme has several top categories."""

    def __init__(self, categories: Sequence[Category]) -> None:
        self.categories = list(categories)
        self.index = {category.key: n for n, category in enumerate(self.categories)}
        links = list(self._links())
        tops = [n for n, category in enumerate(self.categories) if not category.parents]
        if len(tops) != 1:
            if ROOT in self.index:
                raise AuditError(f"Only the root of a scheme may have the id “{ROOT}”.")
            self.index[ROOT] = len(self.categories)
            self.categories.append(Category(ROOT, "The whole scheme"))
            for top in tops:
                self.categories[top] = replace(self.categories[top], parents=[ROOT])
            links += [(top, self.index[ROOT]) for top in tops]
        self.root = tops[0] if len(tops) == 1 else self.index[ROOT]
        child, parent = np.array(links, dtype=np.int32).reshape(-1, 2).T
        # Row: a category. Column: one of its parents.
        self.parents = sparse.csr_array((np.ones(len(links)), (child, parent)), (len(self),) * 2)
        self._refuse_loops()

    def __len__(self) -> int:
        return len(self.categories)

    def _links(self) -> Iterator[tuple[int, int]]:
        for n, category in enumerate(self.categories):
            if self.index[category.key] != n:
                raise AuditError(f"Two categories have the id “{category.key}”.")
            for parent in dict.fromkeys(category.parents):
                if parent not in self.index:
                    raise AuditError(
                        f"The parent “{parent}” of “{category.name}” is not in the scheme."
                    )
                yield n, self.index[parent]

    def _refuse_loops(self) -> None:
        _, component = connected_components(self.parents, connection="strong")
        looped = (np.bincount(component)[component] > 1) | (self.parents.diagonal() > 0)
        if looped.any():
            raise AuditError(f"“{self.categories[looped.argmax()].name}” is its own ancestor.")

    @cached_property
    def children(self) -> sparse.csr_array:
        """Row: a category. Column: one of its children."""
        return self.parents.T.tocsr()

    def children_of(self, node: int) -> np.ndarray:
        """The categories directly below one."""
        return self.children.indices[self.children.indptr[node] : self.children.indptr[node + 1]]

    def trail(self, node: int) -> list[int]:
        """One way down from the root to a category's parent."""
        trail = []
        while node != self.root:
            node = int(self.parents.indices[self.parents.indptr[node]])
            trail.append(node)
        return trail[::-1]

    @cached_property
    def paths(self) -> sparse.csr_array:
        """How many ways lead down from the row's category to the column's, itself included."""
        total = step = sparse.eye_array(len(self), format="csr")
        for _ in range(MAX_DEPTH + 1):
            step = step @ self.children
            if not step.nnz:
                return total
            total = total + step
            if total.nnz > MAX_ANCESTOR_LINKS:
                raise AuditError(
                    f"The scheme has more than {MAX_ANCESTOR_LINKS:,} links between a category "
                    "and its ancestors. Audit a part of it."
                )
        raise AuditError(f"The scheme is more than {MAX_DEPTH} levels deep.")

    @cached_property
    def contains(self) -> sparse.csr_array:
        """1 where the column's category is the row's or lies below it."""
        return self.paths.sign()

    @cached_property
    def depths(self) -> np.ndarray:
        """0 for the root, otherwise one more than the mean depth of the parents."""
        count = self.parents.sum(axis=1)
        depths = np.zeros(len(self))
        while True:
            deeper = (self.parents @ depths + count) / np.maximum(count, 1)
            if np.array_equal(deeper, depths):
                return depths.round(9)
            depths = deeper

    def inherit(self, tags: np.ndarray) -> np.ndarray:
        """Give each untagged category its nearest ancestor's tag; NEITHER where two disagree."""
        tags = tags.copy()
        child, parent = self.parents.nonzero()
        while (passing := (tags[child] == UNTAGGED) & (tags[parent] != UNTAGGED)).any():
            inheriting, given = child[passing], tags[parent[passing]]
            tags[inheriting] = given
            tags[inheriting[tags[inheriting] != given]] = NEITHER
        return tags
