"""Map gendered words to neutral forms."""

import re

from classifiers.languages import ENGLISH

_LEFT_OUT = ENGLISH.words("states_a_gender")
# The words that flags suggest.
_SUGGESTED = {
    word: neutral.lower()
    for table in ENGLISH.neutral.values()
    for word, neutral in table.items()
    if neutral
}
_COUNTED_AS = {
    word: form for form, words in ENGLISH.tables["counted_as"].items() for word in words.split()
}
ROLES = frozenset({*_COUNTED_AS.values(), *_SUGGESTED.values()})

_KIN = re.compile(f"({ENGLISH.any_of('kin_prefix')})({ENGLISH.any_of('kin')})")
_ENDINGS = ENGLISH.tables["compound_endings"]["gendered"].split()
_COMPOUND = re.compile(f"(.{{3,}}?)(?:{'|'.join(_ENDINGS)})")
_NOT_COMPOUNDS = ENGLISH.words("not_a_compound")


def neutral_form(word: str) -> str:
    """A lower-case, unaccented word's neutral form, or "" if it must be left out."""
    if "-" in word:
        parts = [neutral_form(part) for part in word.split("-")]
        return "-".join(parts) if all(parts) else ""
    forms = [*ENGLISH.singulars(word), word]
    compound = word not in _NOT_COMPOUNDS and _COMPOUND.fullmatch(word)
    if compound:
        # A "stateswoman" is counted with a "statesman", though only he is listed.
        forms += [compound[1] + ending for ending in _ENDINGS]
    for form in forms:
        if form in _LEFT_OUT:
            return ""
        if neutral := _SUGGESTED.get(form) or _COUNTED_AS.get(form):
            return _COUNTED_AS.get(neutral, neutral)
        if (kin := _KIN.fullmatch(form)) and kin[2] in _COUNTED_AS:
            return kin[1] + _COUNTED_AS[kin[2]]
    return compound[1] + ENGLISH.tables["compound_endings"]["neutral"] if compound else word
