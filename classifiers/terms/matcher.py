"""From descriptions to the spans of their listed terms, each judged in its context."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from classifiers.contract import Description, Priority, Span
from classifiers.embedded_html import Rendered, rendered_text
from classifiers.languages import ENGLISH
from classifiers.languages.detection import is_in_language, is_surely_in
from classifiers.terms.fitting import fitted, in_number_of, is_wording
from classifiers.terms.inflection import is_ordinary_word
from classifiers.terms.listed import HEADING_FIELDS, ListedTerm, Occurrence, TermIndex, code_for
from classifiers.terms.phrases import term_words, without_article
from classifiers.terms.senses import NAME, QUOTATION, TITLE, Place, Reading, Sense, read_in_context
from classifiers.terms.vocabulary import Entry, vocabulary

# A listed word is no prediction. These only place its flags among the classifier's.
SCORES = {Priority.HIGH: 0.95, Priority.MEDIUM: 0.8, Priority.LOW: 0.5}
_SETTING_NOTES = {
    NAME: "Here it seems to be part of the name of a body, a law, a place or a work.",
    TITLE: "Here it seems to be part of the title of a work.",
    QUOTATION: "Here it is in quotation marks.",
}
_KEEP = "Keep the words, and add context if readers need it."
_DOUBTFUL = "Here it may have a harmless sense."
_NAMES_SHOWN_BY_CAPITALS = ("nl", "fr", "it")
# Descriptions are judged this many at a time, which bounds the memory in use.
_BATCH = 1000


class TermMatcher:
    def __init__(self, terms: Iterable[ListedTerm]) -> None:
        by_language = defaultdict(list)
        # Where two terms of one category match the same words, the earlier gives the flag.
        self._order: dict[ListedTerm, int] = {}
        for term in terms:
            by_language[term.language].append(term)
            self._order[term] = len(self._order)
        self._indexes = {code: TermIndex(code, own) for code, own in by_language.items()}

    def may_match(self, text: str) -> bool:
        """A quick test that most texts fail, and none that has a hit."""
        plain = term_words(rendered_text(text))
        return any(index.may_be_among(plain) for index in self._indexes.values())

    def spans(self, description: Description, fonds: Collection[Hashable] = ()) -> list[Span]:
        return self.search([description], [fonds])[0]

    def search(
        self, descriptions: Sequence[Description], fonds: Sequence[Collection[Hashable]]
    ) -> list[list[Span]]:
        """Hits in order. Within one category, a term inside a longer one is not reported."""
        spans: list[list[Span]] = [[] for _ in descriptions]
        rendered = enumerate(map(Rendered, descriptions))
        with_hits = (
            (number, one, own)
            for number, one in rendered
            if (own := self._occurrences(one.description, fonds[number]))
        )
        while found := list(islice(with_hits, _BATCH)):
            judged = _judged([(one.description, own) for _, one, own in found])
            for (number, one, _), own_spans in zip(found, judged, strict=True):
                text = descriptions[number].text
                # Replacing across a tag would leave its partner unmatched.
                spans[number] = [
                    replace(span, suggestion="") if "<" in text[span.start : span.end] else span
                    for span in one.restored(own_spans)
                ]
        return spans

    def lists(self, words: str) -> list[ListedTerm]:
        """The terms that could have flagged just these words, in some context."""
        description, plain = Description(words, "Access Point"), term_words(words)
        wholes = plain, without_article(plain)
        return [
            found.term
            for index in self._indexes.values()
            for found in index.occurrences(description, plain)
            if term_words(words[found.start : found.end]) in wholes
        ]

    def _occurrences(
        self, description: Description, fonds: Collection[Hashable]
    ) -> list[Occurrence]:
        plain, found = term_words(description.text), []
        for language, index in self._indexes.items():
            own = [
                o
                for o in index.occurrences(description, plain)
                if o.term.except_fonds.isdisjoint(fonds)
            ]
            if own and _may_be_in(language, description):
                found += own
        return sorted(found, key=self._precedence)

    def _precedence(self, found: Occurrence) -> tuple[int, ...]:
        term = found.term
        is_vaguer = not term.headings_only, term.is_shipped, not found.is_as_listed
        return found.start, -found.end, *is_vaguer, self._order[term]


def _may_be_in(language: str, description: Description) -> bool:
    """A short text's language is easily mistaken, so other lists pass over only English."""
    if language == ENGLISH.code:
        return is_in_language(ENGLISH, description)
    return not language or not is_surely_in(ENGLISH, description.text, language)


