"""Parse the pattern syntax of docs/reference/rules.md."""

import math
import re
from collections.abc import Callable

from classifiers.engine import patterns
from classifiers.engine.patterns import InTurn, Pattern
from classifiers.engine.words import literal

_SYMBOL = re.compile(r'"[^"]*"|[\w-]+|\{[^}]*\}|\S')
_COUNT = re.compile(r"\{(\d+)(?:,(\d+))?\}")
_AFTER_A_SEQUENCE = ("", ")", "[", "]", "OR", "AND", "CONTAINING", "WITHIN")


def parse(source: str, class_named: Callable[[str], Pattern]) -> Pattern:
    parser = _Parser(source, class_named)
    pattern = parser.choices()
    parser.expect("")
    return pattern


class _Parser:
    """Recursive descent, with a method for each level of precedence from the loosest."""

    def __init__(self, source: str, class_named: Callable[[str], Pattern]) -> None:
        self.source, self.class_named = source, class_named
        self.unread = ["", *reversed(_SYMBOL.findall(source))]

    def choices(self) -> Pattern:
        choices = [self.conditions()]
        while self.accept("OR"):
            choices.append(self.conditions())
        return patterns.either(choices)

    def conditions(self) -> Pattern:
        pattern = self.in_context()
        while True:
            if self.accept("AND"):
                pattern = patterns.also(pattern, self.in_context())
            elif self.accept("CONTAINING"):
                pattern = patterns.within(pattern, 0, self.in_context())
            elif self.accept("WITHIN"):
                distance = int(self.take(r"\d+", "a number"))
                self.expect("OF")
                pattern = patterns.within(pattern, distance, self.in_context())
            else:
                return pattern

    def in_context(self) -> Pattern:
        before = [] if self.unread[-1] == "[" else [self.sequence()]
        if not self.accept("["):
            return before[0]
        parts = [*map(patterns.after, before), self.choices()]
        self.expect("]")
        if self.unread[-1] not in _AFTER_A_SEQUENCE:
            parts.append(patterns.before(self.sequence()))
        return InTurn(parts)

    def sequence(self) -> Pattern:
        parts = [self.repeated()]
        while self.unread[-1] not in _AFTER_A_SEQUENCE:
            parts.append(self.repeated())
        return InTurn(parts) if len(parts) > 1 else parts[0]

    def repeated(self) -> Pattern:
        pattern = self.item()
        if self.accept("?"):
            return patterns.Either([pattern, InTurn([])])
        if self.unread[-1] in ("*", "+"):
            return patterns.Repeat(pattern, int(self.unread.pop() == "+"), math.inf)
        if count := _COUNT.fullmatch(self.unread[-1]):
            self.unread.pop()
            return patterns.Repeat(pattern, int(count[1]), int(count[2] or count[1]))
        return pattern

    def item(self) -> Pattern:
        if self.accept("("):
            pattern = self.choices()
            self.expect(")")
            return pattern
        if self.accept("NOT"):
            return patterns.Not(self.item())
        if self.accept("ANYWHERE"):
            return patterns.within(InTurn([]), math.inf, self.item())
        if self.accept("FIELD"):
            return patterns.in_field(self.take(r'".+"', "a field's name in quotes")[1:-1])
        symbol = self.take(r'[a-z][\w-]*|".*\S.*"', "a class or words in quotes")
        if not symbol.startswith('"'):
            return self.class_named(symbol)
        words = [
            patterns.either([self.class_named(literal(choice)) for choice in word.split("|")])
            for word in symbol[1:-1].split()
        ]
        return InTurn(words) if len(words) > 1 else words[0]

    def accept(self, symbol: str) -> bool:
        if is_next := self.unread[-1] == symbol:
            self.unread.pop()
        return is_next

    def expect(self, symbol: str) -> None:
        self.take(re.escape(symbol), symbol or "the end")

    def take(self, form: str, wanted: str) -> str:
        if not re.fullmatch(form, found := self.unread[-1]):
            raise ValueError(f"expected {wanted} but found {found or 'the end'} in {self.source}")
        return self.unread.pop()
