"""Check whether revised words still fit their date, name or title markup."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from operator import le

from catalog_review.core.text.diff import WORD_OR_SIGN, matches
from classifiers.languages import ENGLISH

from .alignment import PLACEHOLDER

Span = tuple[int, int]

_WORD = re.compile(rf"\w+|{PLACEHOLDER}")
FUNCTION_WORDS = ENGLISH.words("empty_of_content")
_NAME_PARTICLES = ENGLISH.words("listed_particle", "inside_a_name")
_DATE_WORDS = ENGLISH.words("month", "inside_a_date")
# A fuller name seldom has more new words than this.
_MOST_GAINED = 3


class MarkupKind(Enum):
    # A date, number or code.
    VALUE = auto()
    # A name, term or title of a work.
    NAME = auto()
    # Free wording, such as a link's text or a subtitle.
    PHRASE = auto()


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


def content_words(text: str) -> set[str]:
    return {word.casefold() for word in words_of(text)} - FUNCTION_WORDS


def is_capitalised(word: str) -> bool:
    return word[0].isupper() and word.casefold() not in FUNCTION_WORDS


def resembles(kind: MarkupKind, old: str, new: str) -> bool:
    """Whether `new` is a rewording of `old` that takes in no other words."""
    if new.count("\n") > old.count("\n"):
        return False
    gained, lost = _words_only_in(new, old), _words_only_in(old, new)
    if kind is MarkupKind.VALUE:
        return all(word[0].isdigit() or word.casefold() in _DATE_WORDS for word in gained)
    if not content_words(old) & content_words(new):
        return not gained and not lost
    if kind is MarkupKind.PHRASE:
        return True
    return len(gained) <= len(lost) + _MOST_GAINED and _prose(gained) <= _prose(lost)


def _words_only_in(text: str, other: str) -> list[str]:
    spare = Counter(word.casefold() for word in words_of(other))
    words = []
    for word in words_of(text):
        spare[word.casefold()] -= 1
        if spare[word.casefold()] < 0:
            words.append(word)
    return words


def _prose(words: list[str]) -> int:
    """Count the words that are unlikely to be part of a name."""
    return sum(not _may_be_in_name(word) for word in words)


def _may_be_in_name(word: str) -> bool:
    is_initial = len(word) == 1 and word.isupper()
    return is_initial or is_capitalised(word) or word[0].isdigit() or word in _NAME_PARTICLES


def locate(old: str, marked: Sequence[tuple[Span, MarkupKind]], new: str) -> list[Span | None]:
    """Find where each marked span of the old text stands in the new, if it still does."""
    texts = _Texts(old, new)
    found: list[Span | None] = [None] * len(marked)
    taken = bytearray(len(new))
    for search in texts.in_place, texts.moved, texts.reworded:
        for number, (span, kind) in enumerate(marked):
            for start, end in () if found[number] else search(span, kind):
                if not any(taken[start:end]):
                    taken[start:end] = b"\1" * (end - start)
                    found[number] = start, end
                    break
    return found


class _Texts:
    """Two versions of a text, and the tokens that they share."""

    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = old, new
        self.old_tokens, self.new_tokens = (
            list(WORD_OR_SIGN.finditer(old)),
            list(WORD_OR_SIGN.finditer(new)),
        )
        self.pairs = matches([t[0] for t in self.old_tokens], [t[0] for t in self.new_tokens])
        self.old_starts = [token.start() for token in self.old_tokens]
        self.kept_starts = {self.new_tokens[n].start() for _, n in self.pairs}
        self.searched_to: dict[str, int] = {}

    def in_place(self, span: Span, kind: MarkupKind) -> Iterator[Span]:
        start, end = span
        for old, new in self._pairs_of(span)[:1]:
            shift = self.new_tokens[new].start() - self.old_tokens[old].start()
            if start + shift >= 0 and self.new.startswith(self.old[start:end], start + shift):
                yield start + shift, end + shift

    def moved(self, span: Span, kind: MarkupKind) -> Iterator[Span]:
        text = self.old[slice(*span)]
        # Some files leave no space beside a tag, as in "Papers<unitdate>1907".
        may_join = [_is_within_word(self.old, edge) for edge in span]
        while (start := self.new.find(text, self.searched_to.get(text, 0))) >= 0:
            self.searched_to[text] = start + 1
            found = start, start + len(text)
            joins = [_is_within_word(self.new, edge) for edge in found]
            starts = {token.start() for token in WORD_OR_SIGN.finditer(self.new, *found)}
            # Words that were all matched are the same words, left standing from another place.
            if all(map(le, joins, may_join)) and not starts <= self.kept_starts:
                yield found
        self.searched_to[text] = len(self.new)

    def reworded(self, span: Span, kind: MarkupKind) -> Iterator[Span]:
        pairs = self._pairs_of(span)
        words = [pair for pair in pairs if _WORD.fullmatch(self.old_tokens[pair[0]][0])]
        if kind is MarkupKind.VALUE or not words:
            return
        inside, old = self._tokens_of(span), self.old[slice(*span)]
        first = self._edge(words[0], inside, -1)
        last = self._edge(words[-1], inside, 1)
        for low, high in (first, last), (words[0][1], words[-1][1]):
            start, end = self.new_tokens[low].start(), self.new_tokens[high].end()
            text = self.new[start:end]
            size = len(words_of(text))
            is_cut_off = self.new_tokens[high][0] in FUNCTION_WORDS and words[-1][0] != inside[-1]
            is_whole = 2 * size >= len(words_of(old)) and not is_cut_off
            if is_whole and resembles(MarkupKind.NAME, old, text):
                yield start, end

    def _edge(self, pair: tuple[int, int], inside: range, step: int) -> int:
        """Go outwards from a surviving word, over the tokens that replace the span's own."""
        old, new = pair
        number = bisect_left(self.pairs, pair) + step
        ends = (len(self.old_tokens), len(self.new_tokens)) if step > 0 else (-1, -1)
        while True:
            is_listed = 0 <= number < len(self.pairs)
            next_old, next_new = self.pairs[number] if is_listed else ends
            lost = range(old + step, next_old, step)
            gained = range(new + step, next_new, step)
            taken = self._replacing(lost, gained, inside)
            if taken < len(gained) or next_old not in inside:
                return new + step * taken
            old, new, number = next_old, next_new, number + step

    def _replacing(self, lost: range, gained: range, inside: range) -> int:
        """Count the gained tokens that stand in for lost ones of the span."""
        own = [self.old_tokens[n][0] for n in lost if n in inside]
        tokens = [self.new_tokens[n][0] for n in gained]
        is_own_change = len(own) == len(lost)
        if not own:
            return 0
        if is_own_change and len(tokens) <= len(own) and FUNCTION_WORDS.isdisjoint(tokens):
            return len(tokens)
        count = 0
        for number, token in enumerate(tokens, 1):
            if is_capitalised(token):
                count = number
            elif not _may_be_in_name(token) and token not in ".-'’":
                return count
        # With no plain word between, the name cannot be told from what replaced its neighbours.
        return count if is_own_change else 0

    def _tokens_of(self, span: Span) -> range:
        first = bisect_right(self.old_starts, span[0]) - 1
        return range(first, bisect_left(self.old_starts, span[1]))

    def _pairs_of(self, span: Span) -> list[tuple[int, int]]:
        tokens = self._tokens_of(span)
        low, high = (bisect_left(self.pairs, (n,)) for n in (tokens.start, tokens.stop))
        return self.pairs[low:high]


def _is_within_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and text[offset - 1 : offset + 1].isalnum()
