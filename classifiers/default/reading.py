"""What the first two stages and the rules make of one description."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from classifiers.codes import NON_BINARY
from classifiers.default.crf import JOB, NAME
from classifiers.default.findings.finding import Finding
from classifiers.default.findings.generalizations import generic_pronouns
from classifiers.default.findings.images import unnamed_figures
from classifiers.default.findings.naming import doubtful_names, incomplete_names, lone_proper_nouns
from classifiers.default.findings.portrayal import portrayals
from classifiers.default.findings.relations import MARRIAGE, RELATIONS, relations
from classifiers.default.gender import assign_codes
from classifiers.default.lexicon.people import ANYONE
from classifiers.default.names import Name, find_names, marked_letters
from classifiers.default.pronouns import NON_BINARY_WORDS, non_binary_pronouns
from classifiers.default.text import Batch, Text

_NEARLY_A_NAME = -1.5
_CUES = RELATIONS | MARRIAGE | ANYONE | NON_BINARY_WORDS


@dataclass(slots=True)
class Reading:
    text: Text
    names: list[Name]
    # Positions of words: those in names, titles apart, and those of occupations.
    named: set[int]
    jobs: list[int]
    # The position and the gender code of each pronoun.
    pronouns: list[tuple[int, str]]
    findings: list[Finding]
    # For each word, the first stage's probability of Gendered Role and of Generalization.
    linguistic: np.ndarray


def read(
    batch: Batch, linguistic: np.ndarray, labels: np.ndarray, strength: np.ndarray
) -> Iterator[Reading]:
    """The arrays have one entry for each word of the batch."""
    for text, probabilities, marked, near_misses, jobs, strengths in zip(
        batch.texts,
        batch.by_text(linguistic),
        marked_letters(batch, labels == NAME),
        batch.positions_by_text(lone_proper_nouns(batch) & (strength > _NEARLY_A_NAME)),
        batch.positions_by_text(labels == JOB),
        batch.by_text(strength),
        strict=True,
    ):
        names = find_names(text, marked)
        named: set[int] = set()
        findings: list[Finding] = []
        pronouns = []
        if text.listed:
            words = text.words
            pronouns = [(i, words[i].gender) for i in text.listed if words[i].group == "pronoun"]
        if pronouns:
            findings += generic_pronouns(text, names)
        has_cue = not _CUES.isdisjoint(text.vocabulary)
        if has_cue:
            pronouns += [(index, NON_BINARY) for index in non_binary_pronouns(text, names)]
        if names:
            if pronouns or (text.listed and any(text.words[i].gender for i in text.listed)):
                impersonal = {finding.first for finding in findings}
                assign_codes(text, names, sorted(p for p in pronouns if p[0] not in impersonal))
            is_any_doubtful = False
            for name in names:
                named.update(name.given, name.surname)
                is_any_doubtful |= bool(name.titles) or name.is_partial
            if is_any_doubtful:
                findings += incomplete_names(text, names, strengths)
        if near_misses:
            findings += doubtful_names(
                text, [i for i in near_misses if i not in named], named, strengths
            )
        # Most descriptions have none of the words that the other rules start from.
        if text.listed or has_cue:
            findings += relations(text, names)
            findings += unnamed_figures(text, named)
            findings += portrayals(text)
        if findings and '"' in text.letters:
            findings = [found for found in findings if not _is_in_a_title(text, found)]
        yield Reading(text, names, named, jobs, pronouns, findings, probabilities)


def _is_in_a_title(text: Text, finding: Finding) -> bool:
    """A quoted "Mrs Reid" is still a person, where a quoted "Lord Reid" may be a bull."""
    is_person = text[finding.first].lower in ("mr", "mrs", "miss", "dr")
    return finding.first in text.in_work_titles and not is_person
