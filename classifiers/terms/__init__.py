"""Find listed terms, judge each in its context, and fit a suggestion to its sentence."""

from classifiers.terms.listed import NEARBY_WORDS, ListedTerm, code_for
from classifiers.terms.matcher import TermMatcher
from classifiers.terms.phrases import term_words
from classifiers.terms.senses import settings_of

__all__ = ["NEARBY_WORDS", "ListedTerm", "TermMatcher", "code_for", "settings_of", "term_words"]
