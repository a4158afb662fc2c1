"""Unnamed people in pictures and captions."""

from collections.abc import Iterator

from classifiers.default.findings.finding import Finding
from classifiers.default.lexicon.people import ANYONE
from classifiers.default.text import Text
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


def is_about_image(text: Text) -> bool:
    return not _IMAGES.isdisjoint(text.vocabulary)


def unnamed_figures(text: Text, named: set[int]) -> Iterator[Finding]:
    """`named` holds the positions of the words of names."""
    positions = [
        i
        for i in text.listed
        if text[i].group in ("person", "people", "sex", "job", "gendered-job")
    ]
    if not ANYONE.isdisjoint(text.vocabulary):
        positions += [index for index, lower in enumerate(text.lowers) if lower in ANYONE]
    pictured = bool(positions) and is_about_image(text)
    for index in positions:
        word, after = text[index], text[index + 1]
        if index in named or index + 1 in named or after.letter == "H":
            continue
        if word.group == "sex" and after.lower not in ANYONE:
            continue
        first = phrase_start(text, index)
        opening = text.lowers[first:index]
        is_counted = not _COUNTS.isdisjoint(opening) or "of" in opening
        is_posed = after.lower in _POSES
        is_doing = after.lower.endswith("ing") and after.tag in ("VBG", "")
        is_unidentified = not _UNIDENTIFIED.isdisjoint(opening)
        is_caption = text.field == "Title" and is_counted and after.lower in _PLACINGS
        if after.letter == "s" and not is_counted:
            continue
        if word.text.istitle() and not (is_counted or is_posed or is_doing):
            # "Women and Employment" is a heading, even among photographs.
            if text[first - 1].lower != "of" or text[first - 2].lower not in _IMAGES:
                continue
        traits = (
            f"word {word.lower}",
            f"group {word.group}",
            f"counted {is_counted} posed {is_posed or is_doing} pictured {pictured}",
            f"capital {word.text.istitle()}",
        )
        is_seen = pictured or is_posed or is_caption or (is_doing and text.field == "Title")
        if word.group in ("job", "gendered-job"):
            if pictured and (is_counted or word.lower.endswith(("s", "men"))):
                yield Finding("pictured-worker", first, index + 1, traits)
        elif word.gender and (is_seen or is_unidentified):
            yield Finding("pictured-gender", first, index + 1, traits, _neutral(word.group))
        elif is_seen or is_unidentified:
            yield Finding("pictured-person", first, index + 1, traits)
        elif word.gender and is_counted:
            yield Finding("unnamed-figure", first, index + 1, traits)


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


def _neutral(group: str) -> str:
    return {"person": "person", "people": "people"}.get(group, "")
