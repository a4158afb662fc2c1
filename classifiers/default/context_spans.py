"""Spans for the codes that give context: pronouns, roles, names and occupations."""

from classifiers.codes import GENDERED_PRONOUN, GENDERED_ROLE, NON_BINARY, OCCUPATION, UNKNOWN
from classifiers.contract import Span
from classifiers.default.names import Name
from classifiers.default.reading import Reading
from classifiers.default.text import Text

_RULE_BASED = " This comes from a rule, as the training data has no examples."
_NO_EVIDENCE = "No pronoun, title or role here gives this person's gender."
# These are roles wherever they stand.
_PLAIN_ROLES = ("address", "kin", "identity")


def context_spans(reading: Reading, role_threshold: float) -> list[Span]:
    text = reading.text
    spans = []
    for index, code in reading.pronouns:
        reason = f"“{text[index].text}” is a {code.lower()} pronoun."
        if code == NON_BINARY:
            reason = f"“{text[index].text}” is used here as one person's pronoun.{_RULE_BASED}"
        spans.append(Span(GENDERED_PRONOUN, *text.offsets(index, index + 1), reason))
    for index in text.listed:
        word, score = text.words[index], reading.linguistic.item(index, 0)
        if index not in reading.named and (score > role_threshold or word.group in _PLAIN_ROLES):
            reason = f"“{word.text}” is a word for a person that carries a gender."
            spans.append(Span(GENDERED_ROLE, *text.offsets(index, index + 1), reason, score=score))
    for name in reading.names:
        start, end = text.offsets(name.first, name.stop)
        if name.code == UNKNOWN:
            spans.append(Span(UNKNOWN, start, end, _NO_EVIDENCE))
        else:
            spans.append(_gendered_name(text, name, start, end))
    if reading.jobs:
        for first, stop in _runs([index for index in reading.jobs if index not in reading.named]):
            reason = f"“{text.quote(first, stop)}” is a job title."
            spans.append(Span(OCCUPATION, *text.offsets(first, stop), reason))
    return spans


def _gendered_name(text: Text, name: Name, start: int, end: int) -> Span:
    words = " and ".join(dict.fromkeys(f"“{text[index].text}”" for index in name.evidence))
    reason = f"The text refers to this person with {words}."
    return Span(
        name.code,
        start,
        end,
        reason + _RULE_BASED * (name.code == NON_BINARY),
        evidence=tuple(text.offsets(index, index + 1) for index in sorted(name.evidence)),
    )


def _runs(positions: list[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for position in positions:
        if runs and runs[-1][1] == position:
            runs[-1][1] += 1
        else:
            runs.append([position, position + 1])
    return runs
