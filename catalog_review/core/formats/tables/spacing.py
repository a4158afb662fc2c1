"""Keep a cell's white space through a revision, as it matters in Markdown."""

import re
from dataclasses import dataclass

from catalog_review.core.formats.alignment import pair_lines
from catalog_review.core.formats.text import plain
from catalog_review.core.text.diff import matches

_SPACE = r"\s\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff"
_LINE_END = re.compile(r"\r\n?|[\n\x0b\x0c]")
_LINE = re.compile(rf"[^{_SPACE}](?:[^\r\n\x0b\x0c]*[^{_SPACE}])?")
_GAP = re.compile(rf"([{_SPACE}]+)")


@dataclass(slots=True)
class _Line:
    # The line ends and blank lines before it.
    breaks: str
    indent: str
    words: str
    trailing: str = ""


def respelled(cell: str, text: str) -> str:
    """Return `text` with the indentation, trailing spaces and line ends that the cell has."""
    old, new = _lines(cell), _lines(text)
    if not old or not new:
        return text
    line_end = "\r\n" if "\r\n" in cell else "\n"
    origins = pair_lines([plain(line.words) for line in old], [line.words for line in new])
    pieces = [old[0].breaks]
    for number, line in enumerate(new):
        breaks = line.breaks.replace("\n", line_end)
        if (origin := origins.get(number)) is None:
            pieces += [breaks, _indent_between(old, origins, number), line.words]
            continue
        was = old[origin]
        if number and origin and plain(f"a{was.breaks}a") == f"a{line.breaks}a":
            breaks = was.breaks
        pieces += [breaks, was.indent, _with_gaps(was.words, line.words), was.trailing]
    return "".join(pieces) + cell[len(cell.rstrip("\r\n")) :]


def _lines(cell: str) -> list[_Line]:
    lines: list[_Line] = []
    done = 0
    for found in _LINE.finditer(cell):
        gap = cell[done : found.start()]
        ends = list(_LINE_END.finditer(gap))
        first, last = (ends[0].start(), ends[-1].end()) if ends else (0, 0)
        if lines:
            lines[-1].trailing = gap[:first]
        lines.append(_Line(gap[first:last], gap[last:], found[0]))
        done = found.end()
    if lines:
        lines[-1].trailing = _LINE_END.split(cell[done:])[0]
    return lines


def _indent_between(old: list[_Line], origins: dict[int, int], number: int) -> str:
    """A new line among others is indented as far as they both are."""
    before = origins.get(number - 1)
    if before is None or before + 1 == len(old) or number + 1 not in origins:
        return ""
    return min(old[before].indent, old[before + 1].indent, key=len)


def _with_gaps(old: str, new: str) -> str:
    """Unchanged words keep their spelling, and the spaces between them."""
    pieces, words = _GAP.split(old), new.split(" ")
    origins = {now: was for was, now in matches(list(map(plain, pieces[::2])), words)}
    spelled = []
    for number, word in enumerate(words):
        was = origins.get(number)
        gap = pieces[2 * was - 1] if was and origins.get(number - 1) == was - 1 else " "
        spelled += [gap, word if was is None else pieces[2 * was]]
    return "".join(spelled[1:])
