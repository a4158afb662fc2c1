"""Choose the funding report's examples: confirmed or high-priority flags on public wording."""

from collections.abc import Iterator
from dataclasses import dataclass

from catalog_review.core.text.excerpts import Excerpt, excerpt
from catalog_review.evidence.reports.counts.tallies import Tally
from catalog_review.evidence.reports.dashboard.phrases import quotable_flags
from catalog_review.evidence.reports.document.quoting import before_and_after, masked
from catalog_review.evidence.reports.scopes import Scope
from catalog_review.flagging.analysis.models import PENDING, UPHELD, Flag, Status
from classifiers.contract import Priority
from classifiers.topics import codes_of, topic_of

# Every topic has one, and the busiest have more until there are this many.
ENOUGH = 5
# How far down the queue to look for flags of another kind.
FLAGS_READ = 60
REACH = 70


@dataclass(frozen=True)
class ReportExample:
    flag: Flag
    wording: Excerpt
    now: Excerpt | None

    @property
    def topic(self) -> str:
        return topic_of(self.flag.code)

    @property
    def standing(self) -> str:
        # The flagged words outlived the revision, so the flag is on the new wording.
        if self.flag.status == Status.REVISED and not self.now:
            return "As revised by our staff"
        return "High priority, not yet reviewed" if self.flag.pending else "Confirmed by our staff"

    @property
    def fonds(self) -> str:
        return str(self.flag.fonds)


def examples_of(scope: Scope) -> list[ReportExample]:
    found = [_varied(scope, topic, tally) for topic, tally in scope.figures.topics.items()]
    firsts = [own[0] for own in found if own]
    more = [own[turn] for turn in range(1, ENOUGH) for own in found if len(own) > turn]
    chosen = {flag.pk for flag in (*firsts, *more[: max(0, ENOUGH - len(firsts))])}
    flags = Flag.objects.select_related("revision", "field__current", "fonds").in_bulk(chosen)
    return [_example(flags[flag.pk]) for own in found for flag in own if flag.pk in chosen]


def _varied(scope: Scope, topic: str, tally: Tally) -> list[Flag]:
    """One of each kind or, since listed terms have no kind, of each term. No text comes twice."""
    found: dict[str, Flag] = {}
    for flag in _best_first(scope, topic, tally):
        if all(flag.text_digest != other.text_digest for other in found.values()):
            found.setdefault(flag.kind or flag.fingerprint, flag)
        if len(found) == ENOUGH:
            break
    return list(found.values())


def _best_first(scope: Scope, topic: str, tally: Tally) -> Iterator[Flag]:
    flags = quotable_flags(scope).filter(code__in=codes_of(topic))
    if tally.confirmed:
        for statuses in ([Status.REVISED], UPHELD):
            yield from flags.filter(status__in=statuses).order_by("rank", "pk")[:FLAGS_READ]
    if tally.high:
        high = flags.filter(status__in=PENDING, current=True, priority=Priority.HIGH)
        yield from high.order_by("rank", "pk")[:FLAGS_READ]


def _example(flag: Flag) -> ReportExample:
    old, new, place = flag.revision.text, flag.field.current.text, flag.places[0]
    is_revised = flag.status == Status.REVISED and old != new
    now = before_and_after(old, new, REACH, place[0])[1] if is_revised else None
    return ReportExample(flag, masked(excerpt(old, place, REACH)), now and masked(now))
