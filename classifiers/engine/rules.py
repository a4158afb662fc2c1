"""Kinds of flag, their rules, and the words that rules match. See docs/reference/rules.md."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from classifiers.contract import Priority
from classifiers.engine.batch import BACKWARD, Batch, Text
from classifiers.engine.patterns import Pattern

# What a rule may ask the SVMs to weigh about its matches.
TRAITS = ("word", "group", "gender", "capital", "title", "number", "spelling", "neighbours")


class Example(NamedTuple):
    """Invented wording. `words` are those to match, or empty where nothing must."""

    field: str
    before: str
    words: str
    after: str

    @property
    def text(self) -> str:
        return self.before + self.words + self.after


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    name: str
    kind: str
    # It matches the head, and the words to flag reach out from that.
    pattern: Pattern
    include_before: Pattern
    include_after: Pattern
    # By the codes that it can explain. {words} stands for the words.
    reasons: Mapping[str, str]
    # The codes that a match has by definition, whatever the trained stages say.
    always: tuple[str, ...]
    priority: Priority
    # A match has low priority where this matches from the same first word.
    low_when: Pattern
    # Neutral wording, by word or by group of words.
    suggest: Mapping[str, str]
    flags: tuple[Example, ...]
    # What the SVMs may weigh about a match: named traits, and whether its head is of some classes.
    traits: tuple[str, ...]
    weigh_whether: Mapping[str, Pattern]
    # Whether the SVMs see its matches at all.
    weighed: bool = True
    # Whether all its matches are flagged when one of them weighs most.
    flag_together: bool = False


@dataclass(frozen=True, slots=True)
class Kind:
    """Its slug is the name of its rule file and the address of its guideline page."""

    slug: str
    label: str
    codes: tuple[str, ...]
    rules: tuple[Rule, ...]
    # Exceptions to all its rules, matched from the first word to flag.
    unless: Pattern
    leaves: tuple[Example, ...]
    # Whether one of its matches may start inside another.
    overlaps: bool


@dataclass(slots=True, eq=False)
class Match:
    rule: Rule
    # The words to flag, and those among them that the rule's pattern matched.
    first: int
    stop: int
    head: range
    priority: Priority = Priority.LOW
    # For each class in the rule's `weigh_whether`, whether the head is of it.
    answers: tuple[bool, ...] = ()

    def suggestion(self, batch: Batch, text: Text) -> str:
        """The words with a neutral one for the head, in the same capitals, or "" for none."""
        word, suggest = batch.words[self.head.start], self.rule.suggest
        # In "vice-chairman", only the last part is replaced.
        spelling = word.lower if word.lower in suggest else word.lower.rpartition("-")[2]
        if not (neutral := suggest.get(spelling) or suggest.get(word.group)):
            return ""
        kept = len(word.lower) - len(spelling) if spelling in suggest else 0
        start, head_start = batch.tokens.starts[[self.first, self.head.start]]
        written = text.source[head_start + kept : head_start + len(word.text)]
        if written.isupper():
            neutral = neutral.upper()
        elif written[0].isupper():
            neutral = neutral[0].upper() + neutral[1:]
        return text.source[start : head_start + kept] + neutral


def find_matches(batch: Batch, kinds: Iterable[Kind]) -> list[Match]:
    """In the order of their heads."""
    matches = []
    for kind in kinds:
        reached = 0
        of_kind = (match for rule in kind.rules for match in _matches(batch, kind, rule))
        for match in sorted(of_kind, key=lambda match: match.head.start):
            if match.head.start >= reached:
                match.first = max(match.first, reached)
                matches.append(match)
                reached = 0 if kind.overlaps else match.stop
    return sorted(matches, key=lambda match: match.head.start)


def _matches(batch: Batch, kind: Kind, rule: Rule) -> Iterator[Match]:
    starts, ends = rule.pattern.search(batch)
    if not len(starts):
        return
    firsts = rule.include_before.ends(batch, starts, BACKWARD)
    stops = rule.include_after.ends(batch, ends)
    stands = (firsts < stops) & (kind.unless.ends(batch, firsts) == 0)
    tests = (rule.low_when, *rule.weigh_whether.values())
    rows = np.c_[firsts, stops, starts, ends, *(test.ends(batch, starts) > 0 for test in tests)]
    for first, stop, start, end, is_low, *answers in rows[stands].tolist():
        priority = Priority.LOW if is_low else rule.priority
        yield Match(rule, first, stop, range(start, end), priority, tuple(map(bool, answers)))
