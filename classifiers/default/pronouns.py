"""Pronouns that refer to one person, by rule. The corpus has no Non-binary examples to learn."""

from classifiers.codes import NON_BINARY
from classifiers.default.lexicon.gendered import DOUBTFUL_NEOPRONOUNS, NEOPRONOUNS, THEY
from classifiers.default.names import Name
from classifiers.default.text import Text
from classifiers.dictionary import word_set

NON_BINARY_WORDS = NEOPRONOUNS | DOUBTFUL_NEOPRONOUNS | THEY
_COLLECTIVES = word_set("""
    family couple committee company society council board group team firm staff government party
    people police crew band club association department school church army audience public
    someone anyone everyone nobody each every both
""")
# What one person does or has, and papers or institutions seldom do.
_PERSONAL = word_set("""
    born died studied graduated wrote taught worked retired lived grew moved trained joined served
    married founded became began donated attended earned received edited painted performed
    published campaigned uses use identify identifies career life childhood partner studies degree
    death birth retirement work papers diaries diary thesis memoir autobiography own first letters
    parents mother father home archive research poems poetry novel
""")


def non_binary_pronouns(text: Text, names: list[Name]) -> list[int]:
    if NON_BINARY_WORDS.isdisjoint(text.vocabulary):
        return []
    return sorted(_neopronouns(text, names) + _singular_they(text, names))


def _neopronouns(text: Text, names: list[Name]) -> list[int]:
    found = [
        index
        for index, word in enumerate(text.words)
        if (word.lower in NEOPRONOUNS or word.lower in DOUBTFUL_NEOPRONOUNS)
        and not word.text.isupper()
        and (word.text.islower() or text[index - 1].letter in "|.(")
    ]
    for index in found:
        word, following = text[index], text[index + 1]
        acts_after_name = (
            word.lower in ("xe", "ze", "zie", "ey")
            and following.tag in ("VBD", "VBN", "VBZ")
            and bool(names)
            and names[0].first < index
        )
        is_stated = following.text == "/" and index + 2 in found
        if word.lower in NEOPRONOUNS or acts_after_name or is_stated:
            return found
    return []


def _singular_they(text: Text, names: list[Name]) -> list[int]:
    """They is clearly singular when it is stated, or when nothing plural comes before it."""
    found = [index for index, lower in enumerate(text.lowers) if lower in THEY]
    if not found or not names:
        return []
    stated = [index for index in found if text.lowers[index : index + 3] == ["they", "/", "them"]]
    if stated:
        return [index for index in found if index >= stated[0]]
    first = found[0]
    earlier = [name for name in names if name.first < first]
    if not earlier or any(text[index].group == "pronoun" for index in text.listed):
        return []
    person = earlier[0]
    if any(text[index].gender == NON_BINARY for index in text.listed):
        return [index for index in found if _is_personal(text, index)]
    is_only_person = len({text[name.stop - 1].lower for name in earlier}) == 1
    if person.is_partial or not is_only_person or any(text[i].gender for i in person.titles):
        return []
    if text[person.stop].letter == "&" or text[person.first - 1].letter == "&":
        return []
    # In a title with capitals throughout, a name cannot be told from a plural noun.
    if text[first].text.istitle() and text[first - 1].letter not in "|.":
        return []
    # "Papers of Sam Lee, with their diaries" is about the person; "They were sold" is not.
    is_owner = text[first].lower == "their" and text[first + 1].tag == "NNS"
    for index in range(person.stop if is_owner else 0, first):
        word = text[index]
        is_plural = word.tag in ("NNS", "NNPS") and not person.first <= index < person.stop
        if (is_plural and text[first + 2].lower != "born") or word.lower in _COLLECTIVES:
            return []
    return found if _is_personal(text, first) else []


def _is_personal(text: Text, index: int) -> bool:
    following = text.lowers[index + 1 : index + 3]
    if following[:1] in (["were"], ["are"]):
        return following[1:] in (["born"], ["educated"], ["a"], ["an"], ["appointed"], ["elected"])
    return not _PERSONAL.isdisjoint(following)
