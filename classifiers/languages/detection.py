"""Which language a description is in, as a two-letter code where there is one."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from classifiers.contract import Description
from classifiers.engine.language import Language
from classifiers.engine.tokens import UPPER

# A text overrules its fonds when its own language is this many times as likely.
_DECISIVE_ODDS = 50
# How much of a text is looked at.
_MOST_CHARACTERS = 1000
# How many of a fonds's first descriptions show its language.
FONDS_SAMPLE = 200
_NO_LANGUAGE = frozenset("und mul zxx mis undetermined unknown multiple none".split())
_WORD = re.compile(r"[^\W\d_]+")
# An unknown word with a capital may be a name, and names are in any language.
_LATIN_CAPITAL = re.compile(rf"{UPPER}(?<=[\0-\u024f\u1e00-\u1eff])")
# What counts for the language: a word such as "the", and any other in the dictionary. The latter
# says little, since "plan" and "type" are French too. A word that the dictionary lacks is against.
_SURE_WORD, _COMMON_WORD, _UNKNOWN_WORD = 8, 1, -2


def is_in_language(language: Language, description: Description) -> bool:
    """Another declared language settles it. Otherwise the words do, and failing that the fonds."""
    if _declares_another(language, description.language):
        return False
    expected = description.fonds_language or language.code
    return _language_of(language, description.text[:_MOST_CHARACTERS], expected) == language.code


def is_surely_in(language: Language, text: str, expected: str) -> bool:
    """Whether the words show this language, where another was expected."""
    return _language_of(language, text[:_MOST_CHARACTERS], expected) == language.code


def language_of_fonds(language: Language, texts: Sequence[str]) -> str:
    """The language of the first texts taken together, or "" if it is `language` or unclear."""
    sample = "\n".join(text[:_MOST_CHARACTERS] for text in dict.fromkeys(texts[:FONDS_SAMPLE]))
    found = _language_of(language, sample, language.code)
    return "" if found == language.code else found


def _language_of(language: Language, text: str, expected: str) -> str:
    # Asked about every text, the detector would judge titles by the names in them.
    if expected == language.code and sum(map(_word_weights(language), text.split())) >= 0:
        return expected
    # Numbers and repeats would only make it less sure.
    words = dict.fromkeys(chunk for chunk in text.split() if _WORD.search(chunk))
    likelihoods = dict(_detector().rank(" ".join(words)))
    best = max(likelihoods, key=likelihoods.__getitem__)
    is_decisive = likelihoods[best] > _DECISIVE_ODDS * likelihoods[expected]
    return best if is_decisive and best not in _NO_LANGUAGE else expected


@cache
def _word_weights(language: Language) -> Callable[[str], int]:
    """How much a word speaks for the language, or against it."""
    sure = language.words("sure_sign_of_language")
    silent = language.words("no_sign_of_language", "listed_particle")

    @lru_cache(maxsize=50_000)
    def weight(chunk: str) -> int:
        word = (
            chunk if chunk.isalpha() else max(_WORD.findall(chunk), key=len, default="")
        ).lower()
        if len(word) < 2 or word in silent:
            return 0
        if word in sure:
            return _SURE_WORD
        if language.is_common_word(word):
            return _COMMON_WORD
        return 0 if _LATIN_CAPITAL.search(chunk) else _UNKNOWN_WORD

    return weight


@lru_cache(maxsize=256)
def _declares_another(language: Language, declared: str) -> bool:
    names = set(_WORD.findall(declared.lower()))
    return bool(names) and names.isdisjoint(language.words("name_of_language") | _NO_LANGUAGE)


@cache
def _detector() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
