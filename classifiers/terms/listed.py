"""Listed terms, and the places where their words stand, before any judgement of sense."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from classifiers.contract import Description, Priority
from classifiers.terms.inflection import inflector
from classifiers.terms.phrases import Trie, Words, is_in_an_address, term_words
from classifiers.topics import TERM_PREFIX

# An exception that does not contain its term applies within this many words of it.
NEARBY_WORDS = 12
HEADING_FIELDS = ("Access Point", "Creator")
_SUBDIVISION = r"--|[—–]|\s-\s"
_STARTS_A_PART = re.compile(rf"(?:^|{_SUBDIVISION}|[\n;|])\s*\Z")
_ENDS_A_PART = re.compile(rf"[\s.)-]*?(?:$|{_SUBDIVISION}|[\n;|])")


@dataclass(frozen=True, slots=True, eq=False)
class ListedTerm:
    # The term and its other spellings.
    forms: tuple[str, ...]
    category: str
    reason: str
    suggestion: str = ""
    priority: Priority = Priority.MEDIUM
    except_phrases: tuple[str, ...] = ()
    except_fonds: frozenset[Hashable] = frozenset()
    # A two-letter code, or "" for every language.
    language: str = ""
    # It matches only a whole heading, or whole subdivisions of one.
    headings_only: bool = False
    # The shipped list flags only the senses that it knows to be harmful. Others flag any in doubt.
    is_shipped: bool = False
    advice: str = ""


class Occurrence(NamedTuple):
    start: int
    end: int
    term: ListedTerm
    # The listed form, which the words may inflect or be a compound of.
    form: str
    is_as_listed: bool


class _Exceptions(NamedTuple):
    # Each phrase, and whether it contains the term.
    phrases: Trie[bool]
    reach: int


def code_for(category: str) -> str:
    return TERM_PREFIX + category


class TermIndex:
    """The terms of one language."""

    def __init__(self, language: str, terms: Sequence[ListedTerm]) -> None:
        self._terms: Trie[tuple[ListedTerm, str]] = Trie()
        self._exceptions = {term: _exceptions_of(term) for term in terms if term.except_phrases}
        for term in terms:
            for form in term.forms:
                self._terms.add(form, (term, form))
        forms = [(term_words(form), term.headings_only) for term in terms for form in term.forms]
        self._inflector = inflector(
            language, [words for words, is_heading in forms if not is_heading]
        )
        # Each form's words, by the longest of them. Most texts lack some word of every form.
        self._words_by_clue: dict[str, list[list[str]]] = defaultdict(list)
        for words, _ in forms:
            self._words_by_clue[max(words, key=len, default="")].append(words)

    def may_be_among(self, plain: Sequence[str]) -> bool:
        """Whether all the words of some form are there. `plain` is what `term_words` gives."""
        present, by_clue = self._inflector.all_listed_as(plain), self._words_by_clue
        clues = by_clue.keys() & present
        return bool(clues) and any(present.issuperset(w) for clue in clues for w in by_clue[clue])

    def occurrences(self, description: Description, plain: Sequence[str]) -> Iterator[Occurrence]:
        if not self.may_be_among(plain):
            return
        words = Words(description.text, plain)
        listed_as, openers = self._inflector.listed_as, self._terms.branches.keys()
        opening = {word for word in set(plain) if not openers.isdisjoint(listed_as(word))}
        starts = [at for at, word in enumerate(plain) if word in opening]
        for first, stop, (term, form) in self._terms.find(words, starts, listed_as):
            start, end = words.places[first][0], words.places[stop - 1][1]
            if any(is_in_an_address(words.text, at) for at, _ in words.places[first:stop]):
                continue
            is_as_listed = words.folded[first:stop] == term_words(form)
            if term.headings_only and not (is_as_listed and _is_heading(description, start, end)):
                continue
            if term.headings_only and form.endswith((")", "-")):
                end += description.text.startswith(form[-1], end)
            if not self._is_excepted(words, first, stop, term):
                yield Occurrence(start, end, term, form, is_as_listed)

    def _is_excepted(self, words: Words, first: int, stop: int, term: ListedTerm) -> bool:
        if term not in self._exceptions:
            return False
        phrases, reach = self._exceptions[term]
        starts = range(max(0, first - reach), min(len(words.folded), stop + NEARBY_WORDS))
        return any(
            start <= first and stop <= end if contains_term else end > first - NEARBY_WORDS
            for start, end, contains_term in phrases.find(words, starts, self._inflector.listed_as)
            if not is_in_an_address(words.text, words.places[start][0])
        )


def _is_heading(description: Description, start: int, end: int) -> bool:
    text = description.text
    is_all_it_says = (
        end - start + 2 > len(text) and text[start].isupper() and description.field != "Title"
    )
    is_subdivided = "--" in text[max(start - 4, 0) : end + 4]
    return bool(
        (description.field in HEADING_FIELDS or is_all_it_says or is_subdivided)
        and _STARTS_A_PART.search(text, max(start - 10, 0), start)
        and _ENDS_A_PART.match(text, end)
    )


def _exceptions_of(term: ListedTerm) -> _Exceptions:
    phrases: Trie[bool] = Trie()
    forms = [f" {' '.join(term_words(form))}" for form in term.forms]
    longest = 0
    for phrase in term.except_phrases:
        words = term_words(phrase)
        # The phrase may have the term in the plural.
        spelt = f" {' '.join(words)} "
        phrases.add(phrase, any(f"{form}{s} " in spelt for form in forms for s in ("", "s", "es")))
        longest = max(longest, len(words))
    return _Exceptions(phrases, NEARBY_WORDS + longest)
