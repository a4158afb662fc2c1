"""List each occurrence of a measure in some units, for both counting and drilling down."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from django.db.models import F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from pydantic_core import from_json

from catalog_review.catalog.models import Field, Revision, Unit
from catalog_review.catalog.visibility import public_fields, public_units, public_versions
from catalog_review.catalog.words import words_of
from catalog_review.core.database import batched, id_list, plain_rows
from catalog_review.core.formats.elements import CLASSIFIED_ELEMENTS
from catalog_review.evidence.reports.counts.measures import (
    ASSESSED,
    CHARTED,
    NO_KIND,
    PUBLIC,
    TO_DECIDE,
    UNDATED,
    UNITS,
    WAITING,
    Family,
    Measure,
    Standing,
    decade_of,
    kind_of_work,
    standing_of,
)
from catalog_review.flagging.analysis.models import (
    OFF,
    PENDING,
    QUEUED,
    Flag,
    Origin,
    Outcome,
    spans_in,
)
from catalog_review.flagging.analysis.phrases import PHRASE_COLUMNS, phrases_of
from catalog_review.flagging.review.models import Decision
from classifiers.codes import (
    BIAS_CODES,
    GENDERED_PRONOUN,
    GENDERED_ROLE,
    NAME_CODES,
    OMISSION,
    STEREOTYPE,
)
from classifiers.contract import Span
from classifiers.topics import GENDER, topic_of

Place = tuple[int, int]
# A flag's id, or the place of some words.
Detail = int | Place | None
# The unit, the measure, the field if any, and what in that field.
Occurrence = tuple[int, Measure, int | None, Detail]

_ASSESSED = Outcome.ASSESSED.value
VERDICTS = {
    (Origin.MODEL, Standing.CONFIRMED): "correct",
    (Origin.MODEL, Standing.DISMISSED): "extra",
    (Origin.PERSON, Standing.CONFIRMED): "missed",
}


def occurrences_in(unit_ids: Sequence[int]) -> Iterator[Occurrence]:
    yield from _of_units(unit_ids)
    yield from _of_fields(unit_ids)
    yield from _of_flags(unit_ids)


def _of_units(unit_ids: Sequence[int]) -> Iterator[Occurrence]:
    units = Unit.objects.filter(pk__in=id_list(unit_ids), withdrawn=False).annotate(
        public=public_units()
    )
    for unit, languages, public in plain_rows(
        units.values_list("pk", "material_languages", "public")
    ):
        yield unit, UNITS, None, None
        if public:
            yield unit, PUBLIC, None, None
        for language in set(from_json(languages)):
            yield unit, Family.LANGUAGE.of(language), None, None


def _of_fields(unit_ids: Sequence[int]) -> Iterator[Occurrence]:
    fields = Field.objects.filter(
        Q(element__in=CLASSIFIED_ELEMENTS) | Q(current__author__isnull=False),
        unit__in=id_list(unit_ids),
        withdrawn=False,
        unit__withdrawn=False,
    ).annotate(public=public_fields(), fresh=Q(assessment__revision=F("current")))
    values = fields.values_list(
        "unit",
        "pk",
        "element",
        "public",
        "imported",
        "current__author",
        "current__written_year",
        "current__text",
        "fresh",
        "assessment__analysis__outcome",
        "assessment__analysis__packed_spans",
    )
    rows = plain_rows(values)
    restored = _back_as_inherited([row[1] for row in rows if row[4] and row[5]])
    for unit, field, element, public, imported, author, year, text, fresh, outcome, stored in rows:
        if author and field not in restored:
            how = "revised" if imported else "added"
            yield unit, Family.CHANGED.of(how), field, None
            if public:
                yield unit, Family.PUBLIC_CHANGED.of(how), field, None
        elif public:
            yield unit, _written_in(year), field, None
        if element not in CLASSIFIED_ELEMENTS:
            continue
        if not fresh or outcome != _ASSESSED:
            yield unit, Family.NOT_ASSESSED.of(outcome if fresh else WAITING), field, None
            continue
        for measure in _of_an_assessed_field(element, year):
            yield unit, measure, field, None
        for measure, place in _context(text, spans, public) if (spans := spans_in(stored)) else ():
            yield unit, measure, field, place


@cache
def _written_in(year: int | None) -> Measure:
    return Family.PUBLIC_WRITTEN.of(str(year or UNDATED))


@cache
def _of_an_assessed_field(element: str, year: int | None) -> tuple[Measure, ...]:
    return ASSESSED, Family.ASSESSED_FIELD.of(element), Family.ASSESSED_PERIOD.of(decade_of(year))


def _back_as_inherited(field_ids: list[int]) -> set[int]:
    """Those of these revised fields whose revisions have been undone."""
    inherited = Revision.objects.filter(field=OuterRef("pk"), author=None).order_by("-sequence")
    same = Field.objects.filter(current__text=Subquery(inherited.values("text")[:1]))
    return {
        field_id
        for batch in batched(field_ids, 5000)
        for field_id in same.filter(pk__in=batch).values_list("pk", flat=True)
    }


def _context(text: str, spans: list[Span], public: bool) -> Iterator[tuple[Measure, Place]]:
    names = set()
    for span in spans:
        if span.code in BIAS_CODES:
            continue
        place, words = (span.start, span.end), _normalised(text[span.start : span.end])
        if span.code in NAME_CODES:
            if (span.code, words) in names:
                continue
            names.add((span.code, words))
        yield Family.CODE.of(span.code), place
        if span.code in (GENDERED_PRONOUN, GENDERED_ROLE):
            yield (word := Family.WORD.of(span.code, words)), place
            if not public:
                yield word._replace(hidden=True), place


@lru_cache(maxsize=4096)
def _normalised(words: str) -> str:
    return " ".join(words_of(words))


def _of_flags(unit_ids: Sequence[int]) -> Iterator[Occurrence]:
    flags = Flag.objects.filter(unit__in=id_list(unit_ids), field__withdrawn=False)
    rows = flags.filter(field__unit__withdrawn=False).annotate(
        public=public_versions("revision", "field__"), restricted=F("revision__restriction")
    )
    columns = (
        *("id", "unit", "origin", "code", "kind", "status", "current", "priority", "element"),
        *("written_year", "public", "restricted"),
    )
    found = list(rows.exclude(priority=OFF).values_list(*columns, *PHRASE_COLUMNS, named=True))
    queued = (f for f in found if f.current and f.status in PENDING and f.priority in QUEUED)
    for phrase in phrases_of(queued):
        first, topics = phrase[0], sorted({topic_of(flag.code) for flag in phrase})
        work = Family.WORK.of(min(kind_of_work(flag.kind, flag.code) for flag in phrase))
        for measure in (TO_DECIDE, TO_DECIDE.about(*topics), work, work.about(*topics)):
            yield first.unit, measure, first.field_id, first.id
    days = _days_decided([flag.id for flag in found if flag.status not in PENDING])
    overlaps: dict[tuple[int, int, str], set[str]] = defaultdict(set)
    for flag in found:
        if not (standing := standing_of(flag.origin, flag.status, flag.current)):
            continue
        code, kind = flag.code, flag.kind or NO_KIND
        measures = [Family.STATUS.of(flag.status)]
        if flag.status in PENDING:
            measures.append(Family.PRIORITY.of(flag.priority))
        if not flag.public:
            measures += [measure._replace(hidden=True) for measure in measures]
        measures.append(Family.FLAG.of(standing, code))
        if flag.id in days:
            measures.append(Family.DECIDED.of(days[flag.id]))
        if code in BIAS_CODES and (verdict := VERDICTS.get((flag.origin, standing))):
            measures += [Family.JUDGED.of(verdict, code), Family.JUDGED_KIND.of(verdict, kind)]
        if standing in CHARTED:
            measures += [
                Family.FIELD.of(standing, flag.element),
                Family.PERIOD.of(standing, decade_of(flag.written_year)),
            ]
            if flag.origin != Origin.TERM:
                measures.append(Family.KIND.of(standing, kind))
            if code in (OMISSION, STEREOTYPE):
                overlaps[flag.unit, flag.field_id, standing].add(code)
        measures += [measure.about(topic_of(code)) for measure in measures]
        if standing in CHARTED and not flag.restricted:
            words = Family.PHRASE.of(standing, code, flag.fingerprint)
            measures += [words] if flag.public else [words, words._replace(hidden=True)]
        for measure in measures:
            yield flag.unit, measure, flag.field_id, flag.id
    for (unit, field, side), codes in overlaps.items():
        overlap = Family.OVERLAP.of(side, "both" if len(codes) > 1 else codes.pop())
        yield unit, overlap, field, None
        yield unit, overlap.about(GENDER), field, None


def _days_decided(flag_ids: list[int]) -> dict[int, str]:
    days = {}
    for batch in batched(flag_ids, 5000):
        latest = Decision.objects.filter(flag__in=batch, superseded_by=None)
        in_force = Coalesce("restores__decided_at", "decided_at")
        for flag_id, moment in latest.values_list("flag", in_force):
            days[flag_id] = timezone.localdate(moment).isoformat()
    return days
