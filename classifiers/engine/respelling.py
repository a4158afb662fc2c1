"""Undo what typing does to a name: capitals and wrapped lines. Every offset stays as it was."""

import re

from classifiers.engine.lexicon import Lexicon
from classifiers.engine.tokens import LOWER, UPPER

_WORD = re.compile(r"(?<![\w'’])[^\W\d_]{2,}|(?<=\w['’])S\b|(?<=\b[OD]['’])\w+|\bA(?= )")
_TWO_CAPITALS = re.compile(UPPER * 2)
_IN_PROSE = re.compile(rf"\n(?= ?{LOWER})(?:(?<={LOWER}{{2}}.)|(?<={LOWER}{{2}} .))", re.DOTALL)
_BEFORE_A_CAPITAL = re.compile(rf"\n(?<!\n\n)(?= ?{UPPER})")
# Enough for a title and three forenames.
_REACH = 50


class Respeller:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._titles = lexicon.words("address", "listed_sure_title")
        self._sure_titles = self._titles - lexicon.words("abbreviation_in_capitals")
        self._small = lexicon.words("small_word", "kin", "kin_plural", "pronoun")
        # A pattern that opens with a character, and only then looks behind, is far quicker.
        self._capitals = re.compile(rf"{UPPER}(?<!\w.){UPPER}+(?:[-.,'’()&\s]+{UPPER}+\b)+")
        self._titles_in_capitals = re.compile(r"[A-Z](?<!\w.)[A-Z]{2,}(?=\.? [A-Z])")
        title = f"(?i:{lexicon.any_of('address', 'listed_sure_title')})"
        given = rf"(?:(?i:{lexicon.any_of('man_forename')})|{UPPER}\.)"
        self._name_so_far = re.compile(rf"\b{title}\.?(?:[ \n]{given}){{0,3}} ?\Z")

    def respelt(self, text: str) -> str:
        spelt = text
        if _TWO_CAPITALS.search(text):
            spelt = self._capitals.sub(self._in_ordinary_case, spelt)
            spelt = self._titles_in_capitals.sub(self._title_in_ordinary_case, spelt)
        if "\n" in spelt:
            spelt = _BEFORE_A_CAPITAL.sub(self._unwrapped_in_a_name, _IN_PROSE.sub(" ", spelt))
        # A few letters change their length with their case.
        return spelt if len(spelt) == len(text) else text

    def _unwrapped_in_a_name(self, line_break: re.Match[str]) -> str:
        at = line_break.start()
        return " " if self._name_so_far.search(line_break.string, at - _REACH, at) else "\n"

    def _in_ordinary_case(self, run: re.Match[str]) -> str:
        """Only where it is about people, since "OBE FRS" is right as it is."""
        words = _WORD.findall(run[0].lower())
        if not any(
            len(w) > 2 and w in self._lexicon.groups or w in self._sure_titles for w in words
        ):
            return run[0]
        return _WORD.sub(self._word_in_ordinary_case, run[0])

    def _word_in_ordinary_case(self, found: re.Match[str]) -> str:
        word = found[0].lower()
        return word if word in self._small else word.capitalize()

    def _title_in_ordinary_case(self, found: re.Match[str]) -> str:
        return found[0].capitalize() if found[0].lower() in self._titles else found[0]
