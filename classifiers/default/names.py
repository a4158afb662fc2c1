"""The grammar of personal names: from the words that a tagger marked to whole names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from classifiers.codes import UNKNOWN
from classifiers.default.lexicon.places import BEFORE_PLACE, DOCUMENTS
from classifiers.default.text import Batch, Text
from classifiers.default.words import CHARACTER
from classifiers.dictionary import word_set

# The letters are those of words.py. A marked word becomes "f" if it is a forename, else "n".
_MARKED = {"F": "f", **dict.fromkeys("NCLHA", "n")}
_MARKED_TABLE = np.frombuffer(bytes.maketrans(b"FNCLHA", b"fnnnnn"), np.uint8)
_PART = "(?:[IfnFNQ]|p{1,3}(?=[fnFN]))"
_DIRECT = re.compile(rf"(?P<direct>[Tt]{{0,4}}{_PART}{{1,8}}R?(?:T(?![IfnFNTt]))?)")
_NAME = re.compile(
    rf"""
      (?P<surname>p{{0,3}}[fnFNQ](?:p{{0,2}}[nN])??),
      (?P<given>(?:[Tt]{{0,3}}{_PART}{{1,4}}(?:,T(?![IfnFN]))?|[Tt]{{1,2}})p{{0,2}})
      (?![IfnFNCHLsp])
    | {_DIRECT.pattern}
    | (?P<peer>tow?[LNnfF]{{1,2}})
    """,
    re.VERBOSE,
)
# Where a name may start. The groups are the two commonest forms, which take a short way.
_OPENING = re.compile(
    r"[pfnFNQTtI](?:((?<=n)(?<![^|;:].),[fnI](?![^|;:]))|((?<=[fnI])n(?![^w|;:.&o)])))?"
)
# An ordinary word, a place or a title is a name in these positions.
_NAME_BY_POSITION = re.compile(
    r"""
    [CLHAt](?:
      (?<=T[CLHA]) | (?<=T[IfF][CL])                            # Mrs Young, Sir J. Baker
    | (?<=[IfFnN]t)(?![IfFNo])                                  # Mary King
    | (?=,(?:[TQ]|[fF]+I*(?![^|;:(.,])))(?<![^|;:].)(?<!A)      # West, Ruth
    | (?<=Q,[CL])                                               # [?], Sandy
    )""",
    re.VERBOSE,
)
_SURE = re.compile(r"[Tt][IfnFN]|F[IF]*p*[NF]|[NFQ],[TtFQ]|Q,N")
_SURE_WITH_INITIALS = re.compile(r"I+p*N|N,I+")
_UNFAMILIAR = re.compile(r"p*N{1,2},?I*p*N{1,2}p*")
_WORD_AND_SURNAME = re.compile(r"N(?<=[LC]N)(?<![LCNFHTt]..)(?![NHCL])")
_WRITER = re.compile(r"N(?=w[FTI])")
_MAY_BE_PLACED = re.compile(f"{_WORD_AND_SURNAME.pattern}|{_WRITER.pattern}")
_SUBJECT = re.compile(r"(?<![^.|])[IfnFNCLKp]{1,3}[fnFNCL](?=(?:\([^()]{1,12}\))?w)")
_PERSONAL_VERBS = word_set("born died married studied wrote graduated retired emigrated taught")
_PERSONAL_CUES = _PERSONAL_VERBS | word_set("he she his her")
# Initials in "MR Reid", and part of the surname in "Anne St Clair".
_MISLEADING = word_set("mr st")
_CUES = _PERSONAL_CUES | _MISLEADING
# After a title, these make an office and not a name: Lord Advocate, Prince Regent.
_OFFICES = word_set("advocate regent consort lieutenant chamberlain commissioner president chief")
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


def marked_letters(batch: Batch, is_marked: np.ndarray) -> Iterator[str]:
    """The letters of each text, changed for the words that a tagger took for parts of names."""
    row = batch.columns[CHARACTER].astype(np.uint8)
    at = batch.positions[is_marked]
    row[at] = _MARKED_TABLE[row[at]]
    letters = row.tobytes().decode()
    return (letters[first:stop] for first, stop in batch.ranges)


def find_names(text: Text, letters: str) -> list[Name]:
    """Complete the marked words to names, and add those that their form alone makes certain."""
    if not _CUES.isdisjoint(text.vocabulary) or _MAY_BE_PLACED.search(text.letters):
        letters = _mark_by_rule(text, letters)
    if _OPENING.search(letters) is None:
        return []
    letters = _NAME_BY_POSITION.sub("n", letters)
    names = []
    position = 0
    # Looking for a first letter is far quicker than trying the grammar at every word.
    while opening := _OPENING.search(letters, position):
        first = opening.start()
        if opening.lastindex and text[first - 1].lower not in BEFORE_PLACE:
            position = opening.end()
            if opening.lastindex == 1:
                names.append(Name(first, position, [], [first + 2], [first], "inverted"))
            else:
                names.append(Name(first, position, [], [first], [first + 1], "direct"))
            continue
        found = _NAME.match(letters, first)
        if not found:
            position = first + 1
            continue
        if found["surname"] and not _is_inverted(letters, found):
            found = _DIRECT.match(letters, first) or found
        position = found.end()
        if _is_person(text, letters, found):
            names.append(_parse(letters, found))
    return names


def _mark_by_rule(text: Text, marked: str) -> str:
    letters = list(marked)
    if not _PERSONAL_CUES.isdisjoint(text.vocabulary):
        for index in _subjects_of_personal_verbs(text):
            letters[index] = _MARKED.get(letters[index], letters[index])
    for index in _placed_like_names(text):
        letters[index] = "n"
    for index in text.find(_MISLEADING):
        if text[index].text == "MR" and text[index + 1].text.istitle():
            letters[index] = "I"
        elif (
            text[index].lower == "st"
            and text[index - 1].letter == "F"
            and text[index + 1].letter in "FNC"
        ):
            letters[index : index + 2] = "pn"
    return "".join(letters)


def _placed_like_names(text: Text) -> Iterable[int]:
    """Words that only their place shows to be names: "letter from Paris Reid", "from Reid to"."""
    for found in _WORD_AND_SURNAME.finditer(text.letters):
        first, stop = found.start() - 1, found.end()
        if not text[first].group and _is_placed_like_a_person(text, first, stop):
            yield from (first, first + 1)
    if "to" in text.vocabulary:
        for found in _WRITER.finditer(text.letters):
            index = found.start()
            if (
                text.lowers[index - 1 : index + 2 : 2] == ["from", "to"]
                and text[index - 2].lower in DOCUMENTS
            ):
                yield index


def _subjects_of_personal_verbs(text: Text) -> Iterable[int]:
    """Whatever opens a sentence and "was born" is a person, however it is spelt."""
    for found in _SUBJECT.finditer(text.letters):
        after = found.end()
        if text.letters[after] == "(":
            after = text.letters.index(")", after) + 1
        verb = text[after + (text[after].lower == "was")]
        opener = text[found.start()]
        if opener.letter == "K" or (opener.letter == "C" and not opener.tag.startswith("NN")):
            continue
        # So is one with a surname that acts and then has a pronoun: "Sunny Reid kept her diary".
        is_referred_to = (
            found[0][-1] == "N"
            and verb.tag in ("VBD", "VBN")
            and any(word.group == "pronoun" for word in text.words[after : after + 20])
        )
        if verb.lower in _PERSONAL_VERBS or is_referred_to:
            yield from (index for index in range(*found.span()) if not text[index].group)


def _is_inverted(letters: str, found: re.Match[str]) -> bool:
    """Tell "Reid, Anne" from two names in a list."""
    surname, given = found["surname"], found["given"]
    before = letters[found.start() - 1 : found.start()]
    after = letters[found.end() : found.end() + 2]
    stands_alone = before in '|;:("-.' and (after[:1] in "|;:().-d" or after in (",", ",d"))
    if given == "t":
        return stands_alone and surname[-1] in "nN"
    if "Q" in found[0] or stands_alone:
        return given[-1] not in "nN" or given[0] not in "TtI" or after[:1] == ":"
    if len(given) > 1 and given[-1] in "nN" or surname[0] in "fF" and len(surname) > 1:
        return False
    in_list = before == "," or after[:1] == "&" or (after[:1] == "," and after[1:] in "fnFN")
    if given[0] in "nN":
        return not in_list and before in "|." and "n" in found[0]
    return given[0] == "I" or not (in_list and surname[-1] in "fF")


def _is_person(text: Text, letters: str, found: re.Match[str]) -> bool:
    shape, (first, stop) = found[0], found.span()
    after = letters[stop : stop + 2]
    if after[:1] == "H" or after == "sH" or text[first - 1].lower in BEFORE_PLACE:
        return after == "sH" and text[stop + 1].lower in ("lectures", "estate", "works")
    if shape[0] in "Tt" and text[stop - 1].lower in _OFFICES:
        return False
    if found.lastgroup == "peer":
        return text[first].group == "rank"
    if shape.strip("IQTtpR,") == "":
        return False
    if shape.endswith(",t") and text[stop - 1].group != "rank":
        return text[stop - 1].lower == "professor"
    if _UNFAMILIAR.fullmatch(shape):
        if "," in shape:
            return first == 0 or text[first - 1].letter == ";"
        return text[first - 1].lower == "by" or _is_placed_like_a_person(text, first, stop)
    if "n" in shape or "f" in shape:
        return len(shape) > 1 or text[first - 1].lower not in _BEFORE_THING or after[:1] != "C"
    return bool(_SURE.search(shape)) or (
        bool(_SURE_WITH_INITIALS.fullmatch(shape)) and text[first].text not in ("A", "I")
    )


def _is_placed_like_a_person(text: Text, first: int, stop: int) -> bool:
    """After "letter from" or "her brother", or before "daughter of" or "and her"."""
    before, after = text[first - 1 - (text[first - 1].letter == ",")], text[stop + 1]
    is_author = before.lower in ("from", "to", "of", "by") and text[first - 2].lower in DOCUMENTS
    return is_author or before.group == "kin" or after.group in ("kin", "pronoun")


def _parse(letters: str, found: re.Match[str]) -> Name:
    first, stop = found.span()
    titles = [index for index in range(first, stop) if letters[index] in "Tt"]
    if found.lastgroup == "peer":
        return Name(first, stop, titles, [], [], "peer")
    parts = [index for index in range(first, stop) if letters[index] in "IfnFNQ"]
    if found.lastgroup == "given":
        comma = found.end("surname")
        known = [index for index in parts if letters[index] != "Q"]
        given, surname = [i for i in known if i > comma], [i for i in known if i < comma]
        return Name(first, stop, titles, given, surname, "inverted")
    if letters[stop - 1] == "R" and len(parts) == 1:
        return Name(first, stop, titles, parts, [stop - 1], "direct")
    given = [index for index in parts[:-1] if letters[index] != "Q"]
    surname = [index for index in parts[-1:] if letters[index] != "Q"]
    return Name(first, stop, titles, given, surname, "direct")
