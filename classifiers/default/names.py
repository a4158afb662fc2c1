"""The grammar of personal names: from the words that a tagger marked to whole names."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from classifiers.codes import UNKNOWN
from classifiers.default.lexicon.places import BEFORE_PLACE
from classifiers.default.text import Text
from classifiers.dictionary import word_set

# The letters are those of words.py. A marked word becomes "f" if it is a forename, else "n".
_MARKED = {"F": "f", **dict.fromkeys("NCLHA", "n")}
_PART = "(?:[IfnFNQ]|p{1,3}(?=[fnFN]))"
_NAME = re.compile(
    rf"""
      (?P<surname>p{{0,3}}[fnFNQ](?:p{{0,2}}[nN])??),
      (?P<given>[Tt]{{0,3}}[IfnFNQ]{{1,4}}p{{0,2}}(?:,T(?![IfnFN]))?|[Tt]{{1,2}})(?![IfnFNCHLsp])
    | (?P<direct>[Tt]{{0,4}}{_PART}{{1,8}}(?:(?<=[fnFN])R)?)
    | (?P<peer>tow?[LNnfF]{{1,2}})
    """,
    re.VERBOSE,
)
_DIRECT = re.compile(rf"(?P<direct>[Tt]{{0,4}}{_PART}{{1,8}}R?)")
# An ordinary word or a title is a name in these places: Mrs Young, J. Baker, Mary King.
_NAME_BY_POSITION = re.compile(
    r"(?<=T)[CLHA]|(?<=T[IfFnN])[CL]|(?<=[IfFn])t(?![IfnFNoCL])|(?<![^|;:])t(?=,[TIfF])"
)
_SURE = re.compile(r"[Tt][IfnFN]|F[IF]*p*[NF]|[NFQ],[TtFQ]|Q,N")
_SURE_WITH_INITIALS = re.compile(r"I+p*N|N,I+")
_SUBJECT = re.compile(r"(?:(?<![^.|])|(?<=^))[IfnFNCLKp]{1,3}[fnFNCL](?=(?:\([^()]{1,12}\))?w)")
_PERSONAL_VERBS = word_set("born died married studied wrote graduated retired emigrated taught")
_BEFORE_THING = word_set("the a an")


@dataclass(slots=True)
class Name:
    first: int
    stop: int
    # Positions of words. A lone word counts as a surname.
    titles: list[int]
    given: list[int]
    surname: list[int]
    # "direct", "inverted" (Surname, Forename) or "peer" (Duke of Argyll).
    order: str
    code: str = UNKNOWN
    evidence: list[int] = field(default_factory=list)

    @property
    def is_partial(self) -> bool:
        return not (self.given and self.surname)


def find_names(text: Text, marked: Iterable[int]) -> list[Name]:
    """Complete the marked words to names, and add those that their form alone makes certain."""
    letters = _mark(text, marked)
    names = []
    position = 0
    while found := _NAME.search(letters, position):
        if found["surname"] and not _is_inverted(letters, found):
            found = _DIRECT.match(letters, found.start()) or found
        position = found.end()
        if _is_person(text, letters, found):
            names.append(_parse(letters, found))
    return names


def _mark(text: Text, marked: Iterable[int]) -> str:
    letters = list(text.letters)
    for index in marked:
        letters[index] = _MARKED.get(letters[index], letters[index])
    if not _PERSONAL_VERBS.isdisjoint(text.vocabulary):
        for index in _subjects_of_personal_verbs(text):
            letters[index] = (
                "n" if letters[index] == "K" else _MARKED.get(letters[index], letters[index])
            )
    return _NAME_BY_POSITION.sub("n", "".join(letters))


def _subjects_of_personal_verbs(text: Text) -> Iterable[int]:
    """Whatever opens a sentence and "was born" is a person, however it is spelt."""
    for found in _SUBJECT.finditer(text.letters):
        after = found.end()
        if text.letters[after] == "(":
            after = text.letters.index(")", after) + 1
        verb = text[after + (text[after].lower == "was")].lower
        opener = text[found.start()]
        if verb in _PERSONAL_VERBS and not (
            opener.letter in "KC" and opener.tag[:2] not in ("NN", "MD")
        ):
            yield from (index for index in range(*found.span()) if not text[index].group)


def _is_inverted(letters: str, found: re.Match[str]) -> bool:
    """Tell "Reid, Anne" from two names in a list."""
    surname, given = found["surname"], found["given"]
    before = letters[found.start() - 1 : found.start()]
    after = letters[found.end() : found.end() + 2]
    stands_alone = before in '|;:("-.' and (after[:1] in "|;:().-d" or after in (",", ",d"))
    if "Q" in found[0] or stands_alone:
        return given[-1] not in "nN" or given[0] not in "TtI"
    if len(given) > 1 and given[-1] in "nN" or surname[0] in "fF" and len(surname) > 1:
        return False
    in_list = before == "," or after[:1] == "&" or (after[:1] == "," and after[1:] in "fnFN")
    if given[0] in "nN":
        return not in_list and before in "|." and "n" in found[0]
    return given[0] == "I" or not (in_list and surname[-1] in "fF") and given != "t"


def _is_person(text: Text, letters: str, found: re.Match[str]) -> bool:
    shape, (first, stop) = found[0], found.span()
    after = letters[stop : stop + 2]
    if after[:1] == "H" or after == "sH" or text[first - 1].lower in BEFORE_PLACE:
        # Lectures, a chair or an estate may well be the person's own.
        return shape[0] == "T" and after == "sH"
    if found.lastgroup == "peer":
        return text[first].group == "rank"
    if shape.strip("IQTtpR,") == "":
        return False
    if "n" in shape or "f" in shape:
        return len(shape) > 1 or text[first - 1].lower not in _BEFORE_THING or after[:1] != "C"
    return bool(_SURE.search(shape)) or (
        bool(_SURE_WITH_INITIALS.fullmatch(shape)) and text[first].text not in ("A", "I")
    )


def _parse(letters: str, found: re.Match[str]) -> Name:
    first, stop = found.span()
    titles = [index for index in range(first, stop) if letters[index] in "Tt"]
    if found.lastgroup == "peer":
        return Name(first, stop, titles, [], [], "peer")
    parts = [index for index in range(first, stop) if letters[index] in "IfnFNRQ"]
    if found.lastgroup == "given":
        comma = found.end("surname")
        known = [index for index in parts if letters[index] != "Q"]
        given, surname = [i for i in known if i > comma], [i for i in known if i < comma]
        return Name(first, stop, titles, given, surname, "inverted")
    given = [index for index in parts[:-1] if letters[index] != "Q"]
    surname = [index for index in parts[-1:] if letters[index] != "Q"]
    return Name(first, stop, titles, given, surname, "direct")
