"""Carry a reviewer's changes from the exported text over to the text that ArchivesSpace stores.

An export straightens quotes, escapes references again, and drops or moves breaks. None of those
differences is an edit, in either direction.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...text.diff import matches
from ..text import PARAGRAPH, tidy_lines
from .entities import decoded

_WORD = re.compile(r"(\w+|\S)")
_STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")
_GAPS_WEAKEST_FIRST = ("", " ", "\n", PARAGRAPH)
_SENTENCE_ENDS = (".", "?", "!")


def comparable(text: str) -> str:
    """What is left of a text whichever way it was exported."""
    return "".join(_plain(text).translate(_STRAIGHT_QUOTES).split())


def rebase(old: str, new: str, stored: str) -> str:
    """Return `stored` with the changes from `old` to `new`. It must be comparable with `old`."""
    before = _SpacedWords.of(_plain(old))
    # A reference that the reviewer typed is text.
    after = _SpacedWords.of(tidy_lines(decoded(new, only=old)))
    theirs = before.as_spelled_in(_plain(stored))
    kept = matches(before.words, after.words)
    merged = _SpacedWords(list(after.words), list(after.gaps))
    first = new_first = 0
    for last, new_last in [*kept, (len(before.words), len(after.words))]:
        if last < len(before.words):
            merged.words[new_last] = theirs.words[last]
        old_gaps, new_gaps = range(first, last + 1), range(new_first, new_last + 1)
        for gap in old_gaps:
            if _stronger(before.gaps[gap], theirs.gaps[gap]) != before.gaps[gap]:
                # The reviewer could not see this break, so cannot have meant to remove it.
                for place in _place_of_break(gap, old_gaps, new_gaps, before, after):
                    merged.gaps[place] = _stronger(merged.gaps[place], theirs.gaps[gap])
            elif len(old_gaps) == len(new_gaps):
                place = new_gaps[gap - first]
                if after.gaps[place] == before.gaps[gap]:
                    merged.gaps[place] = theirs.gaps[gap]
        first, new_first = last + 1, new_last + 1
    return merged.text


@dataclass(slots=True)
class _SpacedWords:
    words: list[str]
    # The white space before each word, and after the last.
    gaps: list[str]

    @classmethod
    def of(cls, text: str) -> "_SpacedWords":
        parts = _WORD.split(text)
        return cls(parts[1::2], parts[::2])

    @property
    def text(self) -> str:
        return "".join(gap + word for gap, word in zip(self.gaps, self.words, strict=False)).strip()

    def as_spelled_in(self, text: str) -> "_SpacedWords":
        """Cut a comparable text at the same places."""
        offsets = [found.start() for found in re.finditer(r"\S", text)]
        other, count, end = _SpacedWords([], []), 0, 0
        for word in self.words:
            start = offsets[count]
            other.gaps.append(text[end:start])
            count += len(word)
            end = offsets[count - 1] + 1
            other.words.append(text[start:end])
        other.gaps.append("")
        return other

    def ends_sentence(self, gap: int) -> bool:
        return gap > 0 and self.words[gap - 1] in _SENTENCE_ENDS


def _place_of_break(
    gap: int, old_gaps: range, new_gaps: range, before: _SpacedWords, after: _SpacedWords
) -> Sequence[int]:
    """The gap of a reworded stretch that takes over a break. None does if sentences were joined."""
    if len(old_gaps) == len(new_gaps) == 1:
        return new_gaps
    places = [place for place in new_gaps if after.gaps[place]]
    if before.ends_sentence(gap):
        places = list(filter(after.ends_sentence, places))
    elif not places and not before.gaps[gap]:
        places = list(new_gaps)
    if len(old_gaps) == 1:
        # Inserted words belong to what came before, unless they open what follows.
        opens = after.words[new_gaps[0]][0].isupper() and not after.ends_sentence(new_gaps[-1])
        return places[:1] if opens else places[-1:]
    if gap == old_gaps[-1]:
        return places[-1:]
    return sorted(places, key=lambda place: abs(place - new_gaps[0] - gap + old_gaps[0]))[:1]


def _stronger(first: str, second: str) -> str:
    return max(first, second, key=_GAPS_WEAKEST_FIRST.index)


def _plain(text: str) -> str:
    while (shorter := decoded(text)) != text:
        text = shorter
    return tidy_lines(text)
