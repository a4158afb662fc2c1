"""Which listed words a word in a text is an inflection or a compound of."""

import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol

from classifiers import languages
from classifiers.languages import ENGLISH

# Shorter words have too many look-alikes: Dutch "ras" is in "terras".
_SHORTEST_INFLECTED = 3
_SHORTEST_IN_A_COMPOUND = 5
_SHORTEST_MODIFIER, _SHORTEST_HEAD, _LONGEST_COMPOUND = 4, 3, 50
_MOST_WORDS_CACHED = 100_000


class Inflector(Protocol):
    @property
    def listed_as(self) -> Callable[[str], Sequence[str]]:
        """Gives the word itself, and then each listed word that it is a form of."""

    def all_listed_as(self, words: Sequence[str]) -> set[str]: ...


def inflector(language: str, forms: Sequence[Sequence[str]]) -> Inflector:
    """A list of no one language takes English endings."""
    if _tables(language):
        return _Analysing(language, forms)
    return _English(forms if language in ("", ENGLISH.code) else ())


def is_ordinary_word(word: str, language: str) -> bool:
    if _tables(language):
        return _dictionaries().is_known(word, language)
    return ENGLISH.is_common_word(word)


class _English:
    """English has few endings, so every form is made beforehand."""

    def __init__(self, forms: Iterable[Sequence[str]]) -> None:
        bases = defaultdict(set)
        for words in filter(None, forms):
            # A prisoner of war
            head = words[words.index("of", 1) - 1] if "of" in words[1:] else words[-1]
            if len(head) >= _SHORTEST_INFLECTED:
                for inflected in (*ENGLISH.plurals(head), *_verb_forms(head)):
                    bases[inflected].add(head)
        self._listed_as = {word: (word, *sorted(own - {word})) for word, own in bases.items()}

    def listed_as(self, word: str) -> Sequence[str]:
        return self._listed_as.get(word) or (word,)

    def all_listed_as(self, words: Sequence[str]) -> set[str]:
        found = set(words)
        return found.union(*map(self._listed_as.__getitem__, self._listed_as.keys() & found))


def _verb_forms(word: str) -> Iterator[str]:
    """Only of a word that is usually a verb, since "racing" is no form of the noun "race"."""
    if ENGLISH.tags.get(word) in ("VB", "VBP"):
        for stem in (word, word.removesuffix("e"), word + word[-1], word[:-1] + "i"):
            yield from (form for form in (f"{stem}ed", f"{stem}ing") if form in ENGLISH.tags)


class _Analysing:
    """Takes each word of a text apart, by a dictionary and by the regular endings."""

    def __init__(self, language: str, forms: Sequence[Sequence[str]]) -> None:
        self._language, tables = language, _tables(language)
        self._links = tables.get("compound_links")
        self._bases = defaultdict(set)
        for word in {word for words in forms for word in words}:
            self._bases[word].add(word)
            if len(word) >= _SHORTEST_INFLECTED:
                for ending, others in tables["endings"].items():
                    for other in others.split() if word.endswith(ending) else ():
                        self._bases[word.removesuffix(ending) + other.strip("-")].add(word)
        self._whole_terms = {words[0] for words in forms if len(words) == 1}
        self.listed_as = lru_cache(_MOST_WORDS_CACHED)(self._analysed)

    def all_listed_as(self, words: Sequence[str]) -> set[str]:
        return {base for word in words for base in self.listed_as(word)}

    def _analysed(self, word: str) -> Sequence[str]:
        bases = self._inflecting(word) or set(self._in_compound(word))
        return (word, *sorted(bases - {word}))

    def _inflecting(self, word: str) -> set[str]:
        bases = set(self._bases.get(word, ()))
        if len(word) > _SHORTEST_INFLECTED and word.isalpha():
            # German nouns are in the dictionary with a capital.
            for spelling in (word, word.capitalize()):
                lemma = _dictionaries().lemmatize(spelling, self._language).casefold()
                bases.update(self._bases.get(lemma, set()) & {lemma})
        return bases

    def _in_compound(self, word: str) -> Iterator[str]:
        if self._links is None or len(word) > _LONGEST_COMPOUND:
            return
        for cut in range(_SHORTEST_MODIFIER, len(word) - _SHORTEST_HEAD + 1):
            head = word[cut:]
            modifiers = {word[:cut].removesuffix(link) for link in ("", *self._links)}
            for part in (head, *modifiers):
                terms = self._whole_terms.intersection(self._bases.get(part, ()))
                if terms and len(word[:cut] if part != head else head) >= _SHORTEST_IN_A_COMPOUND:
                    others = modifiers if part == head else {head}
                    if any(
                        self._is_known(other, _SHORTEST_HEAD + (part == head)) for other in others
                    ):
                        yield from terms

    def _is_known(self, word: str, shortest: int) -> bool:
        return len(word) >= shortest and _dictionaries().is_known(word, self._language)


@cache
def _tables(language: str) -> dict[str, Any]:
    """Empty for a language that has none."""
    path = Path(languages.__file__).parent / language / "inflection.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}


@cache
def _dictionaries() -> ModuleType:
    """An archive with only English lists need not wait for it at every start."""
    return import_module("simplemma")
