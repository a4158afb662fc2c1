"""Spans for the codes that give context: pronouns, roles, names and occupations."""

from collections.abc import Iterator

import numpy as np

from classifiers.codes import GENDERED_PRONOUN, GENDERED_ROLE, NON_BINARY, OCCUPATION, UNKNOWN
from classifiers.contract import Span
from classifiers.engine.batch import Batch, Text
from classifiers.engine.names import Name
from classifiers.engine.parsing import name_key
from classifiers.models.tagged import TaggedBatch

_RULE_BASED = " This comes from a rule, as the training data has no examples."
_NO_EVIDENCE = "No pronoun, title or role here gives this person's gender."
# These are roles wherever they stand.
_PLAIN_ROLES = ("address", "kin", "identity")


def context_spans(tagged: TaggedBatch, role_threshold: float) -> Iterator[list[Span]]:
    """The spans of each text."""
    batch = tagged.batch
    roles = batch.by_text(tagged.language.find("possible_role", batch), int)
    jobs = tagged.jobs[~batch.has(frozenset(["name_word"]), tagged.jobs)]
    firsts, stops = jobs[~np.isin(jobs - 1, jobs)], jobs[~np.isin(jobs + 1, jobs)] + 1
    job_titles = batch.by_text(zip(firsts.tolist(), stops.tolist(), strict=True), min)
    for parse, own_roles, own_job_titles in zip(tagged.parses, roles, job_titles, strict=True):
        text, spans = parse.text, []
        for at, code in parse.pronouns:
            reason = f"“{batch.words[at].text}” is a {code.lower()} pronoun."
            if code == NON_BINARY:
                reason = (
                    f"“{batch.words[at].text}” is used here as one person's pronoun.{_RULE_BASED}"
                )
            spans.append(Span(GENDERED_PRONOUN, *batch.offsets(text, at, at + 1), reason))
        for at in own_roles:
            word, score = batch.words[at], tagged.linguistic.item(at, 0)
            if score > role_threshold or word.group in _PLAIN_ROLES:
                reason = f"“{word.text}” is a word for a person that carries a gender."
                spans.append(
                    Span(GENDERED_ROLE, *batch.offsets(text, at, at + 1), reason, "", score)
                )
        spans += [_name_span(batch, text, name) for name in parse.names]
        for first, stop in own_job_titles:
            offsets = batch.offsets(text, first, stop)
            spans.append(Span(OCCUPATION, *offsets, f"“{text.quote(*offsets)}” is a job title."))
        yield spans


def _name_span(batch: Batch, text: Text, name: Name) -> Span:
    offsets = batch.offsets(text, name.first, name.stop)
    key = "" if name.is_partial else name_key(batch, name)
    if name.code == UNKNOWN:
        return Span(UNKNOWN, *offsets, _NO_EVIDENCE, name_key=key)
    words = " and ".join(dict.fromkeys(f"“{batch.words[at].text}”" for at in name.evidence))
    reason = f"The text refers to this person with {words}." + _RULE_BASED * (
        name.code == NON_BINARY
    )
    evidence = tuple(batch.offsets(text, at, at + 1) for at in sorted(name.evidence))
    return Span(name.code, *offsets, reason, evidence=evidence, name_key=key)
