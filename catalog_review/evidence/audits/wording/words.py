"""Extract a text's adjectives and common nouns, in neutral forms."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from textblob.en import parser
from textblob.en.inflect import singularize

from catalog_review.core.text.excerpts import excerpt

from .neutral import ROLES, neutral_form
from .occupations import FIELD_OF

_TOKEN = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*|[.!?]")
CONTEXT = 70


class CountedWord(NamedTuple):
    """A word as it is counted, and where it stands in the text."""

    form: str
    adjective: bool
    start: int
    end: int


def fold(text: str) -> str:
    """Lower case without accents, so that "Née" and "nee" are one word."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter))


@lru_cache(maxsize=200_000)
def _read(token: str, opens_sentence: bool) -> tuple[str, bool] | None:
    # The tagger looks each word up alone, and tries lower case only for a sentence's first.
    tag = parser.find_tags([token] if opens_sentence else [".", token])[-1][1]
    adjective = tag.startswith("JJ")
    form = fold(token)
    neutral = neutral_form(form)
    # A capital within a sentence marks a name, unless the word is a post or a rank.
    common = token.islower() or opens_sentence and token.istitle()
    noun = tag in ("NN", "NNS") and common or neutral in ROLES or neutral in FIELD_OF
    if not (adjective or noun) or len(form) < 3 or form in ENGLISH_STOP_WORDS:
        return None
    if neutral != form:
        return (neutral, adjective) if neutral else None
    return singularize(form) if tag == "NNS" else form, adjective


def counted_words(text: str, name: str = "") -> Iterator[CountedWord]:
    """Each adjective and common noun, except the words of the subject's own name."""
    own_name = set(_TOKEN.findall(name))
    opens_sentence = True
    for match in _TOKEN.finditer(text):
        token = match[0]
        named = token in own_name and not token.islower()
        if not named and (word := _read(token, opens_sentence)):
            yield CountedWord(*word, *match.span())
        opens_sentence = token in ".!?"


def in_context(text: str, form: str, name: str = "") -> str:
    """The first use of a word, with the words around it."""
    word = next(word for word in counted_words(text, name) if word.form == form)
    return str(excerpt(text, (word.start, word.end), CONTEXT)).strip()