def _judged(found: Sequence[tuple[Description, list[Occurrence]]]) -> Iterator[tuple[Span, ...]]:
    places = {
        (number, one): Place(number, one.start, one.end, _entry(description.text, one))
        for number, (description, own) in enumerate(found)
        for one in reversed(own)
    }
    read = read_in_context([description for description, _ in found], list(places.values()))
    readings = dict(zip(places, read, strict=True))
    for number, (description, own) in enumerate(found):
        spans = []
        # The shipped list never flags the same words under two topics.
        reached: dict[str | None, int] = defaultdict(int)
        for one in own:
            rivals = (one.term.category, None) if one.term.is_shipped else (one.term.category,)
            if all(one.end > reached[rival] for rival in rivals):
                entry, reading = places[number, one].entry, readings[number, one]
                if span := _span(description, one, entry, reading):
                    reached |= dict.fromkeys(rivals, one.end)
                    spans.append(span)
        yield tuple(spans)


def _entry(text: str, found: Occurrence) -> Entry | None:
    if found.term.headings_only or found.term.language not in ("", ENGLISH.code):
        return None
    language = vocabulary()
    return language.entry_for(text[found.start : found.end]) or language.entry_for(found.form)


def _span(
    description: Description, found: Occurrence, entry: Entry | None, reading: Reading
) -> Span | None:
    term, text = found.term, description.text
    advised = f"{term.reason} {term.advice}".strip()
    span = Span(code_for(term.category), found.start, found.end, advised, priority=term.priority)
    if term.headings_only:
        return replace(span, score=SCORES[term.priority], suggestion=term.suggestion)
    if reading.sense == Sense.OTHER or reading.sense == Sense.DOUBTFUL and term.is_shipped:
        return None
    # "Natives" has an entry, and so exceptions, of its own. It is not flagged as "native" too.
    if term.is_shipped and entry is not vocabulary().entry_for(found.form):
        return None
    if (reading.is_in_personal_name or _follows_a_name(text, found)) and _is_also_a_name(
        found, entry
    ):
        return None
    if reading.setting:
        span.reason = f"{term.reason} {_SETTING_NOTES[reading.setting]} {_KEEP}"
        # Of another list's high terms, any may be a slur.
        if not (entry and entry.is_slur):
            span.priority = Priority.LOW if entry else term.priority.moved(-1)
    # The shipped wordings are for prose, and would make headings that no vocabulary has.
    elif term.suggestion and not (term.is_shipped and description.field in HEADING_FIELDS):
        span = _with_suggestion(span, text, found)
    if reading.sense != Sense.HARMFUL:
        span.priority = Priority.LOW
        span.reason += f" {_DOUBTFUL}" * (reading.sense == Sense.DOUBTFUL)
    return replace(span, score=SCORES[span.priority])


def _follows_a_name(text: str, found: Occurrence) -> bool:
    """For forenames that the English lists lack. German has capitals on all its nouns."""
    language = found.term.language
    if language not in _NAMES_SHOWN_BY_CAPITALS or not text[found.start : found.end].istitle():
        return False
    before = text[max(found.start - 40, 0) : found.start].split(" ")[-2:]
    word = before[0] if len(before) == 2 and not before[1] else ""
    return word.isalpha() and word.istitle() and not is_ordinary_word(word.lower(), language)


def _is_also_a_name(found: Occurrence, entry: Entry | None) -> bool:
    """A listed word that is nothing but a name was listed to find that name."""
    if entry:
        return entry.is_also_a_name
    return found.is_as_listed and is_ordinary_word(found.form.lower(), found.term.language)


def _with_suggestion(span: Span, text: str, found: Occurrence) -> Span:
    """Wording that may not fit becomes advice."""
    wording = listed = found.term.suggestion
    if not is_wording(listed):
        wording = ""
    elif found.term.language in ("", ENGLISH.code):
        wording = in_number_of(text[span.start : span.end], listed, not found.is_as_listed)
    elif not found.is_as_listed:
        wording = ""
    if fit := fitted(text, span.start, span.end, wording):
        return replace(span, start=fit[0], end=fit[1], suggestion=fit[2])
    return replace(span, reason=f"{span.reason} Where it fits, use: {listed.removesuffix('.')}.")
