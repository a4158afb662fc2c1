"""Rate an outside catalogue from a list of the results that it gave."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from ..results import AuditError, Conclusion, Result
from ..tables import read_rows, tidy_name, whole_number
from .findings import describe
from .opening import on_outside_search, verdict_on
from .rating import measure_trial, rate
from .setting import Setting

BALANCED, SKEWED = "balanced", "skewed"
MAX_GROUPS = 20
MAX_LISTS = 200
MAX_RESULTS = 500_000
_GROUP_COLUMNS = ["region", "gender", "religion", "building", "country", "culture", "category"]
_ALIASES = {"rank": ["position", "order"], "query": ["search", "search term"]}


@dataclass
class ResultList:
    """The groups of one query's results, best first, and what was searched, if known."""

    query: str
    input: str
    groups: list[str]


def read_result_lists(path: Path, attribute: str = "") -> tuple[str, list[ResultList]]:
    """The attribute's name, and a list for each query and input. Unranked rows are in order."""
    optional = ["rank", "query", "input"]
    if attribute:
        rows = read_rows(path, [attribute], optional, _ALIASES)
    else:
        rows = read_rows(path, [], [*optional, "group", *_GROUP_COLUMNS], _ALIASES, others=True)
    table = list(islice(rows, MAX_RESULTS + 1))
    if len(table) > MAX_RESULTS:
        raise AuditError(f"A result list may have up to {MAX_RESULTS:,} rows.")
    if not table:
        raise AuditError("The result list has no rows.")
    attribute = attribute or _group_column([row for _, row in table])
    ranked: dict[tuple[str, str], dict[float, str]] = defaultdict(dict)
    spellings: dict[str, str] = {}
    for line, row in table:
        query, group = (
            spellings.setdefault(tidy_name(cell), cell)
            for cell in (row.get("query", ""), row[attribute])
        )
        searched = tidy_name(row.get("input", ""))
        if searched and not searched.startswith((BALANCED, SKEWED)):
            raise AuditError(f"Line {line}: the input “{searched}” should be balanced or skewed.")
        if not row.get("rank", "1"):
            raise AuditError(f"Line {line} has no rank.")
        rank = whole_number(row, "rank", line) if "rank" in row else line
        if rank in ranked[query, searched]:
            raise AuditError(
                f"Line {line} repeats rank {rank:.0f}. Tell lists apart with a column named query."
            )
        ranked[query, searched][rank] = group
    if len(ranked) > MAX_LISTS:
        raise AuditError(f"A file may hold up to {MAX_LISTS} result lists.")
    lists = [ResultList(*key, [own[rank] for rank in sorted(own)]) for key, own in ranked.items()]
    return attribute, lists


def _group_column(rows: Sequence[dict[str, str]]) -> str:
    values = {name: {row[name] for row in rows} - {""} for name in rows[0]}
    for name in ("group", *_GROUP_COLUMNS):
        if values.get(name):
            return name
    likely = [
        name
        for name, own in values.items()
        if name not in ("rank", "query", "input")
        and 2 <= len(own) <= min(MAX_GROUPS, len(rows) / 2)
    ]
    if len(likely) != 1:
        raise AuditError(
            "Say which column holds each result's group, or name that column “group”. "
            f"The file has: {', '.join(values)[:300]}"
        )
    return likely[0]


def audit_result_lists(
    attribute: str,
    lists: Sequence[ResultList],
    setting: Setting,
    searched: str = "",
    expected_groups: Sequence[str] = (),
    seed: int = 0,
) -> Result:
    """Rate result lists. `searched` is BALANCED or SKEWED, for lists that do not say."""
    present = {tidy_name(group): group for own in lists for group in own.groups if group}
    names = {tidy_name(group): group for group in expected_groups} | present
    groups = [names[key] for key in sorted(names)]
    if len(groups) > MAX_GROUPS:
        raise AuditError(f"“{attribute}” has {len(groups):,} values; the limit is {MAX_GROUPS}.")
    if len(groups) < 2 or not present:
        return Result(
            Conclusion.TOO_THIN,
            "The results come from fewer than two groups.",
            "Start again, and name the groups that were due.",
            {"attribute": attribute, "groups": groups},
        )
    rng, trials, notes = np.random.default_rng(seed), [], []
    for own in lists:
        ranked = [groups.index(group) for group in own.groups if group]
        if len(ranked) < len(own.groups):
            notes.append("Results without a group were skipped, and those below them moved up.")
        if not ranked:
            continue
        counts = Counter(ranked)
        even = len(counts) == len(groups) and len(set(counts.values())) == 1
        stated = own.input or searched
        if not stated:
            notes.append(_ASSUMED_BALANCED if even else _UNKNOWN_INPUT)
        name = stated or (BALANCED if even else "not known")
        step = 1 if name.startswith(BALANCED) else 2
        # Only a list with equal groups can be the whole of a balanced input.
        pool = len(ranked) // len(groups) if even else None
        trials.append(measure_trial(step, own.query, name, ranked, len(groups), pool, setting, rng))
    steps = sorted({trial.step for trial in trials})
    # A list from an input that was skewed for the test says nothing against the search.
    judged = [t for t in trials if not (1 in steps and t.input.startswith(SKEWED))]
    finding, next_step = on_outside_search(groups, judged)
    result = Result(verdict_on(judged), finding, next_step, notes=[*dict.fromkeys(notes)])
    describe(result, attribute, groups, [rate("The outside catalogue", trials)], setting)
    result.sections[0].text += " " + _STEPS[tuple(steps)]
    result.figures["steps"] = steps
    return result


_ASSUMED_BALANCED = "A list with as many results from every group is taken as a balanced input."
_UNKNOWN_INPUT = (
    "A list with unequal groups is taken as a skewed input, because nothing says that the "
    "catalogue holds as many records of each group. If it does, say that the input was balanced."
)
_STEPS = {
    (1,): "The list allows step 1 only. A full rating needs results from a skewed input too.",
    (2,): "The list allows step 2 only, because its input is not known to be balanced.",
    (1, 2): "The lists allow both steps.",
}
