"""Work out each undecided flag's priority from its rule or term, house policy and its phrase."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from django.db.models import QuerySet

from catalog_review.core.database import batched
from catalog_review.flagging.analysis.models import (
    OFF,
    Flag,
    Origin,
    Policy,
    Treatment,
    urgency,
)
from catalog_review.flagging.analysis.phrases import phrases_of
from catalog_review.flagging.analysis.ranks import assign_ranks
from classifiers.contract import Priority

# By kind, and by fonds or None for the archive.
Policies = Mapping[tuple[str, int | None], str]

# The lowest and highest priority that each treatment allows.
_BOUNDS: dict[str, tuple[str, str]] = {
    Treatment.HIGH: (Priority.HIGH, Priority.HIGH),
    Treatment.AT_LEAST_MEDIUM: (Priority.MEDIUM, Priority.HIGH),
    Treatment.USUAL: (Priority.LOW, Priority.HIGH),
    Treatment.AT_MOST_MEDIUM: (Priority.LOW, Priority.MEDIUM),
    Treatment.LOW: (Priority.LOW, Priority.LOW),
    Treatment.OFF: (OFF, OFF),
}


def policies_in_force() -> Policies:
    rows = Policy.objects.values_list("kind", "fonds", "treatment")
    return {(kind, fonds_id): treatment for kind, fonds_id, treatment in rows}


def treatment_of(kind: str, fonds_id: int | None, policies: Policies) -> str:
    return policies.get((kind, fonds_id)) or policies.get((kind, None), Treatment.USUAL)


def treated(priority: str, treatment: str) -> str:
    lowest, highest = _BOUNDS[treatment]
    return min(max(priority, lowest, key=urgency), highest, key=urgency)


def under_policy(flag: Flag, policies: Policies) -> str:
    """Policy is about the classifier's kinds. It never overrules a reviewer's own flag."""
    if flag.origin != Origin.MODEL:
        return flag.base_priority
    return treated(flag.base_priority, treatment_of(flag.kind, flag.fonds_id, policies))


def own_priority(flag: Flag, policies: Policies) -> str:
    """Apart from any other flags on the same words."""
    priority = under_policy(flag, policies)
    return max(priority, Priority.MEDIUM, key=urgency) if flag.in_hand else priority


def prioritise(flags: Sequence[Flag]) -> None:
    """Set priority and rank on whole descriptions' flags, without saving them.

    A decided flag keeps those that it had, so an undo returns it to its place.
    """
    waiting = [flag for flag in flags if flag.current and flag.pending]
    policies = policies_in_force() if waiting else {}
    for flag in waiting:
        flag.priority = own_priority(flag, policies)
    for flag in _raised_on_decided_words(flags):
        flag.priority = min(flag.priority, Priority.LOW, key=urgency)
    waiting.sort(key=lambda flag: (-urgency(flag.priority), -flag.score))
    phrases = phrases_of(flag for flag in waiting if flag.priority != OFF)
    for lead, *others in phrases:
        for flag in others:
            flag.priority = lead.priority
    switched_off = [flag for flag in flags if flag.priority == OFF]
    for flag in switched_off:
        # Decided flags are always listed.
        flag.priority = OFF if flag.pending else Priority.LOW
    assign_ranks([*phrases, *([flag] for flag in switched_off)])


def _raised_on_decided_words(flags: Sequence[Flag]) -> Iterator[Flag]:
    """A new model may give a decided phrase another code, which is no reason to ask again."""
    gendered = [flag for flag in flags if flag.origin != Origin.TERM]
    decided = [flag for flag in gendered if not flag.pending]
    late = [f for f in gendered if f.changed_by and f.pending and f.current and not f.in_hand]
    for first, *others in phrases_of([*decided, *late]) if decided and late else ():
        if not first.pending:
            yield from (flag for flag in others if flag.pending and flag.origin == Origin.MODEL)


def reprioritise(in_descriptions: QuerySet[Flag]) -> None:
    """Give it all the flags of some descriptions or units, and hold the lock on flags."""
    flags = list(in_descriptions.defer("matched", "reason", "suggestion"))
    before = [(flag.priority, flag.rank) for flag in flags]
    prioritise(flags)
    moves = defaultdict(list)
    for flag, earlier in zip(flags, before, strict=True):
        if (flag.priority, flag.rank) != earlier:
            moves[flag.priority, flag.rank].append(flag.pk)
    for (priority, rank), moved in moves.items():
        for flag_ids in batched(moved, 5000):
            Flag.objects.filter(pk__in=flag_ids).update(priority=priority, rank=rank)
