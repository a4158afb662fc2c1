"""Rate an engine in two steps: on a balanced input, then on skewed ones."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..results import Conclusion, strongest
from .measures import Shares, content_bias, interface_bias
from .setting import Setting

MOST_GROUPS = 4
FEWEST_IN_GROUP = 5
MOST_IN_GROUP = 100
# In a skewed input one group has this many times the records of each other group.
SKEW = 4
INCONCLUSIVE = "Inconclusive"

# A query and the records to search in, in the order of filing; gives those found, best first.
Engine = Callable[[str, Sequence[int]], Sequence[int]]


@dataclass
class Input:
    """A set of records whose make-up is known."""

    records: list[int]
    # The group that has the most records, or None in the balanced input.
    favoured: int | None


@dataclass
class Trial:
    """One query on one input."""

    step: int
    query: str
    input: str
    results: int
    content: Shares
    interface: Shares


@dataclass
class Rating:
    """An engine's two ratings. None: too thin, or a step is missing."""

    engine: str
    content: str | None
    interface: str | None
    trials: list[Trial]


def generate_inputs(related: Sequence[Sequence[int]], seed: int) -> Iterator[Input]:
    """From each group's records: a balanced input, then one skewed towards each group."""
    # Every draw starts from the seed, so that like groups give like samples.
    shuffled = [np.random.default_rng(seed).permutation(records).tolist() for records in related]
    size = min(MOST_IN_GROUP, *map(len, related))
    yield Input(sorted(record for own in shuffled for record in own[:size]), None)
    for favoured, plenty in enumerate(shuffled):
        many = min(len(plenty), SKEW * size, MOST_IN_GROUP)
        few = max(1, many // SKEW)
        chosen = [own[: many if own is plenty else few] for own in shuffled]
        yield Input(sorted(record for own in chosen for record in own), favoured)


def measure_trial(
    step: int,
    query: str,
    input_name: str,
    ranked: Sequence[int],
    groups: int,
    pool: int | None,
    setting: Setting,
    rng: np.random.Generator,
) -> Trial:
    """Both measures of one result list, given as group numbers."""
    arguments = np.array(ranked, dtype=int), groups, pool, setting, rng
    return Trial(
        step, query, input_name, len(ranked), content_bias(*arguments), interface_bias(*arguments)
    )


def rating_code(letter: str, first: Conclusion, second: Conclusion) -> str | None:
    """The paper's rating for content ("C") or interface ("I"), from the verdicts of both steps."""
    if first is Conclusion.BIASED:
        return f"BS-{letter}B"
    if Conclusion.TOO_THIN in (first, second):
        return None
    if second is Conclusion.BIASED:
        return f"DSBS-{letter}B"
    return INCONCLUSIVE if Conclusion.INCONCLUSIVE in (first, second) else f"{letter}UCS"


def step_verdict(trials: Sequence[Trial], step: int, aspect: str) -> Conclusion:
    """The verdict of one step on "content" or "interface"."""
    return strongest(getattr(trial, aspect).verdict for trial in trials if trial.step == step)


def rate(engine: str, trials: list[Trial]) -> Rating:
    """Gather trials into the two ratings."""
    content, interface = (
        rating_code(aspect[0].upper(), *(step_verdict(trials, step, aspect) for step in (1, 2)))
        for aspect in ("content", "interface")
    )
    return Rating(engine, content, interface, trials)
