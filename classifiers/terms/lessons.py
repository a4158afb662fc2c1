"""Learn a term's senses in one archive from the verdicts on its hits, by counting its neighbours.

Counts are used, not weights, so that each flag can say exactly why it moved.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from classifiers.contract import Priority, Span
from classifiers.languages import ENGLISH
from classifiers.terms.matcher import SCORES
from classifiers.terms.phrases import term_words, without_article

BEFORE, AFTER, NEAR, IN_FONDS = "before", "after", "near", "in"
# How many different descriptions must agree. A looser cue needs more.
FEWEST_VERDICTS = {BEFORE: 3, AFTER: 3, NEAR: 5, IN_FONDS: 8}
_NEAR_WORDS, _REACH = 5, 120
_CLAUSE_END = re.compile(r"[.;:!?\n]\s|\n")
_FUNCTION_TAGS = ENGLISH.tables["parts_of_speech"]["function_word"].split()


class Verdict(Enum):
    DISMISSED = auto()
    # The flag was right, but the words stayed. That is no reason to queue more like it.
    KEPT = auto()
    ACTED_ON = auto()


class Cue(NamedTuple):
    code: str
    words: str
    relation: str
    # A word, or the id of a fonds.
    neighbour: str


class Lesson(NamedTuple):
    is_harmful: bool
    descriptions: int


class Case(NamedTuple):
    code: str
    text: str
    start: int
    end: int
    fonds: str


def cues_of(case: Case) -> list[Cue]:
    """The closest first."""
    words = without_article(term_words(case.text[case.start : case.end]))
    before = term_words(_CLAUSE_END.split(case.text[max(case.start - _REACH, 0) : case.start])[-1])
    after = term_words(_CLAUSE_END.split(case.text[case.end : case.end + _REACH])[0])
    nearby = {
        BEFORE: after[:1],
        AFTER: before[-1:],
        NEAR: before[-_NEAR_WORDS:] + after[:_NEAR_WORDS],
    }
    neighbours = [(how, word) for how, own in nearby.items() for word in own if _is_telling(word)]
    neighbours += [(IN_FONDS, case.fonds)] * bool(case.fonds)
    return [Cue(case.code, " ".join(words), *pair) for pair in neighbours]


def _is_telling(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and ENGLISH.tags.get(word) not in _FUNCTION_TAGS


def learn_senses(verdicts: Iterable[tuple[Case, Verdict]]) -> dict[Cue, Lesson]:
    """One verdict the other way ends a lesson, so a mistake is easy to put right."""
    texts: dict[Cue, set[tuple[Verdict, str]]] = defaultdict(set)
    for case, verdict in verdicts:
        for cue in cues_of(case):
            texts[cue].add((verdict, case.text))
    lessons = {}
    for cue, judged in texts.items():
        counts, fewest = Counter(verdict for verdict, _ in judged), FEWEST_VERDICTS[cue.relation]
        if counts[Verdict.DISMISSED] == len(judged) >= fewest:
            lessons[cue] = Lesson(False, len(judged))
        elif counts[Verdict.ACTED_ON] >= fewest and not counts[Verdict.DISMISSED]:
            lessons[cue] = Lesson(True, counts[Verdict.ACTED_ON])
    return lessons


def as_taught(span: Span, text: str, fonds: str, lessons: Mapping[Cue, Lesson]) -> Span:
    """The closest cue decides. A hit is only ever moved into or out of the queue, never dropped."""
    cues = cues_of(Case(span.code, text, span.start, span.end, fonds)) if lessons else ()
    cue = next((cue for cue in cues if cue in lessons), None)
    if not cue or lessons[cue].is_harmful == (span.priority != Priority.LOW):
        return span
    is_harmful, count = lessons[cue]
    # A fonds that is mostly harmless may still hold a slur.
    if span.priority == Priority.HIGH and cue.relation == IN_FONDS:
        return span
    where = (
        "in this collection" if cue.relation == IN_FONDS else f"{cue.relation} “{cue.neighbour}”"
    )
    done, moved = ("acted on", "raised") if is_harmful else ("dismissed", "lowered")
    priority = Priority.MEDIUM if is_harmful else Priority.LOW
    note = f"Your team {done} it {count} times {where}, which has {moved} its priority."
    return replace(span, priority=priority, score=SCORES[priority], reason=f"{span.reason} {note}")
