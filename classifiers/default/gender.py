"""Give each name the code that the text's titles, roles and pronouns support, and no other."""

from bisect import bisect_right
from collections import defaultdict

from classifiers.codes import FEMININE, UNKNOWN
from classifiers.default.names import Name
from classifiers.default.text import Text
from classifiers.dictionary import word_set

_ROLES = word_set("kin person rank style address identity")
_LINKS = word_set("was is became as the a an his her their being")
_OWNERS = word_set("his her their")
# A name after one of these is seldom what the sentence is about.
_ASIDES = word_set("with under including and for at in after like")
# How many earlier names a pronoun may reach back over.
_REACH = 12
_MOST_EVIDENCE = 3


def assign_codes(text: Text, names: list[Name], pronouns: list[tuple[int, str]]) -> None:
    """`pronouns` holds the position and the gender code of each one that refers to a person."""
    for name in names:
        for index in (*name.titles, _role_before(text, name), _role_after(text, name)):
            if text[index].gender:
                _support(name, text[index].gender, index)
    if not pronouns and all(name.code == UNKNOWN for name in names):
        return
    people = _same_people(text, names)
    for mentions in people:
        _share(mentions)
    mentions_of = {name.first: mentions for mentions in people for name in mentions}
    starts = [name.first for name in names]
    subjects = {name.first for name in names if _is_subject(text, name)}
    for index, code in pronouns:
        count = bisect_right(starts, index)
        person = _antecedent(text, names[max(0, count - _REACH) : count], subjects, index, code)
        if person is None:
            # A biography may open with "He was born" and name its subject later.
            later = names[count : count + _REACH]
            person = next((n for n in later if n.first in subjects and n.code == UNKNOWN), None)
        if person and len(person.evidence) < _MOST_EVIDENCE:
            for mention in mentions_of[person.first]:
                _support(mention, code, index)


def _support(name: Name, code: str, index: int) -> None:
    if name.code in (UNKNOWN, code) and index not in name.evidence:
        name.code = code
        if len(name.evidence) < _MOST_EVIDENCE:
            name.evidence.append(index)


def _role_before(text: Text, name: Name) -> int:
    """Where "wife" is in "his wife, Anne" or "his first wife was Anne", or -1."""
    index = name.first - 1
    if text[index].lower in (",", "(", "was") and text[index - 1].group == "kin":
        return index - 1
    if text[index].group in ("kin", "identity"):
        return index
    return index - 1 if text[index].group == "job" and text[index - 1].group == "identity" else -1


def _role_after(text: Text, name: Name) -> int:
    """Where "son" is in "John (1801-1860) was the eldest son of", or -1."""
    index = name.stop
    if text[index].letter == "(" and text[index + 1].letter == "d":
        index = text.letters.find(")", index, index + 12) + 1 or index
    if text[index].group == "style":
        return index
    if text[index].lower not in (",", "(", "was", "is", "became"):
        return -1
    is_apposition = text[index].letter in ",("
    for at in range(index + 1, index + 6):
        word, following = text[at], text[at + 1]
        if word.group in _ROLES and following.letter != "s":
            starts_other_name = following.letter in "FNIT" and word.lower not in ("née", "nee")
            if not is_apposition:
                return -1 if starts_other_name and word.group != "kin" else at
            is_next_in_list = word.group == "person" or text[index + 1].lower in _OWNERS
            is_next_in_list &= following.letter != "o"
            names_other = following.letter == "," and text[at + 2].letter in "FN"
            return (
                -1
                if starts_other_name or names_other or (is_next_in_list and word.group != "kin")
                else at
            )
        if not (
            word.lower in _LINKS
            or word.tag[:2] in ("JJ", "CD")
            or word.letter == "d"
            or word.lower in ("only", "st", "nd", "rd", "th")
        ):
            break
    return -1


def _same_people(text: Text, names: list[Name]) -> list[list[Name]]:
    """Group the mentions of one person: a lone word joins the first fuller name that has it."""
    people: dict[tuple[str, ...], list[Name]] = defaultdict(list)
    fuller: dict[str, tuple[str, ...]] = {}
    lone = []
    for name in names:
        words = tuple(text[index].lower for index in (*name.given[:1], *name.surname))
        # "Mrs Reid" and "Mrs John Reid" are not the "Reid" or "John Reid" of the same text.
        is_styled_wife = name.code == FEMININE and bool(name.titles)
        key = (*words, "wife" * is_styled_wife) if words else (str(name.first),)
        if len(words) == 1 and not is_styled_wife:
            lone.append((name, key))
            continue
        people[key].append(name)
        if not is_styled_wife:
            for word in words:
                fuller.setdefault(word, key)
    for name, key in lone:
        people[fuller.get(key[0], key)].append(name)
    return list(people.values())


def _share(mentions: list[Name]) -> None:
    coded = [name for name in mentions if name.code != UNKNOWN]
    if len({name.code for name in coded}) == 1:
        for name in mentions:
            if name.code == UNKNOWN:
                _support(name, coded[0].code, coded[0].evidence[0])


def _is_subject(text: Text, name: Name) -> bool:
    before, after = text[name.first - 1], text[name.stop]
    if before.letter in "|.":
        return after.letter in "w(,s"
    return (
        before.tag not in ("IN", "TO", "CC") and after.tag.startswith("VB") and after.tag != "VBG"
    )


def _antecedent(
    text: Text, earlier: list[Name], subjects: set[int], index: int, code: str
) -> Name | None:
    """The most prominent earlier name that the pronoun can agree with."""
    sentence = text.sentence_starts[bisect_right(text.sentence_starts, index) - 1]

    def prominence(name: Name) -> float:
        before = text[name.first - 1].lower
        return (
            4 * (name.code == code)
            + 3 * (name.first in subjects)
            + 2 * (name.first in subjects and name.first >= sentence and text[index].tag == "PRP$")
            + 3 * (name.stop == index - 1 and text[name.stop].lower in ("and", "with", "to", "("))
            + (before in ("from", "by"))
            - (before in _ASIDES)
            + (name is earlier[0]) / 2
            + (name.first in subjects) * name.first / (index + 1)
        )

    agreeing = [name for name in earlier if name.code in (UNKNOWN, code)]
    return max(agreeing, key=prominence, default=None)
