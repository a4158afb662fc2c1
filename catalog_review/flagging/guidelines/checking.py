"""The draft checker. It only reads the database, so it never waits for an import's writes."""

from collections import defaultdict
from dataclasses import dataclass

from django.utils.safestring import SafeString

from catalog_review.core.formats.elements import ELEMENTS, TRAINED_ELEMENTS
from catalog_review.flagging.analysis.active_model import active_classifier
from catalog_review.flagging.guidelines.contents import Page, all_pages
from catalog_review.flagging.guidelines.shipped import slug_for
from catalog_review.flagging.review.highlights import highlight, mark_of
from catalog_review.flagging.terms.scanning import term_spans
from classifiers.codes import BIAS_CODES, CODES
from classifiers.contract import Description, Span

FIELD_CHOICES = [(element, ELEMENTS[element]) for element in TRAINED_ELEMENTS]


@dataclass(frozen=True)
class Concern:
    """Words that deserve a second look, however often and under however many codes they occur."""

    words: str
    codes: list[str]
    reasons: list[str]
    suggestion: str
    page: Page


@dataclass(frozen=True)
class Check:
    highlighted: SafeString
    concerns: list[Concern]
    # The page of each code that only gives context, and the words that have the code.
    context: list[tuple[Page, list[str]]]
    assessed: bool


def check_draft(text: str, element: str) -> Check:
    description = Description(text, ELEMENTS[element])
    [prediction] = active_classifier().classify([description])
    [term_hits] = term_spans([description])
    pages = {page.slug: page for page in all_pages()}
    flagged: dict[tuple[str, str], list[Span]] = defaultdict(list)
    context: dict[str, list[str]] = defaultdict(list)
    marks = []
    for span in sorted([*prediction.spans, *term_hits], key=lambda span: span.start):
        words, slug = text[span.start : span.end], slug_for(span.code, span.kind)
        is_flag = span.code in BIAS_CODES or span.code not in CODES
        marks.append(mark_of(span, is_flag))
        if is_flag:
            flagged[words.casefold(), slug].append(span)
        else:
            context[slug].append(words)
    return Check(
        highlight(text, marks),
        [_concern(text, spans, pages[slug]) for (_, slug), spans in flagged.items()],
        [(pages[slug], list(dict.fromkeys(words))) for slug, words in context.items()],
        prediction.assessed,
    )


def _concern(text: str, spans: list[Span], page: Page) -> Concern:
    return Concern(
        text[spans[0].start : spans[0].end],
        list(dict.fromkeys(span.code for span in spans)),
        list(dict.fromkeys(span.reason for span in spans)),
        next((span.suggestion for span in spans if span.suggestion), ""),
        page,
    )
