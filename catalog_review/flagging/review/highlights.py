"""Text with overlapping spans, as safe HTML. static/css/review.css has the styles."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from html import escape
from itertools import pairwise

from django.utils.safestring import SafeString, mark_safe

from catalog_review.core.text.excerpts import bounds
from classifiers.codes import BIAS_CODES
from classifiers.contract import Span

CONTEXT = "context"
REACH = 130


@dataclass(frozen=True)
class Highlight:
    """text[start:end], counted in code points."""

    start: int
    end: int
    # Names of `hl-` classes, separated by spaces.
    style: str
    title: str
    # Shown after the words by the stylesheet, so that it is never copied or selected with them.
    label: str = ""


def style_of(code: str) -> str:
    """Each bias code has its own underline. Term lists and reviewers' concerns share a fourth."""
    return code.lower() if code in BIAS_CODES else "other"


def mark_of(span: Span, flagged: bool) -> Highlight:
    if flagged:
        return Highlight(span.start, span.end, style_of(span.code), span.code, span.code)
    return Highlight(span.start, span.end, CONTEXT, span.code)


def highlight(text: str, marks: Iterable[Highlight]) -> SafeString:
    """HTML whose text content is exactly `text`."""
    opening: dict[int, list[Highlight]] = defaultdict(list)
    edges = {0, len(text)}
    for mark in marks:
        if 0 <= mark.start < mark.end <= len(text):
            opening[mark.start].append(mark)
            edges |= {mark.start, mark.end}
    pieces: list[str] = []
    covering: list[Highlight] = []
    for start, end in pairwise(sorted(edges)):
        covering = [mark for mark in covering if mark.end > start] + opening[start]
        words = escape(text[start:end])
        pieces.append(_wrapped(words, covering, end) if covering else words)
    return mark_safe("".join(pieces))


def excerpt(text: str, marks: Iterable[Highlight], around: int, reach: int = REACH) -> SafeString:
    """The highlighted words on either side of one offset."""
    start, end = bounds(text, around, around + reach, reach)
    before, after = "… " * bool(start), " …" * (end < len(text))
    return mark_safe(before + highlight_part(text, marks, start, end) + after)


def highlight_part(text: str, marks: Iterable[Highlight], start: int, end: int) -> SafeString:
    """HTML for text[start:end]. A label goes with the part in which its mark ends."""
    inside = [
        replace(
            mark,
            start=max(mark.start, start) - start,
            end=min(mark.end, end) - start,
            label=mark.label if mark.end <= end else "",
        )
        for mark in marks
        if mark.start < end and start < mark.end
    ]
    return highlight(text[start:end], inside)


def _wrapped(words: str, marks: list[Highlight], end: int) -> str:
    styles = sorted({style for mark in marks for style in mark.style.split()})
    tag = "span" if set(styles) <= {CONTEXT, "evidence"} else "mark"
    classes = escape(" ".join(f"hl-{style}" for style in styles))
    title = escape("; ".join(dict.fromkeys(mark.title for mark in marks)))
    ending = {mark.label for mark in marks if mark.label and mark.end == end}
    labels = ", ".join(sorted(ending, key=lambda label: (len(label), label)))
    label = f' data-label="{escape(labels)}"' if labels else ""
    return f'<{tag} class="{classes}" title="{title}"{label}>{words}</{tag}>'
