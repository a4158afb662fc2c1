"""Whether a description is in English, the only language that the models know."""

import re
from functools import lru_cache

from classifiers.contract import Description
from classifiers.dictionary import is_common_word, word_set

_ENGLISH_NAMES = word_set("en eng english anglais engels englisch inglés ingles inglese")
_NO_LANGUAGE = word_set("und mul zxx mis undetermined unknown multiple none")

_ENGLISH = word_set("""
    the of and to from by with for at his her their she he they were are this that which who
    whom including includes about regarding relating concerning between has have been it its
""")
_FOREIGN = word_set("""
    le la les un une des du de et en au aux pour par sur dans avec sans sous entre est sont été
    ou qui que ses sa ce cette ces leur leurs à chez contre ne pas il elle d l qu
    der die das den dem ein eine einer eines einem einen und oder von vom zu zum zur mit für im
    auf aus bei nach über unter ist sind wurde wurden nicht als auch durch sich
    het een van voor met op aan bij uit naar te ten ter zijn werd werden niet ook dat deze
    betreffende inzake tot om
    el los las del y con por para una su sus di della delle dei degli nel nella che e da do dos
    em não och av för på og af til med ja ze za na iz od je
""")
# These say nothing before a capital, where they are usually part of a name.
_PARTICLES = word_set("de du des la le van von der den ten ter te di da del della dos d l el y zu")
# These are English too, and count for neither side.
_SHARED = word_set("a an in on is was as or die met do par con pour per son over door den e")

_TELLING = frozenset(word for word in _FOREIGN - _SHARED if len(word) > 1)

_OTHER_LETTER = re.compile(r"[^\x00-\xbf\u2000-\u206f]")
_WORD = re.compile(r"[^\W\d_]+")
_POSSESSIVE = re.compile(r"\w['’]s\b")
_LAST_LATIN_LETTER = "\u024f"


def is_english(description: Description) -> bool:
    """Another declared language settles it. Otherwise the words decide, and doubt is English."""
    return not _declares_other(description.language) and _reads_as_english(description.text)


@lru_cache(maxsize=256)
def _declares_other(language: str) -> bool:
    names = set(_WORD.findall(language.lower()))
    return bool(names) and names.isdisjoint(_ENGLISH_NAMES | _NO_LANGUAGE)


def _reads_as_english(text: str) -> bool:
    roughly = text.lower().replace("'", " ").split()
    if _TELLING.isdisjoint(roughly) and (text.isascii() or not _OTHER_LETTER.search(text)):
        return True
    # Plenty of English settles it without a look at every word.
    english_words = sum(map(_ENGLISH.__contains__, roughly))
    if english_words > sum(map(_FOREIGN.__contains__, roughly)) + len(roughly) / 16:
        return True
    words = _WORD.findall(text.replace(" et al", ""))
    english = 2.0 * len(_POSSESSIVE.findall(text))
    foreign = unknown = 0.0
    for word, following in zip(words, [*words[1:], ""], strict=False):
        lower = word.lower()
        if lower in _ENGLISH:
            english += 4
        elif lower in _SHARED or (len(word) == 1 and word.isupper()):
            continue
        elif lower in _PARTICLES and (not following.islower() or following in _PARTICLES):
            unknown += 0.25
        elif lower in _FOREIGN:
            foreign += 1 if word.islower() else 0.5
        elif word[0] > _LAST_LATIN_LETTER and not "\u1e00" <= word[0] <= "\u1eff":
            foreign += 1
        elif len(word) < 3:
            continue
        elif is_common_word(lower):
            english += 0.75
        elif word.islower():
            unknown += 0.5
            foreign += 0 if word.isascii() else 0.5
    return foreign == 0 or foreign + unknown <= max(english, 0.75)
