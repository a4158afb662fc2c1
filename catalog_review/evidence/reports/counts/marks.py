"""Reads units and makes a mark for each thing counted. Sums and lists both start here."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from django.db.models import F, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from catalog_review.catalog.models import Field, Unit
from catalog_review.catalog.visibility import public_fields, public_units, public_versions
from catalog_review.catalog.words import words_of
from catalog_review.core.database import batched
from catalog_review.core.formats.elements import CLASSIFIED_ELEMENTS
from catalog_review.evidence.reports.counts.measures import (
    FINDINGS,
    LISTED_TERM,
    NO_KIND,
    UNDATED,
    WAITING,
    Standing,
    decade_of,
    standing_of,
)
from catalog_review.flagging.analysis.models import PENDING, Flag, Origin, Outcome, unpack_spans
from catalog_review.flagging.review.models import Decision
from classifiers.codes import (
    BIAS_CODES,
    GENDERED_PRONOUN,
    GENDERED_ROLE,
    NAME_CODES,
    OMISSION,
    STEREOTYPE,
)

Place = tuple[int, int]
# The unit, the measure, the field if any, and in it a flag's id or the place of some words.
Mark = tuple[int, str, int | None, int | Place | None]

VERDICTS = {
    (Origin.MODEL, Standing.CONFIRMED): "correct",
    (Origin.MODEL, Standing.DISMISSED): "extra",
    (Origin.PERSON, Standing.CONFIRMED): "missed",
}


def marks_of(unit_ids: Sequence[int]) -> Iterator[Mark]:
    yield from _unit_marks(unit_ids)
    yield from _field_marks(unit_ids)
    yield from _flag_marks(unit_ids)


def _unit_marks(unit_ids: Sequence[int]) -> Iterator[Mark]:
    units = Unit.objects.filter(pk__in=unit_ids, withdrawn=False).annotate(public=public_units())
    for unit, languages, public in units.values_list("pk", "material_languages", "public"):
        yield unit, "units", None, None
        if public:
            yield unit, "public", None, None
        for language in set(languages):
            yield unit, f"language|{language}", None, None


def _field_marks(unit_ids: Sequence[int]) -> Iterator[Mark]:
    fields = Field.objects.filter(
        Q(element__in=CLASSIFIED_ELEMENTS) | Q(current__author__isnull=False),
        unit__in=unit_ids,
        withdrawn=False,
        unit__withdrawn=False,
    ).annotate(public=public_fields(), fresh=Q(assessment__revision=F("current")))
    rows = fields.values_list(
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
    for unit, field, element, public, imported, author, year, text, fresh, outcome, spans in rows:
        if author:
            how = "revised" if imported else "added"
            yield unit, f"changed|{how}", field, None
            if public:
                yield unit, f"public-changed|{how}", field, None
        elif public:
            yield unit, f"public-written|{year or UNDATED}", field, None
        if element not in CLASSIFIED_ELEMENTS:
            continue
        if not fresh or outcome != Outcome.ASSESSED:
            yield unit, f"unread|{outcome if fresh else WAITING}", field, None
            continue
        yield unit, "assessed", field, None
        yield unit, f"assessed-field|{element}", field, None
        yield unit, f"assessed-period|{decade_of(year)}", field, None
        for measure, place in _context(text, spans, public):
            yield unit, measure, field, place


def _context(text: str, packed_spans: list[list], public: bool) -> Iterator[tuple[str, Place]]:
    names = set()
    for span in unpack_spans(packed_spans):
        if span.code in BIAS_CODES:
            continue
        place, words = (span.start, span.end), _spelled(text[span.start : span.end])
        if span.code in NAME_CODES:
            if (span.code, words) in names:
                continue
            names.add((span.code, words))
        yield f"code|{span.code}", place
        if span.code in (GENDERED_PRONOUN, GENDERED_ROLE):
            yield f"word|{span.code}|{words}", place
            if not public:
                yield f"hidden|word|{span.code}|{words}", place


@lru_cache(maxsize=4096)
def _spelled(words: str) -> str:
    return " ".join(words_of(words))


def _flag_marks(unit_ids: Sequence[int]) -> Iterator[Mark]:
    flags = Flag.objects.filter(unit__in=unit_ids, field__withdrawn=False)
    rows = flags.filter(field__unit__withdrawn=False).annotate(
        public=public_versions("revision", "field__"), restricted=F("revision__restriction")
    )
    columns = ("id", "unit", "field", "origin", "code", "kind", "fingerprint", "status", "current")
    found = list(
        rows.values_list(*columns, "element", "written_year", "public", "restricted", named=True)
    )
    days = _days_decided([flag.id for flag in found if flag.status not in PENDING])
    overlaps: dict[tuple[int, int, str], set[str]] = defaultdict(set)
    for flag in found:
        if not (standing := standing_of(flag.origin, flag.status, flag.current)):
            continue
        code = LISTED_TERM if flag.origin == Origin.TERM else flag.code
        kind = flag.kind or NO_KIND
        measures = [f"flag|{standing}|{code}", f"status|{flag.status}"]
        if flag.status in PENDING:
            measures.append("todo")
        elif flag.id in days:
            measures.append(f"decided|{days[flag.id]}")
        if code in BIAS_CODES and (verdict := VERDICTS.get((flag.origin, standing))):
            measures += [
                f"judged|{verdict}|{code}",
                f"judged-kind|{verdict}|{kind}",
            ]
        if standing in FINDINGS and not flag.restricted:
            phrase = f"phrase|{standing}|{code}|{flag.fingerprint}"
            measures += [phrase] if flag.public else [phrase, f"hidden|{phrase}"]
        if standing in FINDINGS and code != LISTED_TERM:
            measures += [
                f"kind|{standing}|{kind}",
                f"field|{standing}|{flag.element}",
                f"period|{standing}|{decade_of(flag.written_year)}",
            ]
            if code in (OMISSION, STEREOTYPE):
                overlaps[flag.unit, flag.field, standing].add(code)
        for measure in measures:
            yield flag.unit, measure, flag.field, flag.id
    for (unit, field, side), codes in overlaps.items():
        yield unit, f"overlap|{side}|{'both' if len(codes) > 1 else codes.pop()}", field, None


def _days_decided(flag_ids: list[int]) -> dict[int, str]:
    days = {}
    for batch in batched(flag_ids, 5000):
        latest = Decision.objects.filter(flag__in=batch, superseded_by=None)
        in_force = Coalesce("restores__decided_at", "decided_at")
        for flag_id, moment in latest.values_list("flag", in_force):
            days[flag_id] = timezone.localdate(moment).isoformat()
    return days
