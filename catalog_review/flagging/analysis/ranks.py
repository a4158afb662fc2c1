"""Give flags their stored places in the queue, so that an index can be read in order.

A rank is a priority, then a turn, then a score. Within a priority, each phrase, and each kind in
each fonds, takes one turn after another, so none of them fills the top of the queue. The flags of
a description that share a rank are one visit to it.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from django.db import connection

from catalog_review.core.database import batched, using_index
from catalog_review.flagging.analysis.models import OFF, QUEUED, Flag, Origin, Status
from classifiers.contract import Priority

# The rest of a description waits until every other description of that priority has had a visit.
PHRASES_PER_VISIT = 3
# Later flags share the last turn, which keeps the cost of counting turns small.
LAST_TURN = 100
RANKS_PER_TURN = 100
RANKS_PER_PRIORITY = 100_000
_TIERS = {priority: tier for tier, priority in enumerate((*Priority, OFF), 1)}

Phrase = list[Flag]
# The descriptions that have taken a turn, by what they took it for.
Turns = dict[Hashable, set[int]]


def rank_range(highest: str, lowest: str) -> tuple[int, int]:
    """The first and last rank of these priorities and any between."""
    return _rank(highest, 0, 1), _rank(lowest, 0, 1) + RANKS_PER_PRIORITY - 1


def assign_ranks(phrases: Sequence[Phrase]) -> None:
    """Rank the phrases that are new to their priority. The others keep their places."""
    unranked: dict[tuple[int, str], list[Phrase]] = defaultdict(list)
    for phrase in phrases:
        if all(map(_is_ranked, phrase)):
            _place(phrase, phrase[0].rank)
        else:
            unranked[phrase[0].field_id, phrase[0].priority].append(phrase)
    turns = _turns_taken([phrase for own in unranked.values() for phrase in own])
    for own in sorted(unranked.values(), key=lambda own: -max(map(_score, own))):
        priority, score = own[0][0].priority, max(map(_score, own))
        own.sort(key=lambda phrase: (_turn(phrase, turns), -_score(phrase)))
        first, rest = own[:PHRASES_PER_VISIT], own[PHRASES_PER_VISIT:]
        rank = _rank(priority, _turn(first[0], turns), score)
        for phrase in first:
            _place(phrase, rank)
            for key in _keys(phrase[0]):
                turns[key].add(phrase[0].field_id)
        for phrase in rest:
            _place(phrase, _rank(priority, LAST_TURN + 1, score))


def _rank(priority: str, turn: int, score: float) -> int:
    doubt = round((1 - score) * (RANKS_PER_TURN - 1))
    return _TIERS[priority] * RANKS_PER_PRIORITY + turn * RANKS_PER_TURN + doubt


def _is_ranked(flag: Flag) -> bool:
    return _rank(flag.priority, 0, 1) <= flag.rank <= _rank(flag.priority, LAST_TURN + 1, 0)


def _place(phrase: Phrase, rank: int) -> None:
    rank = min([rank, *(flag.rank for flag in phrase if _is_ranked(flag))])
    for flag in phrase:
        flag.rank = rank


def _score(phrase: Phrase) -> float:
    return phrase[0].score


def _keys(flag: Flag) -> list[Hashable]:
    if flag.priority not in QUEUED:
        # Nobody works through low flags from the top.
        return []
    if flag.origin != Origin.MODEL:
        # A rare slur must not wait behind a common word of the same list.
        return [(flag.priority, flag.fingerprint)]
    return [(flag.priority, flag.fingerprint), (flag.priority, flag.fonds_id, flag.kind)]


def _turn(phrase: Phrase, turns: Turns) -> int:
    taken = (len(turns[key]) - (phrase[0].field_id in turns[key]) for key in _keys(phrase[0]))
    return min(max(taken, default=0), LAST_TURN)


def _turns_taken(phrases: Sequence[Phrase]) -> Turns:
    """By the open flags that have these phrases' words or fonds."""
    turns: Turns = defaultdict(set)
    names = ("field_id", "fingerprint", "fonds_id", "kind")
    for priority in QUEUED:
        leads = [phrase[0] for phrase in phrases if phrase[0].priority == priority]
        early = _rank(priority, 0, 1), _rank(priority, LAST_TURN - 1, 0)
        waiting = Flag.objects.filter(status=Status.OPEN, current__in=[True], rank__range=early)
        for column, values in (
            ("fingerprint", {flag.fingerprint for flag in leads}),
            ("fonds", {flag.fonds_id for flag in leads}),
        ):
            for batch in batched(values, 5000):
                rows = waiting.filter(**{f"{column}__in": batch}).values_list(*names)
                with connection.cursor() as cursor:
                    cursor.execute(*using_index(f"flag_queue_by_{column}", rows))
                    for field_id, words, fonds_id, kind in cursor.fetchall():
                        turns[priority, words].add(field_id)
                        turns[priority, fonds_id, kind].add(field_id)
    return turns
