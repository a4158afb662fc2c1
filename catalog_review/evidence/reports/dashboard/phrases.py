"""The most frequent words and flagged phrases of a scope, and an example of each phrase."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import F, QuerySet

from catalog_review.catalog.visibility import public_versions, staff_versions
from catalog_review.evidence.reports.counts.measures import LISTED_TERM, Standing, standing_of
from catalog_review.evidence.reports.models import PhraseCount
from catalog_review.evidence.reports.scopes import Scope
from catalog_review.flagging.analysis.models import PENDING, UPHELD, Flag, Origin


class FlaggedPhrase(NamedTuple):
    measure: str
    times: int
    seen_in: int | None

    @property
    def words(self) -> str:
        return self.measure.rpartition("|")[2]


def commonest_phrases(scope: Scope, group: str, most: int) -> list[FlaggedPhrase]:
    if scope.leaf:
        own = sorted(scope.counts.under(f"{group}|").items(), key=lambda row: (-row[1], row[0]))
        return [
            FlaggedPhrase(f"{group}|{phrase}", times, scope.key) for phrase, times in own[:most]
        ]
    rows = PhraseCount.objects.filter(scope=scope.key, group=group).annotate(
        times=F("count") - F("hidden") if scope.outside else F("count")
    )
    top = rows.filter(times__gt=0).order_by("-times", "phrase")[:most]
    return [
        FlaggedPhrase(f"{group}|{phrase}", times, seen_in)
        for phrase, times, seen_in in top.values_list("phrase", "times", "seen_in")
    ]


def examples(scope: Scope, phrases: Iterable[FlaggedPhrase]) -> dict[str, Flag]:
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


def _measure(origin: str, status: str, current: bool, code: str, fingerprint: str) -> str:
    code = LISTED_TERM if origin == Origin.TERM else code
    return f"phrase|{standing_of(origin, status, current)}|{code}|{fingerprint}"


def _search(flags: QuerySet[Flag], measure: str) -> Flag | None:
    _, standing, code, fingerprint = measure.split("|")
    if standing == Standing.MACHINE:
        flags = flags.filter(status__in=PENDING, current=True).exclude(origin=Origin.PERSON)
    else:
        flags = flags.filter(status__in=UPHELD)
    # Not "exact", or the database may walk the index of codes instead of that of phrases.
    same = {"origin__iexact": Origin.TERM} if code == LISTED_TERM else {"code__iexact": code}
    return next(iter(flags.filter(fingerprint=fingerprint, **same)[:1]), None)
