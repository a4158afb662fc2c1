"""The most frequent words and flagged phrases of a scope, and an example of each phrase."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import F, Max, QuerySet, Sum

from catalog_review.catalog.visibility import public_versions, staff_versions
from catalog_review.evidence.reports.counts.measures import (
    Family,
    Measure,
    Standing,
    standing_of,
)
from catalog_review.evidence.reports.counts.rollups import phrase_group
from catalog_review.evidence.reports.models import PhraseCount
from catalog_review.evidence.reports.scopes import Scope
from catalog_review.flagging.analysis.models import PENDING, UPHELD, Flag, Origin


class CountedPhrase(NamedTuple):
    measure: Measure
    times: int
    seen_in: int | None


def commonest_phrases(scope: Scope, total: Measure, most: int) -> list[CountedPhrase]:
    if scope.leaf:
        own = sorted(scope.counts.breakdown(total).items(), key=lambda row: (-row[1], row[0]))
        return [CountedPhrase(total.ending(phrase), n, scope.key) for phrase, n in own[:most]]
    rows = PhraseCount.objects.filter(scope__in=scope.summed, group=phrase_group(total))
    times = F("count") - F("hidden") if scope.outside else F("count")
    if scope.fonds_ids is None:
        found = rows.values_list("phrase", "seen_in").annotate(times=times)
    else:
        found = rows.values_list("phrase").annotate(seen=Max("seen_in"), times=Sum(times))
    top = found.filter(times__gt=0).order_by("-times", "phrase")[:most]
    return [CountedPhrase(total.ending(phrase), times, seen_in) for phrase, seen_in, times in top]


def examples(scope: Scope, phrases: Iterable[CountedPhrase]) -> dict[Measure, Flag]:
    """A flag for each measure. It is checked now, so a restriction holds before any recount."""
    wanted = {phrase.measure: phrase for phrase in phrases}
    showable = quotable_flags(scope).select_related("revision")
    likely = Flag.objects.filter(unit__in={phrase.seen_in for phrase in wanted.values()})
    columns = ("pk", "origin", "status", "current", "code", "fingerprint")
    ids = {_measure(*facts): pk for pk, *facts in likely.values_list(*columns)}
    flags = showable.filter(pk__in=[ids[measure] for measure in wanted if measure in ids])
    by_id = {flag.pk: flag for flag in flags}
    found = {}
    for measure in wanted:
        if flag := by_id.get(ids.get(measure, 0)) or _search(showable, measure):
            found[measure] = flag
    return found


def quotable_flags(scope: Scope) -> QuerySet[Flag]:
    quotable = public_versions if scope.outside else staff_versions
    present = Flag.objects.filter(scope.within(), field__withdrawn=False, unit__withdrawn=False)
    return present.filter(quotable("revision", "field__"))


def _measure(origin: str, status: str, current: bool, code: str, fingerprint: str) -> Measure:
    return Family.PHRASE.of(standing_of(origin, status, current) or "", code, fingerprint)


def _search(flags: QuerySet[Flag], measure: Measure) -> Flag | None:
    standing, code, fingerprint = measure.parts
    if standing == Standing.MACHINE:
        flags = flags.filter(status__in=PENDING, current=True).exclude(origin=Origin.PERSON)
    else:
        flags = flags.filter(status__in=UPHELD)
    # Not "exact", or the database may walk the index of codes instead of that of phrases.
    same = flags.filter(fingerprint=fingerprint, code__iexact=code)
    return next(iter(same[:1]), None)
