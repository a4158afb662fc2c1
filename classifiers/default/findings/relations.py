"""People who appear only through someone else, and marriages told from one side."""

from collections.abc import Iterator
from itertools import islice

from classifiers.codes import FEMININE
from classifiers.default.findings.finding import Finding
from classifiers.default.lexicon.people import ASSOCIATES, RELATIVES
from classifiers.default.names import Name
from classifiers.default.text import Text
from classifiers.dictionary import word_set

_OWNERS = word_set("his her their")
_CHILDREN = word_set("son sons daughter daughters child")
_MOTHERS = word_set("mother wife parents née nee mrs lady")
_MODIFIERS = word_set("""
    first second third late future own only elder eldest older oldest younger youngest two three
    four five six young little infant maternal paternal former new various other
""")
RELATIONS = RELATIVES | ASSOCIATES | {"al"}
MARRIAGE = word_set("married marries marriage remarried wed whom bore")
_BEING = word_set("was been as became is")
# In these, the relation is a thing's label: "his family papers".
_NOUN_TAGS = ("NN", "NNS")


def relations(text: Text, names: list[Name]) -> Iterator[Finding]:
    positions = [index for index in text.listed if text.words[index].group in ("kin", "kins")]
    positions += text.find(RELATIONS)
    marriages = text.find(MARRIAGE)
    if positions or marriages:
        starts = {name.first: name for name in names}
        ends = {name.stop: name for name in names}
        for index in positions:
            if index not in starts and (finding := _relation(text, index, starts, ends)):
                yield finding
        yield from _marriages(text, marriages, starts, ends)


def _relation(
    text: Text, index: int, starts: dict[int, Name], ends: dict[int, Name]
) -> Finding | None:
    word, after = text[index], text[index + 1]
    traits = (f"word {word.lower}", f"gender {word.gender}", f"capital {word.text.istitle()}")
    first = index
    while text[first - 1].lower in _MODIFIERS and index - first < 3:
        first -= 1
    before = text[first - 1]
    if word.lower == "al":
        is_et_al = before.lower == "et"
        return Finding("unnamed-others", index - 1, index + 1, traits) if is_et_al else None
    if after.lower in ("of", "to") and word.group in ("kin", "kins"):
        return _relation_of(text, index, starts, traits)
    is_owned = before.lower in _OWNERS or (before.letter == "s" and first - 1 in ends)
    if is_owned:
        first = ends[first - 1].first if before.letter == "s" else first - 1
    stop = _end_of_name_given(text, index, starts)
    tells_of_him = after.lower == "was" or text.lowers[index + 1 : index + 3] == [",", "a"]
    if word.lower == "father" and is_owned and tells_of_him and _omits_mother(text):
        return Finding("father-only", first, stop or index + 1, traits)
    if stop:
        form = "named-as-wife" if word.lower in ("wife", "widow") else "named-as-relation"
        return Finding(form, first, stop, traits) if is_owned and word.gender else None
    if after.tag in _NOUN_TAGS and after.letter in "wCH":
        return None
    if is_owned or (before.letter == "&" and first - 1 in ends):
        form = "unnamed-colleague" if word.lower in ASSOCIATES else "unnamed-relative"
        if word.lower in ("wife", "widow"):
            # She may be one of the women whom the text does name.
            form = "wife-named-elsewhere" if _names_a_wife(text, starts) else "unnamed-wife"
        return Finding(form, first, index + 1, (*traits, f"owned {is_owned}"))
    if word.lower in ("family", "families", "children", "twin") and before.letter in "NF":
        start = ends[first].first if first in ends else first - 1
        is_heading = start == 0 and text.field == "Title" and word.lower == "family"
        return None if is_heading else Finding("unnamed-family", start, index + 1, traits)
    is_predicate = text[first - 2].lower in _BEING
    if after.letter == "s" or is_predicate or not word.text.islower():
        return None
    if before.lower in ("and", "with", "from", "to", "by", "a", "had"):
        return Finding("unnamed-others", first, index + 1, traits)
    return None


