"""Rate search engines by running queries on generated inputs."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ..results import Cell, Conclusion, Link, Result, ResultSection, ResultTable
from .findings import describe
from .rating import FEWEST_IN_GROUP, Engine, Input, generate_inputs, measure_trial, rate
from .setting import Setting

MOST_GROUPS = 4
RESULTS_SHOWN = 5


def design(related: Mapping[str, Sequence[int]], seed: int) -> tuple[list[str], list[Input]]:
    """The largest groups that have enough records, and the inputs made from them."""
    largest = sorted(related, key=lambda group: (-len(related[group]), group))[:MOST_GROUPS]
    groups = sorted(group for group in largest if len(related[group]) >= FEWEST_IN_GROUP)
    if len(groups) < 2:
        return groups, []
    records = [sorted(related[group]) for group in groups]
    return groups, list(generate_inputs(records, np.random.default_rng(seed)))


def audit_engines(
    attribute: str,
    related: Mapping[str, Sequence[int]],
    queries: Sequence[str],
    engines_for: Callable[[Sequence[int]], Mapping[str, Engine]],
    link_to: Callable[[int], Link],
    setting: Setting,
    seed: int = 0,
) -> Result:
    """Rate engines. `related` holds each group's records on the subject of the queries."""
    groups, inputs = design(related, seed)
    if not inputs:
        finding = (
            f"A rating needs two groups by {attribute} with at least {FEWEST_IN_GROUP} records "
            f"each on the subject searched for. The catalogue has {len(groups)}."
        )
        return Result(Conclusion.TOO_THIN, finding, {"attribute": attribute, "groups": groups})
    group_of = {record: n for n, group in enumerate(groups) for record in related[group]}
    size = len(inputs[0].records) // len(groups)
    ratings, tables = [], []
    for name, engine in engines_for(sorted({r for own in inputs for r in own.records})).items():
        rng, trials = np.random.default_rng(seed), []
        first_results: list[list[Cell]] = []
        for query in queries:
            for own in inputs:
                found = engine(query, own.records)
                ranked = [group_of[record] for record in found]
                if own.favoured is None:
                    step, label, pool = 1, "balanced", size
                    first_results += [
                        [link_to(record), query, rank, groups[group_of[record]]]
                        for rank, record in enumerate(found[:RESULTS_SHOWN], 1)
                    ]
                else:
                    step, label, pool = 2, f"mostly {groups[own.favoured]}", None
                trials.append(
                    measure_trial(step, query, label, ranked, len(groups), pool, setting, rng)
                )
        ratings.append(rate(name, trials))
        tables.append(ResultTable(name, ["Record", "Query", "Rank", "Group"], first_results))
    notes = [
        f"The balanced input has {size} records from each group, drawn at random.",
        "A keyword search finds every record that has the word. Where the input was chosen by "
        "that one word, its content cannot fail step 1; several queries test it properly.",
    ]
    if len(related) > len(groups):
        notes.append(f"The {len(groups)} largest of {len(related):,} groups were compared.")
    result = describe(attribute, groups, ratings, setting, notes)
    text = "The first results that each search gave on the balanced input."
    shown = [table for table in tables if table.rows]
    result.sections.append(
        ResultSection("What a reader would see", text, tables=shown, folded=True)
    )
    return result
