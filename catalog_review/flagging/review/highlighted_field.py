"""A description as pages show it: highlighted, with its flags, its context and its provenance."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.utils.safestring import SafeString

from catalog_review.catalog.models import Field, Revision
from catalog_review.core.accounts.models import User
from catalog_review.core.formats.elements import CLASSIFIED_ELEMENTS
from catalog_review.flagging.analysis.flags import visible_flags
from catalog_review.flagging.analysis.models import (
    STANDING,
    Assessment,
    Flag,
    Outcome,
    Status,
    urgency,
)
from catalog_review.flagging.analysis.phrases import phrases_of
from catalog_review.flagging.review.highlights import (
    Highlight,
    highlight_part,
    mark_of,
    style_of,
)
from catalog_review.flagging.review.passages import Part
from catalog_review.flagging.review.rewording import places_in
from classifiers.codes import BIAS_CODES, CODES, MEANINGS
from classifiers.contract import Span

WORDS_PER_CODE = 8


@dataclass(frozen=True)
class CodedWords:
    words: str
    # For a name: the pronouns, titles and roles that gave it its code.
    evidence: list[str]


@dataclass(frozen=True)
class ContextCode:
    code: str
    meaning: str
    found: list[CodedWords]
    more: int


@dataclass
class HighlightedField:
    field: Field
    phrases: list[list[Flag]]
    assessment: Assessment | None
    # The wording is the source's own, though it may have been restored here.
    inherited: bool
    active: Flag | None = None

    @property
    def not_assessed(self) -> str:
        """Why the absence of flags means nothing here, if that is so."""
        if self.field.element not in CLASSIFIED_ELEMENTS:
            return "Not assessed: the classifiers do not read this kind of field"
        if not self.assessment:
            return "Not assessed yet"
        outcome = Outcome(self.assessment.analysis.outcome)
        return "" if outcome == Outcome.ASSESSED else outcome.label

    @property
    def classified(self) -> bool:
        return self.field.element in CLASSIFIED_ELEMENTS

    @property
    def flags(self) -> list[Flag]:
        return [flag for phrase in self.phrases for flag in phrase]

    @property
    def items(self) -> list[list[Flag]]:
        """The phrases, each split where its flags were given different verdicts."""
        return [
            [flag for flag in phrase if flag.status == status]
            for phrase in self.phrases
            for status in dict.fromkeys(flag.status for flag in phrase)
        ]

    def phrase_of(self, flag: Flag) -> list[Flag]:
        return next(phrase for phrase in self.phrases if flag in phrase)

    def twins_of(self, flag: Flag) -> list[Flag]:
        """The other flags of its phrase that the same verdict would decide."""
        statuses = (flag.status, Status.OPEN) if flag.pending else (flag.status,)
        return [each for each in self.phrase_of(flag) if each != flag and each.status in statuses]

    @property
    def flag_codes(self) -> list[str]:
        return list(dict.fromkeys(flag.code for flag in self.flags))

    @cached_property
    def context_spans(self) -> list[Span]:
        spans = self.assessment.analysis.spans if self.assessment else []
        return [span for span in spans if span.code not in BIAS_CODES]

    def html_for_review(self, parts: Iterable[Part]) -> list[tuple[Part, SafeString]]:
        """Phrases by number, with the context codes and the evidence for a flagged name."""
        current = self.field.current
        marks = [mark_of(span, flagged=False) for span in self.context_spans]
        items = self.items
        for number, item in enumerate(items, 1):
            for flag in item:
                label = str(number) if flag == item[0] and len(items) > 1 else None
                marks += marks_of(flag, current, label, active=flag == self.active)
        for span in self._names_in_active_flag():
            marks += [
                Highlight(*at, "evidence", f"Evidence for {span.code}") for at in span.evidence
            ]
        return [(part, highlight_part(current.text, marks, part.start, part.end)) for part in parts]

    def context_codes(self) -> list[ContextCode]:
        text = self.field.current.text
        by_code: dict[str, dict[str, dict[str, None]]] = defaultdict(dict)
        for span in self.context_spans:
            evidence = by_code[span.code].setdefault(text[span.start : span.end], {})
            evidence.update(dict.fromkeys(text[start:end] for start, end in span.evidence))
        return [
            ContextCode(
                code,
                MEANINGS[code],
                [CodedWords(words, list(by)) for words, by in found.items()][:WORDS_PER_CODE],
                max(0, len(found) - WORDS_PER_CODE),
            )
            for code in CODES
            if (found := by_code.get(code))
        ]

    def _names_in_active_flag(self) -> list[Span]:
        places = places_in(self.field.current, self.active) if self.active else []
        return [
            span
            for span in self.context_spans
            if span.evidence and any(start < span.end and span.start < end for start, end in places)
        ]


def highlight_field(user: User, fields: Sequence[Field]) -> list[HighlightedField]:
    """Fields come with their current revisions."""
    flags = defaultdict(list)
    for flag in visible_flags(user).filter(STANDING, field__in=fields):
        flags[flag.field_id].append(flag)
    assessments = Assessment.objects.filter(field__in=fields).select_related("analysis")
    by_revision = {assessment.revision_id: assessment for assessment in assessments}
    revised = [field for field in fields if not field.current.inherited]
    inherited = set(
        Revision.objects.filter(field__in=revised, author=None).values_list("field", "text")
    )
    return [
        HighlightedField(
            field,
            in_reading_order(flags[field.pk], field.current),
            by_revision.get(field.current_id),
            field.current.inherited or (field.pk, field.current.text) in inherited,
        )
        for field in fields
    ]


def in_reading_order(flags: Iterable[Flag], revision: Revision) -> list[list[Flag]]:
    """Phrases, each led by the flag that matters most. Those whose words have gone come first."""
    ordered = sorted(flags, key=lambda flag: (-urgency(flag.base_priority), -flag.score, flag.pk))
    return sorted(
        phrases_of(ordered),
        key=lambda phrase: min((places_in(revision, flag)[:1], flag.pk) for flag in phrase),
    )


def marks_of(
    flag: Flag, revision: Revision, label: str | None = "", active: bool = False
) -> list[Highlight]:
    """An empty label stands for the flag's code, and None for no label."""
    settled = not flag.pending and flag.status != Status.CONFIRMED
    styles = ["settled" if settled else style_of(flag.code)]
    if active or (flag.pending and not flag.queued):
        styles.append("active" if active else "low")
    title = f"{flag.code}: {flag.get_status_display()}"
    if label == "" and not settled:
        label = flag.code
    return [
        Highlight(start, end, " ".join(styles), title, label or "")
        for start, end in places_in(revision, flag)
    ]
