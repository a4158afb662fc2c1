"""The shipped vocabulary, compiled by the rule engine. See docs/reference/rules.md."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from classifiers import languages
from classifiers.contract import Priority
from classifiers.engine.language import Language, blaming, examples_in
from classifiers.engine.patterns import Pattern, either
from classifiers.engine.rules import Example
from classifiers.languages import ENGLISH
from classifiers.terms.phrases import term_words
from classifiers.topics import TERM_TOPICS

_KEYS = {
    *("forms", "priority", "slur", "why", "advice", "use", "use_of_things", "except"),
    *("when", "unless", "low_when", "also_a_name", "flags", "leaves", "reads"),
}


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    topic: str
    # The first identifies the entry.
    forms: tuple[str, ...]
    priority: Priority
    # A slur keeps its priority in a name or a quotation.
    is_slur: bool
    why: str
    advice: str
    use: str
    # "Black person" gives "Black church", but "enslaved person" gives no "enslaved trade".
    use_of_things: bool
    except_phrases: tuple[str, ...]
    # Patterns from the term's first word: the harmful sense, other senses, and milder uses.
    when: Pattern | None
    unless: Pattern
    low_when: Pattern
    is_also_a_name: bool
    flags: tuple[Example, ...]
    leaves: tuple[Example, ...]
    # The first example, once the suggestion is applied.
    reads: str


class Vocabulary(Language):
    unread_folders = ()

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.entries = [
            self._entry(topic, entry)
            for slug, topic in TERM_TOPICS.items()
            for entry in self.files.get(f"terms/{slug}.toml", {}).get("term", ())
        ]
        forms = [(term_words(form), entry) for entry in self.entries for form in entry.forms]
        inflected = [
            ([*w[:-1], plural], entry) for w, entry in forms for plural in self.plurals(w[-1])
        ]
        self._by_words = {tuple(words): entry for words, entry in (*inflected, *forms)}

    @cached_property
    def tags(self) -> dict[str, str]:
        return ENGLISH.tags

    @cached_property
    def _common_words(self) -> set[str]:
        return ENGLISH._common_words

    def entry_for(self, words: str) -> Entry | None:
        """What is known of these words, whichever list they are on."""
        return self._by_words.get(tuple(term_words(words)))

    def _entry(self, topic: str, entry: Mapping[str, Any]) -> Entry:
        with blaming(f"the term {entry.get('forms')}", entry, _KEYS):
            is_slur = entry.get("slur", False)
            when, unless, low_when = (
                self._parsed(entry, key) for key in ("when", "unless", "low_when")
            )
            return Entry(
                topic,
                tuple(entry["forms"].split("|")),
                Priority(entry.get("priority", Priority.HIGH if is_slur else Priority.MEDIUM)),
                is_slur,
                entry["why"],
                self.tables["advice"].get(entry["advice"], entry["advice"]),
                entry.get("use", ""),
                entry.get("use_of_things", False),
                tuple(filter(None, entry.get("except", "").split("|"))),
                either(when) if when else None,
                either(unless),
                either(low_when),
                entry.get("also_a_name", False),
                examples_in(entry, "flags"),
                examples_in(entry, "leaves"),
                entry.get("reads", ""),
            )


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary(Path(languages.__file__).with_name(ENGLISH.code))
