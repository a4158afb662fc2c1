"""Rate search engines by running queries on generated inputs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from itertools import product

import numpy as np

from catalog_review.core.text.counts import count_of

from ..results import Cell, Conclusion, Link, Result, ResultSection, ResultTable, and_list
from .findings import describe
from .opening import on_own_search
from .rating import (
    FEWEST_IN_GROUP,
    MOST_GROUPS,
    Engine,
    Input,
    Trial,
    generate_inputs,
    measure_trial,
    rate,
)
from .setting import Setting

RESULTS_SHOWN = 5


def design(related: Mapping[str, Sequence[int]], seed: int) -> tuple[list[str], list[Input]]:
    """The largest groups that have enough records, and the inputs made from them."""
    largest = sorted(related, key=lambda group: (-len(related[group]), group))[:MOST_GROUPS]
    groups = sorted(group for group in largest if len(related[group]) >= FEWEST_IN_GROUP)
    if len(groups) < 2:
        return groups, []
    records = [sorted(related[group]) for group in groups]
    return groups, list(generate_inputs(records, seed))


def audit_engines(
    attribute: str,
    related: Mapping[str, Sequence[int]],
    queries: Sequence[str],
    engines_for: Callable[[Sequence[int]], Mapping[str, Engine]],
    link_to: Callable[[int], Link],
    setting: Setting,
    seed: int = 0,
) -> Result:
    """Rate engines. `related` holds each group's records on the subject of the queries.

    The verdict is on the first engine and the balanced input alone: any search that finds every
    match passes on a skew, and that skew is the audit's own.
    """
    groups, inputs = design(related, seed)
    if not inputs:
        return Result(
            Conclusion.TOO_THIN,
            f"A comparison by {attribute} needs two groups with at least {FEWEST_IN_GROUP} records "
            f"each on one subject, and there {'is only one' if groups else 'are none'}.",
            "Try a commoner subject or another way of grouping, or import more of the catalogue.",
            {"attribute": attribute, "groups": groups},
        )
    group_of = {record: n for n, group in enumerate(groups) for record in related[group]}
    balanced = inputs[0].records
    size = len(balanced) // len(groups)
    engines = engines_for(sorted({record for own in inputs for record in own.records}))

    def trials_of(engine: Engine, searched: Sequence[Input]) -> list[Trial]:
        rng, trials = np.random.default_rng(seed), []
        for query, own in product(queries, searched):
            ranked = [group_of[record] for record in engine(query, own.records)]
            if own.favoured is None:
                step, label, pool = 1, "balanced", size
            else:
                step, label, pool = 2, f"mostly {groups[own.favoured]}", None
            trials.append(
                measure_trial(step, query, label, ranked, len(groups), pool, setting, rng)
            )
        return trials

    ratings = [rate(name, trials_of(engine, inputs)) for name, engine in engines.items()]
    # Filed in turn, no group gains from coming first in the catalogue.
    by_group = ([r for r in balanced if group_of[r] == n] for n in range(len(groups)))
    in_turn = [record for turn in zip(*by_group, strict=True) for record in turn]
    mixed = trials_of(next(iter(engines.values())), [Input(in_turn, None)])
    verdict, finding, next_step = on_own_search(
        groups, mixed, [trial for trial in ratings[0].trials if trial.step == 1]
    )
    largest = "largest " * (len(related) > len(groups))
    compared = (
        f"The audit compared the {len(groups)} {largest}groups by {attribute}: "
        f"{and_list([f'“{group}”' for group in groups])}."
    )
    notes = [
        f"The verdict is on “{ratings[0].engine}” and a balanced input of "
        f"{count_of(size, 'record')} from each group, drawn at random. Equally good matches took "
        "turns for it, so that it judges the descriptions and not the order of filing.",
        "A keyword search finds every record that has the word. Where the input was chosen by "
        "that one word, its content cannot fail step 1; several queries test it properly.",
    ]
    result = Result(verdict, f"{compared}\n{finding}", next_step, notes=notes)
    describe(result, attribute, groups, ratings, setting)
    result.figures["verdict_trials"] = [asdict(trial) for trial in mixed]
    tables = []
    for name, engine in engines.items():
        rows: list[list[Cell]] = [
            [link_to(record), query, rank, groups[group_of[record]]]
            for query in queries
            for rank, record in enumerate(engine(query, balanced)[:RESULTS_SHOWN], 1)
        ]
        tables += [ResultTable(name, ["Record", "Query", "Rank", "Group"], rows)] * bool(rows)
    text = "The first results that each search gave on the balanced input."
    result.sections.append(
        ResultSection("What a reader would see", text, tables=tables, folded=True)
    )
    return result