def _end_of_name_given(text: Text, index: int, starts: dict[int, Name]) -> int:
    """Where the name ends in "wife Anne" or "wife, the painter Anne Reid". Zero if none follows."""
    at = index + 1
    if text[at].lower == "and" and text[at + 1].letter == "w" and text[at + 1].lower not in _OWNERS:
        # "widow and fellow writer, Anne"
        at = next((i for i in (at + 2, at + 3) if text[i].letter == ","), at)
    at += text[at].lower in (",", "(", "was", ":")
    if text[at].lower == "the":
        at = next((i for i in range(at + 1, at + 5) if text[i - 1].group.endswith("job")), at)
    if at in starts:
        return starts[at].stop
    return at + 1 if text[at].letter in "FN" else 0


def _names_a_wife(text: Text, starts: dict[int, Name]) -> bool:
    return "married" in text.vocabulary or any(
        name.code == FEMININE and not name.titles for name in islice(starts.values(), 50)
    )


def _omits_mother(text: Text) -> bool:
    return "mother" not in text.vocabulary and "parents" not in text.vocabulary


def _relation_of(
    text: Text, index: int, starts: dict[int, Name], traits: tuple[str, ...]
) -> Finding | None:
    """The words from "son of" to the end of the name or the job that follows."""
    word = text[index]
    other = next((starts[at] for at in range(index + 2, index + 7) if at in starts), None)
    if other and not set(text.letters[index + 2 : other.first]) <= set("wC,"):
        other = None
    job = next((at for at in range(index + 2, index + 7) if text[at].group.endswith("job")), 0)
    if text[index + 1].lower == "to" and not (other and text[index - 1].lower == "born"):
        return None
    if not other and not (job and word.text.islower()):
        return None
    stop = other.stop if other else job + 1
    if word.lower not in _CHILDREN:
        form = "wife-of" if word.lower in ("wife", "widow") else "relation-of"
        return Finding(form, index, stop, traits)
    rest = text.letters[stop : stop + 25].replace("A.", "AA").partition(".")[0]
    has_second_parent = any(
        letter == "&" and (stop + at + 1 in starts or text[stop + at + 1].letter in "Fo")
        for at, letter in enumerate(rest)
    ) or not _MOTHERS.isdisjoint(text.lowers[stop : stop + len(rest)])
    if has_second_parent or (other and other.code == FEMININE):
        return Finding("child-of-both", index, stop, traits)
    if "mother" in text.vocabulary:
        return Finding("relation-of", index, stop, traits)
    return Finding("child-of-father", index, stop, traits)


def _marriages(
    text: Text, positions: list[int], starts: dict[int, Name], ends: dict[int, Name]
) -> Iterator[Finding]:
    for index in positions:
        lower = text[index].lower
        after = text.lowers[index + 1 : index + 3]
        if lower == "whom" and after == ["he", "had"]:
            yield Finding("his-children", index - 1, index + 3)
        elif lower == "bore" and after[:1] == ["him"]:
            yield Finding("his-children", index, index + 2)
        elif lower == "marriage" and text[index - 1].lower == "his" and index + 2 in starts:
            yield Finding("he-married", index - 1, starts[index + 2].stop)
        elif lower in ("married", "marries", "remarried", "wed"):
            verb = index - (text[index - 1].lower in ("had", "was", "later", "then", "also"))
            subject = ends.get(verb)
            spouse = next((starts[at] for at in range(index + 1, index + 6) if at in starts), None)
            first = subject.first if subject else verb - (text[verb - 1].group == "pronoun")
            if text[first - 1].letter == "&" and first - 1 in ends:
                continue
            gender = subject.code if subject else text[verb - 1].gender
            if spouse or text[index + 1].lower == "his":
                form = "she-married" if gender == FEMININE else "he-married"
                yield Finding(form, first, spouse.stop if spouse else index + 1)
