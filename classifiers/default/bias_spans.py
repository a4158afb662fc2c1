"""Spans and reasons for the codes that ask for a decision."""

import numpy as np

from classifiers.codes import GENERALIZATION
from classifiers.contract import Span
from classifiers.default.findings.finding import Finding
from classifiers.default.findings.generalizations import gendered_word
from classifiers.default.reading import Reading
from classifiers.default.reasons import FORMS
from classifiers.default.svm import finding_ids, wording_ids
from classifiers.default.text import EDGE, Text
from classifiers.default.tokens import MARGIN
from classifiers.default.words import FUNCTION_TAGS, columns_of
from classifiers.dictionary import word_set

# Beside a description's best finding, others are shown if they weigh this share of it.
_SHARE_OF_BEST = 0.6
# The score of a word that is a Generalization by definition, unless the tagger gives more.
_RULE_SCORE = 0.5
_STUDY = word_set("degree degrees graduated graduating awarded received obtained studied thesis")


def span_of(text: Text, finding: Finding, code: str, score: float) -> Span:
    form = FORMS[finding.form]
    reason = form.reasons[code].format(text.quote(finding.first, finding.stop))
    offsets = text.offsets(finding.first, finding.stop)
    return Span(code, *offsets, reason, form.kind, score, finding.suggestion)


def weighed_spans(reading: Reading, code: str, weights: np.ndarray, score: float) -> list[Span]:
    """What an Omission or Stereotype flag points at, best first."""
    text = reading.text
    findings = [finding for finding in reading.findings if code in FORMS[finding.form].reasons]
    if not findings and text.words:
        findings = [heaviest_words(text, weights)]
    if len(findings) < 2:
        return [span_of(text, finding, code, score) for finding in findings]
    weighed = [(sum(map(weights.item, finding_ids(f, text.field))), f) for f in findings]
    weighed.sort(key=lambda pair: (code not in FORMS[pair[1].form].always, -pair[0]))
    enough = max(weight for weight, _ in weighed) * _SHARE_OF_BEST
    spans: list[Span] = []
    taken: set[int] = set()
    for weight, finding in weighed:
        words = range(finding.first, finding.stop)
        form = FORMS[finding.form]
        is_alike = form.kind == "gender-from-image" and finding.form == weighed[0][1].form
        is_wanted = not spans or weight >= enough or is_alike or code in form.always
        if is_wanted and taken.isdisjoint(words):
            taken.update(words)
            spans.append(span_of(text, finding, code, score))
    return spans


def heaviest_words(text: Text, weights: np.ndarray) -> Finding:
    """The word that did most to raise the margin, with the next if that belongs with it."""
    by_word = np.zeros(len(text.words))
    columns = columns_of(text.words + [EDGE] * MARGIN)
    for length, ids in enumerate(wording_ids(columns, np.arange(len(by_word))), 1):
        # A phrase's weight is shared among its words.
        by_word += np.convolve(weights[ids], np.ones(length) / length)[: len(by_word)]
    says_something = [
        word.text[:1].isalpha() and word.tag not in FUNCTION_TAGS for word in text.words
    ]
    is_written = [bool(word.text.strip()) for word in text.words]
    first = int((by_word + 100 * np.add(says_something, is_written, dtype=int)).argmax())
    has_next = first + 1 < len(by_word) and says_something[first + 1]
    has_next &= text[first].text.istitle() == text[first + 1].text.istitle()
    return Finding("weighted-words", first, first + 1 + (has_next and by_word.item(first + 1) > 0))


def generalizations(reading: Reading) -> list[tuple[float, Finding]]:
    """Each word that may be a Generalization, with its probability, best first."""
    text = reading.text
    scored = [(_RULE_SCORE, found) for found in reading.findings if found.form == "generic-he"]
    pictured = {
        found.stop - 1: found for found in reading.findings if found.form == "pictured-gender"
    }
    for index in text.listed:
        word = text[index]
        if word.group in ("pronoun", "job") or index in reading.named or _is_label(text, index):
            continue
        score = float(reading.linguistic[index, 1])
        finding = gendered_word(text, index)
        if index in pictured and finding.form != "gendered-job":
            finding = pictured[index]
        elif GENERALIZATION in FORMS[finding.form].always:
            score = max(score, _RULE_SCORE)
        elif word.gender and word.group != "rank":
            continue
        scored.append((score, finding))
    return sorted(scored, key=lambda pair: -pair[0])


def _is_label(text: Text, index: int) -> bool:
    """Part of a code or of the name of a body or a place: "Boston, MA", "Cowboy Museum"."""
    word, after = text[index], text[index + 1]
    if '"' in text.letters and index in text.in_work_titles:
        return True
    if word.lower in ("master", "masters", "bachelor"):
        return after.lower not in ("of", "in", "degree") and text[index + 2].lower != "degree"
    if word.group == "degree":
        is_state = text[index - 1].letter == "," and text[index - 2].letter in "LNC"
        nearby = text.lowers[max(0, index - 12) : index + 12]
        return "." not in word.text and (
            _STUDY.isdisjoint(nearby) or is_state and word.text == "MA"
        )
    is_in_title = after.letter == "s" and text[index + 2].letter in "CH"
    return word.text[0].isupper() and (after.letter == "H" or is_in_title)
