"""The most frequent words and flagged phrases of a scope, and an example of each phrase."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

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


def commonest_phrases(scope: Scope, totals: Sequence[Measure], most: int) -> list[CountedPhrase]:
    """For outside readers the counts are the same, but wording that is never public is left out."""
    if scope.leaf:
        own = [
            CountedPhrase(total.ending(phrase), times, scope.key)
            for total in totals
            for phrase, times in scope.counts.breakdown(total).items()
        ]
        return sorted(own, key=lambda each: (-each.times, each.measure.parts[-1]))[:most]
    groups = {phrase_group(total): total for total in totals}
    rows = PhraseCount.objects.filter(scope__in=scope.summed, group__in=groups)
    figures: dict[str, Any] = {"times": F("count"), "unseen": F("hidden"), "seen": F("seen_in")}
    if scope.fonds_ids is not None:
        figures = {"times": Sum("count"), "unseen": Sum("hidden"), "seen": Max("seen_in")}
    found: QuerySet[Any, Any] = rows.values("group", "phrase").annotate(**figures)
    top = found.filter(times__gt=F("unseen") if scope.outside else 0).order_by("-times", "phrase")
    return [
        CountedPhrase(groups[row["group"]].ending(row["phrase"]), row["times"], row["seen"])
        for row in top[:most]
    ]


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
