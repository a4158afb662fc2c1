"""Parse Library of Congress and Dewey call numbers, and place them in a tree."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from .tree import ROOT, Category, Tree

# I, O, W, X and Y are no main classes. More than four digits make a shelf mark, as in "MLC 93001".
_LCC = re.compile(r"([A-HJ-NP-VZ][A-Z]{0,2}) ?(\d{1,4}(?:\.\d+)?)(?![\d/])")
_NOT_LCC = ("MLC", "LOT", "MSS", "BOX", "LAW", "PAR", "REV", "UNC", "CPB")
_DEWEY = re.compile(r"[A-Za-z\[ ]{0,6}(\d{3})(?:[.,](\d+))?(?!\d)")
# A spreadsheet saves 005.133 as 5.133.
_SHORT_DEWEY = re.compile(r"\d{1,2}[.,]\d+")
_LETTERS = re.compile(r"([A-Z]{1,3})(?:-([A-Z]{1,3}))?")
_RANGE = re.compile(r"([A-Z]{1,3})(\d+(?:\.\d+)?)(?:\.[A-Z]\w*)?(?:-(\d*\.?\d+)?.*)?")


def parse_lcc(call_number: str) -> tuple[str, float] | None:
    """The class letters and number of an LCC call number."""
    match = _LCC.match(call_number.strip().upper())
    return (match[1], float(match[2])) if match and match[1] not in _NOT_LCC else None


def lcc_path(call_number: str) -> list[str]:
    """Class, subclass, hundred and number: the tree that the call number itself gives."""
    if not (parsed := parse_lcc(call_number)):
        return []
    letters, number = parsed
    hundred = int(number) // 100 * 100
    steps = [letters[0], letters, f"{letters}{hundred or 1}–{hundred + 99}"]
    return list(dict.fromkeys([*steps, f"{letters}{int(number)}", f"{letters}{number:.10g}"]))


def dewey_path(call_number: str) -> list[str]:
    """One step for each digit that narrows the subject: 700–799, 740–749, 745, 745.5."""
    # Slashes and primes only show where a small library may cut the number short.
    text = re.sub(r"[/'′]", "", call_number.strip())
    if _SHORT_DEWEY.fullmatch(text):
        text = "0" * (3 - len(re.split("[.,]", text)[0])) + text
    if not (match := _DEWEY.match(text)):
        return []
    whole, decimals = match[1], (match[2] or "").rstrip("0")
    steps = [f"{whole[0]}00–{whole[0]}99", f"{whole[:2]}0–{whole[:2]}9", whole]
    if not decimals:
        return steps[: max(1, len(whole.rstrip("0")))]
    return steps + [f"{whole}.{decimals[: n + 1]}" for n in range(min(len(decimals), 20))]


def tree_from(call_numbers: Iterable[str], path_of: Callable[[str], list[str]], name: str) -> Tree:
    """The tree of the classes that these call numbers use."""
    parent_of: dict[str, str] = {}
    for call_number in set(call_numbers):
        path = path_of(call_number)
        parent_of.update(zip(path, [ROOT, *path], strict=False))
    classes = [Category(key, "", [parent], key) for key, parent in sorted(parent_of.items())]
    return Tree([Category(ROOT, name), *classes])


class _Range(NamedTuple):
    width: float
    height: float
    low: float
    high: float
    node: int


class LccRanges:
    """The ranges of an LCC outline, read from its categories' codes, such as TT697-927."""

    def __init__(self, tree: Tree) -> None:
        self.ranges: dict[str, list[_Range]] = defaultdict(list)
        self.classes: dict[str, int] = {}
        self.spans: list[tuple[str, str, int]] = []
        for node in tree.depths.argsort(kind="stable").tolist():
            code = re.sub(r"[() ]", "", tree.categories[node].code).replace("–", "-")
            if match := _RANGE.fullmatch(code):
                low, end = float(match[2]), match[3] or match[2]
                high = int(low) + float(end) if end.startswith(".") else float(end)
                self.ranges[match[1]].append(
                    _Range(high - low, -tree.depths[node], low, high, node)
                )
            elif (match := _LETTERS.fullmatch(code)) and node != tree.root:
                if match[2]:
                    self.spans.insert(0, (match[1], match[2], node))
                else:
                    self.classes[match[1]] = node
        for ranges in self.ranges.values():
            ranges.sort()

    def place(self, call_number: str) -> int | None:
        """The narrowest range that holds a call number, the deeper on a tie, else its subclass."""
        if not (parsed := parse_lcc(call_number)):
            return None
        letters, number = parsed
        # Every range is tried, because outlines have ranges that lie outside their parent's.
        for candidate in self.ranges.get(letters, ()):
            if candidate.low <= number <= candidate.high:
                return candidate.node
        if letters in self.classes:
            return self.classes[letters]
        return next((node for low, high, node in self.spans if low <= letters <= high), None)
