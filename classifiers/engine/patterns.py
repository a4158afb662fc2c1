"""Backtracking patterns over words, tried at many positions of a batch at once.

A position lies between words, as in a slice. Matching gives, for each position tried, the position
at the far end of the match, or 0 for no match. Reading past a text's edge finds the class `edge`
and does not move.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from classifiers.engine.batch import BACKWARD, FORWARD, Batch

# Matches the rest of a pattern, from the positions that its earlier parts reached.
Rest = Callable[[np.ndarray], np.ndarray]
# Takes a batch, and the starts and stops of matches. Says which of them stand.
Check = Callable[[Batch, np.ndarray, np.ndarray], np.ndarray]
_UNTRIED = -1


class Pattern(ABC):
    # The first word of a match has one of these classes.
    openers: frozenset[str] = frozenset(["any"])
    may_be_empty = False

    @abstractmethod
    def match(self, batch: Batch, step: int, rest: Rest, at: np.ndarray) -> np.ndarray:
        """Match this pattern in the direction `step`, and then the rest."""

    def ends(self, batch: Batch, at: np.ndarray, step: int = FORWARD) -> np.ndarray:
        return self.match(batch, step, _nothing_more, at)

    def search(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        """The start and the stop of every match, including those that overlap."""

        def search() -> tuple[np.ndarray, np.ndarray]:
            firsts = batch.where(self.openers)
            stops = self.ends(batch, firsts) if len(firsts) else firsts
            return firsts[stops > 0], stops[stops > 0]

        return batch.cached(self, search)

    def find(self, batch: Batch) -> dict[int, int]:
        """The stop of every match, by its start."""
        firsts, stops = self.search(batch)
        return dict(zip(firsts.tolist(), stops.tolist(), strict=True))


class OneWord(Pattern):
    """A word of any of these classes."""

    def __init__(self, classes: frozenset[str]) -> None:
        self.openers = classes

    def match(self, batch: Batch, step: int, rest: Rest, at: np.ndarray) -> np.ndarray:
        fits = batch.has(self.openers, at if step == FORWARD else at - 1)
        return _over_a_word(batch, step, rest, at, fits)


class Not(Pattern):
    """One word, where the pattern does not match."""

    def __init__(self, pattern: Pattern) -> None:
        self.pattern = pattern

    def match(self, batch: Batch, step: int, rest: Rest, at: np.ndarray) -> np.ndarray:
        return _over_a_word(batch, step, rest, at, self.pattern.ends(batch, at, step) == 0)


class Marked(Pattern):
    """A range of words that `Batch.mark_ranges` has given this label."""

    def __init__(self, label: str) -> None:
        self.label, self.openers = label, frozenset([label])

    def match(self, batch: Batch, step: int, rest: Rest, at: np.ndarray) -> np.ndarray:
        ends = batch.ranges.get((self.label, step))
        return np.zeros(len(at), dtype=int) if ends is None else _go_on(rest, ends[at])


class Assertion(Pattern):
    """No words, at the positions that pass a test."""

    openers, may_be_empty = frozenset(), True

    def __init__(self, test: Callable[[Batch, np.ndarray], np.ndarray]) -> None:
        self.test = test

    def match(self, batch: Batch, step: int, rest: Rest, at: np.ndarray) -> np.ndarray:
        return _go_on(rest, at * self.test(batch, at))


class InTurn(Pattern):
    def __init__(self, parts: Sequence[Pattern]) -> None:
        self.parts = parts
        required = [number for number, part in enumerate(parts) if not part.may_be_empty]
        self.may_be_empty = not required
        self.openers = _openers(parts[: required[0] + 1] if required else parts)

    def match(self, batch: Batch, step: int, rest: Rest, at: np.ndarray) -> np.ndarray:
        for part in self.parts[::-step]:
            rest = partial(part.match, batch, step, rest)
        return rest(at)


class Either(Pattern):
    """The first choice that lets the rest match."""

    def __init__(self, choices: Sequence[Pattern]) -> None:
        self.choices, self.openers = choices, _openers(choices)
        self.may_be_empty = any(choice.may_be_empty for choice in choices)

    def match(self, batch: Batch, step: int, rest: Rest, at: np.ndarray) -> np.ndarray:
        ends, tries = np.zeros(len(at), dtype=int), np.arange(len(at))
        for choice in self.choices:
            if not len(at):
                break
            if np.count_nonzero(found := choice.match(batch, step, rest, at)):
                ends[tries], failed = found, found == 0
                tries, at = tries[failed], at[failed]
        return ends


class Repeat(Pattern):
    """As many times as lets the rest match. Each time takes the pattern's first match."""

    def __init__(self, pattern: Pattern, least: int, most: float) -> None:
        self.pattern, self.least, self.most = pattern, least, most
        self.openers, self.may_be_empty = pattern.openers, not least or pattern.may_be_empty

    def match(self, batch: Batch, step: int, rest: Rest, at: np.ndarray) -> np.ndarray:
        # After each number of times: which of the tries go on, and where they have reached.
        rounds = [(np.arange(len(at)), at)]
        while len(rounds) <= self.most and len(rounds[-1][0]):
            tries, reached = rounds[-1]
            further = self.pattern.ends(batch, reached, step)
            goes_on = (further > 0) & ((further != reached) | (len(rounds) <= self.least))
            rounds.append((tries[goes_on], further[goes_on]))
        ends = np.zeros(len(at), dtype=int)
        if len(rounds) > self.least:
            tries, reached = np.concatenate(rounds[self.least :], axis=1)
            found = _go_on(rest, reached)
            # Where a try is assigned to more than once the last wins, which is its longest.
            ends[tries[found > 0]] = found[found > 0]
        return ends


