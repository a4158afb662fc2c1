"""Gendered words for people of any gender."""

from collections.abc import Iterator

from classifiers.default.findings.finding import Finding, in_case_of
from classifiers.default.lexicon.gendered import GENERIC_MAN, JOB_TITLES, OTHER_GENDERED
from classifiers.default.names import Name
from classifiers.default.text import Text
from classifiers.default.words import head_of
from classifiers.dictionary import word_set

_NEUTRAL_PRONOUNS = {"he": "they", "him": "them", "his": "their", "himself": "themselves"}
_ANYBODY = word_set("anyone anybody everyone everybody someone somebody nobody whoever")
_ANY = word_set("each every any no")
_MEMBERS = word_set("""
    student reader user applicant candidate member person individual child pupil patient visitor
    employee borrower donor tenant citizen owner customer patron researcher graduate subscriber
""")
_RULES = word_set("must should shall may can will if when whenever wishes needs")
_SIGNS_OF_A_RULE = _ANYBODY | _ANY | _RULES | {"required", "expected"}
_BEFORE_MANKIND = word_set("of early modern primitive prehistoric common to for about and in on")
_NOT_MANKIND = word_set("isle portrait photograph photo picture image negative drawing head")


def generic_pronouns(text: Text, names: list[Name]) -> Iterator[Finding]:
    """A masculine pronoun that stands for whoever fills a role: "each reader must show his"."""
    if _SIGNS_OF_A_RULE.isdisjoint(text.vocabulary):
        return
    named = {name.stop - 1 for name in names}
    for index in text.listed:
        lower = text[index].lower
        if lower not in _NEUTRAL_PRONOUNS or text[index + 1].lower in ("or", "/"):
            continue
        if text[index - 1].lower in ("or", "/"):
            continue
        for at in range(index - 1, max(index - 20, -1), -1):
            word = text[at]
            if at in named or word.letter in ".|" or (word.gender and word.group != "pronoun"):
                break
            if _is_anybody(text, at, index):
                neutral = in_case_of(text[index].text, _NEUTRAL_PRONOUNS[lower])
                yield Finding("generic-he", index, index + 1, (), neutral)
                break


def _is_anybody(text: Text, at: int, pronoun: int) -> bool:
    word = text[at]
    if any(
        text[i].lower in ("he", "his") or text[i].letter in "FN" for i in range(max(0, at - 6), at)
    ):
        return False
    if word.lower in _ANYBODY:
        return (
            text[pronoun].lower != "him"
            and text[at + 1].lower not in ("he", "who")
            or _has_rule(text, at, pronoun)
        )
    if word.lower not in _MEMBERS and (word.group != "job" or word.lower.endswith("s")):
        return False
    opening = text.lowers[max(0, at - 2) : at]
    if not _ANY.isdisjoint(opening):
        return True
    return not {"a", "an", "the"}.isdisjoint(opening) and _has_rule(text, at, pronoun)


def _has_rule(text: Text, at: int, pronoun: int) -> bool:
    between = text.lowers[at + 1 : pronoun + 2]
    is_past = any(text[index].tag == "VBD" for index in range(at + 1, pronoun + 2))
    return (
        (not _RULES.isdisjoint(between) and not is_past)
        or "required" in between
        or "expected" in between
    )


def gendered_word(text: Text, index: int) -> Finding:
    """The form that a gendered word has if it is a Generalization."""
    word = text[index]
    for form, neutral in (
        ("gendered-job", JOB_TITLES),
        ("generic-man", GENERIC_MAN),
        ("gendered-word", OTHER_GENDERED),
    ):
        for key in (word.lower, head_of(word.lower)):
            if key in neutral:
                prefix = word.text[: len(word.lower) - len(key)]
                return Finding(
                    form,
                    index,
                    index + 1,
                    (),
                    prefix + in_case_of(word.text[len(prefix) :], neutral[key]),
                )
    if word.group == "degree":
        return Finding("degree", index, index + 1)
    if word.lower == "man" and _means_humanity(text, index):
        return Finding("man-as-humanity", index, index + 1, (), in_case_of(word.text, "humanity"))
    return Finding("gendered-word", index, index + 1)


def _means_humanity(text: Text, index: int) -> bool:
    before, after = text[index - 1], text[index + 1]
    return (
        before.lower in _BEFORE_MANKIND
        and text[index - 2].lower not in _NOT_MANKIND
        and not text[index - 2].gender
        and after.tag != "VBG"
        and not text[index + 2].gender
    )
