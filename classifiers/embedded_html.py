"""Read a description as its readers see it, without the HTML that some catalogues keep in it."""

import html
import re
from bisect import bisect_left, bisect_right
from dataclasses import replace

from classifiers.contract import Description, Markup, Span

_TAGS = "a|b|blockquote|br|cite|div|em|emph|font|h[1-6]|i|lb|li|ol|p|span|strong|sub|sup|u|ul"
_TAG_OR_ENTITY = re.compile(rf"<(/?)({_TAGS})\b[^<>]{{0,500}}>|&(?:amp;)?(#?\w{{2,8}};)|\xad", re.I)
_BREAKS = {"br": "\n", "lb": "\n"} | dict.fromkeys("p div li blockquote".split(), "\n\n")
_ITALICS = {"i", "em", "cite"}


def rendered_text(text: str) -> str:
    is_plain = "<" not in text and "&" not in text and "\xad" not in text
    return text if is_plain else Rendered(Description(text)).description.text


class Rendered:
    """A description without tags and entities, and the way back to the original's offsets."""

    def __init__(self, original: Description) -> None:
        self.description = original
        # For each tag or entity: where it ends in the original, and where its rendering does.
        self._ends, self._rendered_ends = [0], [0]
        self._entities: set[int] = set()
        pieces, italics, opened = [], [], None
        for found in _TAG_OR_ENTITY.finditer(text := original.text):
            is_closing, tag, entity = found[1], (found[2] or "").lower(), found[3]
            shown = html.unescape(f"&{entity}") if entity else _BREAKS.get(tag, "")
            pieces.append(text[self._ends[-1] : found.start()] + shown)
            if entity:
                self._entities.add(len(self._ends))
            self._ends.append(found.end())
            self._rendered_ends.append(at := self._rendered_ends[-1] + len(pieces[-1]))
            if tag in _ITALICS:
                if is_closing and opened is not None:
                    italics.append(Markup(opened, at, False))
                opened = None if is_closing else at
        if pieces:
            moved = (
                Markup(self.offset_of(a), self.offset_of(b), kind) for a, b, kind in original.markup
            )
            rendered = "".join(pieces) + text[self._ends[-1] :]
            self.description = replace(original, text=rendered, markup=(*moved, *italics))

    def restored(self, spans: tuple[Span, ...]) -> tuple[Span, ...]:
        """Spans of the rendered text, as spans of the original."""
        if len(self._ends) == 1:
            return spans
        return tuple(map(self._restored, spans))

    def _restored(self, span: Span) -> Span:
        (start, end), *evidence = (
            self._back(*pair) for pair in [(span.start, span.end), *span.evidence]
        )
        return replace(span, start=start, end=end, evidence=tuple(evidence))

    def offset_of(self, offset: int) -> int:
        number = bisect_right(self._ends, offset) - 1
        return offset - self._ends[number] + self._rendered_ends[number]

    def _back(self, start: int, end: int) -> tuple[int, int]:
        """Tags on either side of the words are left out."""
        before = bisect_right(self._rendered_ends, start) - 1
        last = bisect_left(self._rendered_ends, end)
        if last == len(self._ends) or self._rendered_ends[last] > end or last not in self._entities:
            last -= 1
        return (
            start - self._rendered_ends[before] + self._ends[before],
            end - self._rendered_ends[last] + self._ends[last],
        )
