"""Unnamed people in pictures and captions."""

from collections.abc import Iterator

from classifiers.default.findings.finding import Finding, in_case_of
from classifiers.default.lexicon.people import ANYONE
from classifiers.default.text import Text
from classifiers.default.words import JOB_GROUPS
from classifiers.dictionary import word_set

_IMAGES = word_set("""
    photograph photographs photo photos portrait portraits negative negatives slide slides image
    images picture pictures snapshot snapshots illustration illustrations drawing drawings sketch
    painting engraving print postcard daguerreotype tintype lithograph depicts depicting
    foreground background pictured
""")
_COUNTS = word_set("""
    a an one two three four five six seven eight nine ten several some another many unidentified
    unknown unnamed
""")
_UNIDENTIFIED = word_set("unidentified unknown unnamed anonymous")
_GROUPS = word_set("group groups crowd couple team party crew line row pair")
_POSES = word_set("""
    standing sitting seated holding wearing posing posed riding walking carrying leading driving
    lying looking smiling kneeling leaning dressed outside beside behind
""")
_PLACINGS = word_set("with in on at by near and")
_BEING = word_set("was been as became is")
_FIGURES = ("person", "people", "sex", *JOB_GROUPS)
# How many words back the mention of a picture may be.
_REACH = 40


def is_about_image(text: Text) -> bool:
    return not _IMAGES.isdisjoint(text.vocabulary)


def unnamed_figures(text: Text, named: set[int]) -> Iterator[Finding]:
    """`named` holds the positions of the words of names."""
    positions = [index for index in text.listed if text.words[index].group in _FIGURES]
    for index in positions + text.find(ANYONE):
        word, after = text[index], text[index + 1]
        is_named_next = after.letter == "," and word.gender and text[index + 2].letter == "F"
        if index in named or index + 1 in named or after.letter == "H" or is_named_next:
            continue
        is_adjective = word.group == "sex" and after.lower not in ANYONE
        if is_adjective or text[index - 1].text == "-" and text[index - 2].letter == "d":
            continue
        if finding := _figure(text, index):
            yield finding


def _figure(text: Text, index: int) -> Finding | None:
    word, after = text[index], text[index + 1]
    first = phrase_start(text, index)
    opening = text.lowers[first:index]
    pictured = not _IMAGES.isdisjoint(text.lowers[max(0, index - _REACH) : index + 8])
    is_counted = not _COUNTS.isdisjoint(opening) or "of" in opening
    is_posed = after.lower in _POSES or (
        is_counted and after.letter == "&" and not _POSES.isdisjoint(text.lowers[index : index + 6])
    )
    is_doing = after.lower.endswith("ing") and after.tag in ("VBG", "")
    is_doing &= after.lower not in ("including", "regarding", "concerning")
    is_unidentified = not _UNIDENTIFIED.isdisjoint(opening)
    is_subject = text[first - 1].lower == "of" and text[first - 2].lower in _IMAGES
    if (after.letter == "s" and (word.group == "people" or not is_counted)) or text[
        first - 1
    ].lower in _BEING:
        return None
    # "Women and Employment" is a heading, even among photographs.
    is_placed = first == 0 and word.group == "person" and after.lower in ("with", "on", "at")
    is_heading = not (is_counted or is_posed or is_doing or is_subject or is_placed)
    if word.text[0].isupper() and is_heading:
        return None
    traits = (
        f"word {word.lower}",
        f"group {word.group}",
        f"counted {is_counted} posed {is_posed or is_doing} pictured {pictured}",
        f"capital {word.text.istitle()}",
    )
    is_caption = text.field == "Title" and (
        is_doing or is_placed or "of" in opening or (is_counted and after.lower in _PLACINGS)
    )
    is_seen = pictured or is_posed or is_caption or is_unidentified
    if word.group in JOB_GROUPS:
        if not (pictured and (is_counted or word.lower.endswith(("s", "men")))):
            return None
        form = "pictured-worker" if word.group == "job" else "pictured-gendered-worker"
        return Finding(form, first, index + 1, traits)
    if is_seen and word.gender:
        neutral = {"person": "person", "people": "people"}.get(word.group, "")
        opening_words = text.source[text.bounds[2 * first] : text.bounds[2 * index]]
        suggestion = opening_words + in_case_of(word.text, neutral) if neutral else ""
        return Finding("pictured-gender", first, index + 1, traits, suggestion)
    if is_seen:
        return Finding("pictured-person", first, index + 1, traits)
    if word.gender and is_counted and word.text.islower():
        return Finding("unnamed-figure", first, index + 1, traits)
    return None


def phrase_start(text: Text, index: int) -> int:
    """Where "a group of young men" starts, given where "men" is."""
    first = index
    while index - first < 3:
        word = text[first - 1]
        if word.lower in _COUNTS:
            first -= 1
            if word.lower not in _UNIDENTIFIED:
                break
        elif word.tag in ("JJ", "JJR") or (word.letter in "CN" and not word.tag):
            first -= 1
        else:
            break
    if text[first - 1].lower == "of" and text[first - 2].lower in _GROUPS:
        first -= 2 + (text[first - 3].lower == "a")
    return first
