"""People who appear only through someone else, and marriages told from one side."""

from collections.abc import Iterator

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
_RELATIONS = RELATIVES | ASSOCIATES
_MARRIAGE = word_set("married marries marriage remarried wed whom bore")
# In these, the relation is a thing's label: "his family papers".
_NOUN_TAGS = ("NN", "NNS")


def relations(text: Text, names: list[Name]) -> Iterator[Finding]:
    positions = [index for index in text.listed if text[index].group in ("kin", "kins")]
    if not _RELATIONS.isdisjoint(text.vocabulary):
        positions += [index for index, lower in enumerate(text.lowers) if lower in _RELATIONS]
    if positions or not _MARRIAGE.isdisjoint(text.vocabulary):
        starts = {name.first: name for name in names}
        ends = {name.stop: name for name in names}
        for index in positions:
            if index not in starts and (finding := _relation(text, index, starts, ends)):
                yield finding
        yield from _marriages(text, starts, ends)
    if "al" in text.vocabulary:
        for index, lower in enumerate(text.lowers):
            if lower == "al" and text[index - 1].lower == "et":
                yield Finding("unnamed-others", index - 1, index + 1, ("word et al",))


def _relation(
    text: Text, index: int, starts: dict[int, Name], ends: dict[int, Name]
) -> Finding | None:
    word, after = text[index], text[index + 1]
    traits = (f"word {word.lower}", f"gender {word.gender}")
    first = index
    while text[first - 1].lower in _MODIFIERS and index - first < 3:
        first -= 1
    before = text[first - 1]
    if after.lower in ("of", "to") and word.group in ("kin", "kins"):
        return _relation_of(text, index, starts, traits)
    is_owned = before.lower in _OWNERS or before.letter == "s"
    if is_owned:
        first = ends[first - 1].first if first - 1 in ends and before.letter == "s" else first - 1
        first -= text[first].letter == "s"
    skip = after.lower in (",", "(", "was", ":")
    named = starts.get(index + 1) or (starts.get(index + 2) if skip else None)
    if not named and skip and text[index + 2].lower == "the":
        named = starts.get(index + 3) or starts.get(index + 4)
    if word.lower == "father" and is_owned and after.lower in ("was", ",") and _omits_mother(text):
        return Finding("father-only", first, named.stop if named else index + 1, traits)
    if named:
        if not is_owned or not word.gender:
            return None
        form = "named-as-wife" if word.lower in ("wife", "widow") else "named-as-relation"
        return Finding(form, first, named.stop, traits)
    if after.tag in _NOUN_TAGS and after.letter in "wCH":
        return None
    if is_owned or (before.letter == "&" and first - 1 in ends):
        if word.lower in ("wife", "widow") and not _is_named_elsewhere(starts):
            return Finding("unnamed-wife", first, index + 1, traits)
        form = "unnamed-relative" if word.lower not in ASSOCIATES else "unnamed-colleague"
        return Finding(form, first, index + 1, (*traits, f"owned {is_owned}"))
    if word.lower in ("family", "families", "children") and (first in ends or before.letter == "N"):
        return Finding(
            "unnamed-family", ends[first].first if first in ends else first - 1, index + 1, traits
        )
    if word.text.islower() and before.lower in ("and", "with", "from", "to", "by", "a", "had"):
        return Finding("unnamed-others", first, index + 1, traits)
    return None


def _is_named_elsewhere(starts: dict[int, Name]) -> bool:
    return any(
        name.code == FEMININE and not name.is_partial
        for _, name in zip(range(50), starts.values(), strict=False)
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
    rest = text.letters[stop : stop + 25].partition(".")[0]
    has_second_parent = any(
        letter == "&" and (stop + at + 1 in starts or text[stop + at + 1].letter in "Fo")
        for at, letter in enumerate(rest)
    ) or not _MOTHERS.isdisjoint(text.lowers[stop : stop + len(rest)])
    if has_second_parent or (other and other.code == FEMININE):
        return Finding("child-of-both", index, stop, traits)
    if "mother" in text.vocabulary:
        return Finding("relation-of", index, stop, traits)
    return Finding("child-of-father", index, stop, traits)


def _marriages(text: Text, starts: dict[int, Name], ends: dict[int, Name]) -> Iterator[Finding]:
    for index, lower in enumerate(text.lowers):
        if lower not in _MARRIAGE:
            continue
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
