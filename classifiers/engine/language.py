"""A language's folder, compiled: its classes, its kinds of flag and its tokenizer."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from classifiers.codes import BIAS_CODES
from classifiers.contract import Description, ModelError, Priority
from classifiers.engine import syntax
from classifiers.engine.batch import Batch
from classifiers.engine.lexicon import Lexicon
from classifiers.engine.patterns import InTurn, Marked, Named, Not, OneWord, Pattern, also, either
from classifiers.engine.respelling import Respeller
from classifiers.engine.rules import TRAITS, Example, Kind, Rule
from classifiers.engine.tokens import Tokenizer
from classifiers.engine.words import WordClassifier

# Classes that the engine marks in a text: on single words, and on ranges of them.
MARKS = """
    possible_name name_word name_title last_title given_name first_given_name main_name
    marked_as_person marked_as_other after_square_bracket
""".split()
RANGES = """
    candidate name partial_name titled_name inverted_name peer_name feminine_name masculine_name
    name_given_in_full term
""".split()
_CLASS_KEYS = {"patterns", "when", "unless"}
_KIND_KEYS = {
    "label",
    "codes",
    "priority",
    "order",
    "overlaps",
    "unless",
    "leaves",
    "words",
    "classes",
    "rules",
}
_EXAMPLE = re.compile(r"(?:(Title): )?(.*?)(?:\[(?!\?)(.+)\](.*))?", re.DOTALL)

Entry = Mapping[str, Any]


class Language(Lexicon):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.code = folder.name
        self.word_classifier = WordClassifier(self)
        self._tokenizer = Tokenizer(self, self.word_classifier)
        self._respeller = Respeller(self)
        # Every class and rule by name, and the definitions that are not compiled yet.
        self.patterns: dict[str, Pattern] = {label: Marked(label) for label in RANGES}
        for name in (*self.word_classifier.classes, *MARKS):
            self.patterns[name] = OneWord(frozenset([name]))
        classes, rules = self.section("classes"), self.section("rules")
        if taken := self.patterns.keys() & (classes | rules) or classes.keys() & rules:
            raise ModelError(f"The name {min(taken)} is given to more than one class or rule.")
        self._definitions = classes | {
            name: {key: entry[key] for key in entry.keys() & _CLASS_KEYS}
            for name, entry in rules.items()
        }
        for name in list(self._definitions):
            self._class(name)
        files = [file for file in self.files if file.startswith("rules/")]
        files.sort(key=lambda file: self.files[file].get("order", math.inf))
        self.kinds = {kind.slug: kind for kind in map(self._kind, files)}
        self.rules = {rule.name: rule for kind in self.kinds.values() for rule in kind.rules}

    def tokenize(self, descriptions: Sequence[Description]) -> Batch:
        texts = [self._respeller.respelt(one.text) for one in descriptions]
        batch = Batch(descriptions, self._tokenizer.tokenize(texts))
        forenames = self.find("month_as_forename", batch)
        for at in batch.where(["month_or_forename"]).tolist():
            shape = "forename" if at in forenames else "not_a_name"
            batch.replace(at, self.word_classifier.describe(batch.words[at].text, shape))
        for mark, is_person in (("marked_as_person", True), ("marked_as_other", False)):
            batch.mark(batch.marked_up(descriptions, is_person), mark)
        batch.mark(batch.after_square_brackets(), "after_square_bracket")
        return batch

    def find(self, name: str, batch: Batch) -> dict[int, int]:
        """The stop of every match of a class, by its start."""
        return self.patterns[name].find(batch)

    def _class(self, name: str) -> Pattern:
        if name.startswith('"'):
            self.word_classifier.literals.add(name)
            return OneWord(frozenset([name]))
        if name not in self.patterns:
            if name not in self._definitions:
                raise ValueError(f"{name} is not a class, or its definition leads back to it")
            definition = self._definitions.pop(name)
            entry = definition if isinstance(definition, dict) else {"patterns": definition}
            with blaming(name, entry, _CLASS_KEYS):
                pattern = either(self._parsed(entry, "patterns"))
                for condition in self._parsed(entry, "when"):
                    pattern = also(pattern, condition)
                if exceptions := self._parsed(entry, "unless"):
                    pattern = also(pattern, Not(either(exceptions)))
            self.patterns[name] = pattern if isinstance(pattern, OneWord) else Named(pattern)
        return self.patterns[name]

    def _parsed(self, entry: Entry, key: str) -> list[Pattern]:
        return [syntax.parse(source, self._class) for source in _listed(entry, key)]

    def _kind(self, file: str) -> Kind:
        content, slug = self.files[file], Path(file).stem
        with blaming(file, content, _KIND_KEYS):
            inherited = {"priority": content.get("priority", Priority.MEDIUM)}
            rules = tuple(
                self._rule(slug, name, inherited | entry)
                for name, entry in content["rules"].items()
            )
            codes = _listed(content, "codes")
            for rule in rules:
                if unknown := set(rule.traits) - set(TRAITS):
                    raise ValueError(f"there is no trait named {min(unknown)}")
                if not set(rule.always) <= set(rule.reasons) <= set(codes) <= set(BIAS_CODES):
                    raise ValueError(
                        f"{rule.name} needs a reason for each code in always, and reasons only "
                        f"for the kind's codes, which are among {', '.join(BIAS_CODES)}"
                    )
            unless, leaves = either(self._parsed(content, "unless")), examples_in(content, "leaves")
            overlaps = content.get("overlaps", True)
            return Kind(slug, content["label"], codes, rules, unless, leaves, overlaps)

    def _rule(self, kind: str, name: str, entry: Entry) -> Rule:
        suggest = entry.get("suggest", {})
        settings: dict[str, Any] = {key: entry[key] for key in entry.keys() - _CLASS_KEYS} | {
            "reasons": entry.get("reasons", {}),
            "always": _listed(entry, "always"),
            "suggest": self.neutral[suggest] if isinstance(suggest, str) else suggest,
            "priority": Priority(entry["priority"]),
            "low_when": either(self._parsed(entry, "low_when")),
            "flags": examples_in(entry, "flags"),
            "traits": _listed(entry, "traits"),
            "weigh_whether": {one: self._class(one) for one in _listed(entry, "weigh_whether")},
        }
        for key in ("include_before", "include_after"):
            settings[key] = either([*self._parsed(entry, key), InTurn([])])
        return Rule(name, kind, self.patterns[name], **settings)


def _listed(entry: Entry, key: str) -> tuple[str, ...]:
    """A list of one may be written without its brackets."""
    value = entry.get(key, ())
    return (value,) if isinstance(value, str) else tuple(value)


def examples_in(entry: Entry, key: str) -> tuple[Example, ...]:
    parsed = (found.groups("") for found in map(_EXAMPLE.fullmatch, _listed(entry, key)) if found)
    return tuple(Example(field or Description("").field, *parts) for field, *parts in parsed)


@contextmanager
def blaming(place: str, entry: Entry, keys: set[str]) -> Iterator[None]:
    """Report a mistake in a data file with its place."""
    try:
        if unknown := entry.keys() - keys:
            raise KeyError(min(unknown))
        yield
    except KeyError as error:
        raise ModelError(f"In {place}: the key {error} is missing or unknown.") from error
    except (TypeError, ValueError) as error:
        raise ModelError(f"In {place}: {error}.") from error
