"""What a description chooses to say of a man, or of a woman."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from classifiers.codes import FEMININE, MASCULINE
from classifiers.default.findings.finding import Finding
from classifiers.default.text import Text
from classifiers.dictionary import word_set

_HONOURS = word_set("""
    knighted knighthood knight baronetcy honorary fellow obe cbe mbe kbe kcb frs frse o.b.e c.b.e
    m.b.e c.b f.r.s companion d.s.o dso f.r.s.e
""")
_ACCLAIM = word_set("""
    elected distinction distinguished eminent renowned celebrated honour honor honoured honored
    award awards prizes prizeman medallist rector presidency peerage honours honors medal medals
    fellowship prize laude president scholarship decorations freedom
""")
_STANDING = _HONOURS | _ACCLAIM
_HONOUR_TAIL = re.compile(r"(?:[CHLNA]|ow?(?=[CHLNA])){0,8}")
_HONOUR_HEAD = re.compile(r"[CHLN]{0,3}$")

_LOOKS = "pretty|beautiful|attractive|charming|lovely|handsome|elegant|graceful|petite|vivacious"
_VIRTUES = "devoted|dutiful|loving|loyal|faithful|supportive|good|doting|gracious|perfect"
_WOMEN = "wom[ae]n|girls?|lady|ladies|wife|wives|daughters?|mother|bride|widow|blonde|brunette"
_DOMESTIC = re.compile(
    rf"""\b(?:
      (?P<looks>(?:{_LOOKS}),?\ (?:\w+\ ){{0,2}}?(?:{_WOMEN}|hostess)
        | she\ was\ (?:\w+\ ){{0,2}}?(?:{_LOOKS}|beauty)
        | her\ (?:great\ |good\ )?(?:beauty|looks|charm))
    | (?P<home>(?:{_VIRTUES})\ (?:wife(?:\ and\ mother)?|mother|daughter|hostess)
        | wife\ and\ mother | (?:a|was)\ (?:housewife|homemaker|spinster)
        | mother\ of\ (?:two|three|four|five|six|seven|eight|nine|ten)
        | kept\ house | (?:ran|managed|kept)\ the\ (?:house(?:hold)?|home)
        | (?:domestic|household|wifely)\ duties | never\ married
        | (?:herself|her\ life|her\ time)\ to\ (?:her\ |the\ )?(?:family|home|children|husband)
        | (?:rais(?:ing|ed)|car(?:ing|ed)\ for|look(?:ing|ed)\ after)
          \ (?:her|their|the)\ (?:\w+\ )?(?:children|family))
    | (?P<helpmate>her\ husband['’]s\ (?:work|career|research|ministry|success)
        | (?:support|accompan|assist|help|follow)(?:ed|ied|ing|ying)\ her\ husband)
    )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_DOMESTIC_CUES = word_set(f"{_LOOKS}|{_VIRTUES}".replace("|", " ")) | word_set("""
    beauty looks charm mother housewife homemaker spinster house household duties never husband
    family home children
""")
# How far back, in words, the person that a phrase describes is looked for.
_REACH = 80
_PHRASE = 6


def portrayals(text: Text) -> Iterator[Finding]:
    if not text.listed:
        return
    yield from _honours(text)
    if any(text.words[index].gender == FEMININE for index in text.listed):
        yield from _domestic(text)


def _domestic(text: Text) -> Iterator[Finding]:
    stop = 0
    for cue in text.find(_DOMESTIC_CUES):
        if cue < stop:
            continue
        around = text.offsets(max(stop, cue - _PHRASE), min(cue + _PHRASE, len(text.words)))
        if found := _DOMESTIC.search(text.source, *around):
            first = bisect_right(text.bounds, found.start()) // 2
            if first > cue:
                continue
            stop = bisect_right(text.bounds, found.end() - 1) // 2 + 1
            is_title = text[stop - 1].text.istitle()
            if not is_title and _gender_described(text, stop) == FEMININE:
                yield Finding(f"woman-{found.lastgroup}", first, stop)


def _honours(text: Text) -> Iterator[Finding]:
    reached = count = 0
    for index in text.find(_STANDING):
        lower = text[index].lower
        if index < reached:
            continue
        if lower in ("fellow", "knight", "companion", "president", "freedom") and text[
            index + 1
        ].lower not in ("of", "commander", "bachelor"):
            continue
        if lower == "knight" and text[index + 1].lower == "of" and text[index + 2].lower != "the":
            continue
        gender = _gender_described(text, index)
        if gender == FEMININE:
            continue
        head = _HONOUR_HEAD.search(text.letters, max(reached, index - 3), index)
        tail = _HONOUR_TAIL.match(text.letters, index + 1)
        assert head and tail
        reached = tail.end() + (
            lower == "honorary" and text[index + 1].tag.startswith("NN") and not tail[0]
        )
        if gender == MASCULINE:
            form, count = "honour" if lower in _HONOURS else "acclaim", count + 1
            yield Finding(form, head.start(), reached, (f"word {lower}", f"number {min(count, 4)}"))


def _gender_described(text: Text, stop: int) -> str:
    """The gender of the nearest earlier word that has one, preferring pronouns and titles."""
    words = [word for word in text.words[max(0, stop - _REACH) : stop + 4] if word.gender]
    if text[stop - 1].gender == FEMININE:
        return FEMININE
    pronouns = [word for word in words if word.group in ("pronoun", "address")]
    return (pronouns or words)[-1].gender if words else ""