class Checked(Pattern):
    """The pattern's first match, if it passes the check."""

    def __init__(self, pattern: Pattern, check: Check) -> None:
        self.pattern, self.check = pattern, check
        self.openers, self.may_be_empty = pattern.openers, pattern.may_be_empty

    def match(self, batch: Batch, step: int, rest: Rest, at: np.ndarray) -> np.ndarray:
        ends = self.pattern.ends(batch, at, step)
        if not len(matched := ends.nonzero()[0]):
            return ends
        passes = np.zeros(len(at), dtype=bool)
        passes[matched] = self.check(batch, *(at[matched], ends[matched])[::step])
        return _go_on(rest, ends * passes)


class Named(Pattern):
    """A class or a rule. It takes its first match, worked out once for each position."""

    def __init__(self, pattern: Pattern) -> None:
        self.pattern = pattern
        self.openers, self.may_be_empty = pattern.openers, pattern.may_be_empty

    def match(self, batch: Batch, step: int, rest: Rest, at: np.ndarray) -> np.ndarray:
        known = batch.cached((self, step), lambda: np.full(len(batch.words), _UNTRIED, np.int32))
        if len(untried := at[known.take(at) == _UNTRIED]):
            if step == FORWARD and not self.may_be_empty and "any" not in self.openers:
                known[untried] = 0
                untried = untried.compress(batch.has(self.openers, untried))
            known[untried] = self.pattern.ends(batch, untried, step) if len(untried) else 0
        return _go_on(rest, known.take(at))


def either(choices: Sequence[Pattern]) -> Pattern:
    if all(isinstance(choice, OneWord) for choice in choices):
        return OneWord(_openers(choices))
    return choices[0] if len(choices) == 1 else Either(choices)


def after(pattern: Pattern) -> Pattern:
    return Assertion(lambda batch, at: pattern.ends(batch, at, BACKWARD) > 0)


def before(pattern: Pattern) -> Pattern:
    return Assertion(lambda batch, at: pattern.ends(batch, at) > 0)


def also(pattern: Pattern, condition: Pattern) -> Pattern:
    """The pattern, where the condition matches from the same first word."""
    return Checked(pattern, lambda batch, firsts, stops: condition.ends(batch, firsts) > 0)


def within(pattern: Pattern, distance: float, other: Pattern) -> Pattern:
    """The pattern, where the other lies among its words and this many on each side."""

    def check(batch: Batch, firsts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        owners = batch.owners[firsts]
        lowest = np.maximum(firsts - distance, batch.firsts[owners])
        highest = np.minimum(stops + distance, batch.stops[owners])
        other_firsts, other_stops = other.search(batch)
        soonest_stops = np.minimum.accumulate(np.append(other_stops, np.inf)[::-1])[::-1]
        return soonest_stops[np.searchsorted(other_firsts, lowest)] <= highest

    return Checked(pattern, check)


def in_field(field: str) -> Pattern:
    def test(batch: Batch, at: np.ndarray) -> np.ndarray:
        return np.array([batch.texts[owner].field == field for owner in batch.owners[at]], bool)

    return Assertion(test)


def _go_on(rest: Rest, reached: np.ndarray) -> np.ndarray:
    """Match the rest from each position that is not 0."""
    if rest is _nothing_more or not len(alive := reached.nonzero()[0]):
        return reached
    ends = np.zeros(len(reached), dtype=int)
    ends[alive] = rest(reached.take(alive))
    return ends


def _nothing_more(at: np.ndarray) -> np.ndarray:
    return at


def _over_a_word(
    batch: Batch, step: int, rest: Rest, at: np.ndarray, fits: np.ndarray
) -> np.ndarray:
    if rest is _nothing_more:
        return batch.beyond[step].take(at) * fits
    ends = np.zeros(len(at), dtype=int)
    if len(alive := fits.nonzero()[0]):
        ends[alive] = rest(batch.beyond[step].take(at.take(alive)))
    return ends


def _openers(patterns: Sequence[Pattern]) -> frozenset[str]:
    return frozenset().union(*(pattern.openers for pattern in patterns))
