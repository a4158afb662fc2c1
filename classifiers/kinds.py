"""The kinds of flag by slug, one for each file in languages/en/rules."""

from classifiers.languages import ENGLISH

KINDS = ENGLISH.kinds
