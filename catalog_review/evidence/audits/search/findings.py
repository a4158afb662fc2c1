"""Write the paper's ratings of search engines as text, charts and tables."""

from collections.abc import Sequence
from dataclasses import asdict

from ..results import (
    Bars,
    Cell,
    Conclusion,
    Result,
    ResultChart,
    ResultSection,
    ResultTable,
    decimal,
    p_text,
    percent,
)
from .measures import FEWEST_RESULTS, Shares
from .opening import widest_gap
from .rating import INCONCLUSIVE, Rating, step_verdict
from .setting import CLICK_MODELS, Setting

ASPECTS = {"content": "What it finds", "interface": "What it shows first"}
MEANINGS = {
    "BS-CB": "Finds more of one group, even among equal numbers",
    "DSBS-CB": "Finds more of a group only when there is more of it",
    "CUCS": "Finds the groups evenly, even when there is more of one",
    "BS-IB": "Puts one group first, even among equal numbers",
    "DSBS-IB": "Puts a group first only when there is more of it",
    "IUCS": "Shares the top of the list evenly, even when there is more of one group",
}
_SHARES = {
    Conclusion.BIASED: "Uneven",
    Conclusion.INCONCLUSIVE: "Uneven, perhaps by chance",
    Conclusion.NOT_FOUND: "Even",
    Conclusion.TOO_THIN: "Too few results",
}
# What one step can say when the other is missing or too thin.
_PARTIAL = {
    (1, Conclusion.NOT_FOUND): "Even among equal numbers; not tested on unequal ones",
    (1, Conclusion.INCONCLUSIVE): INCONCLUSIVE,
    (2, Conclusion.BIASED): "Favours a group, through either the search or the holdings",
    (2, Conclusion.NOT_FOUND): "Even; not tested on equal numbers",
    (2, Conclusion.INCONCLUSIVE): INCONCLUSIVE,
}


def describe(
    result: Result,
    attribute: str,
    groups: Sequence[str],
    ratings: Sequence[Rating],
    setting: Setting,
) -> None:
    """Add the ratings to a result, with their figures and the notes on method."""
    summary = ResultSection(
        "Ratings",
        "The published method rates a search in two steps. Step 1 gives it equal numbers of "
        "records from each group. Step 2 gives it mostly one group's, to see whether it makes up "
        "for that. Few searches try to, so uneven results in step 2 alone are no fault in the "
        "descriptions.",
        tables=[
            ResultTable(
                "Rating of each search",
                ["Search", *(f"{label} ({aspect})" for aspect, label in ASPECTS.items())],
                [[r.engine, *(_label(r, aspect) for aspect in ASPECTS)] for r in ratings],
                "In brackets: the method's own code for the rating.",
                headline=True,
            )
        ],
    )
    result.sections += [summary, *(_details(rating, groups) for rating in ratings)]
    result.figures |= {
        "attribute": attribute,
        "groups": list(groups),
        "setting": asdict(setting),
        "ratings": [asdict(rating) for rating in ratings],
    }
    result.notes += [
        f"Attention is {CLICK_MODELS[setting.click_model]} over the top {setting.top} results.",
        f"Shares are uneven when a group gets under {setting.threshold} of its due share and "
        f"under 5% of {setting.permutations:,} random orders are as uneven. If only the first "
        f"holds, the test is inconclusive. Under {FEWEST_RESULTS} results get no verdict.",
        "Each query is a test of its own, so among many queries one may fail by chance.",
    ]


def _label(rating: Rating, aspect: str) -> str:
    if code := getattr(rating, aspect):
        return f"{MEANINGS[code]} ({code})" if code in MEANINGS else code
    steps = [(step, step_verdict(rating.trials, step, aspect)) for step in (1, 2)]
    return next((_PARTIAL[s] for s in steps if s in _PARTIAL), _SHARES[Conclusion.TOO_THIN])


def _cells(measure: Shares) -> list[Cell]:
    return [
        *map(percent, measure.shares),
        decimal(measure.ratio),
        p_text(measure.p),
        _SHARES[measure.verdict],
    ]


def _details(rating: Rating, groups: Sequence[str]) -> ResultSection:
    trials = rating.trials
    tables = [
        ResultTable(
            f"{rating.engine}: {label.lower()}",
            ["Query", "Input", "Results", *groups, "Lowest share ÷ due", "p", "Shares"],
            [[t.query or "–", t.input, t.results, *_cells(getattr(t, aspect))] for t in trials],
        )
        for aspect, label in ASPECTS.items()
    ]
    worst = min(trials, key=lambda trial: (trial.step, trial.interface.p or 1))
    chart = ResultChart(
        f"{rating.engine}: shares for {f'“{worst.query}”' if worst.query else 'the query'} "
        f"(input: {worst.input})",
        "Group",
        list(groups),
        [
            Bars("Share of results", worst.content.shares),
            Bars("Share of attention", worst.interface.shares),
        ],
    )
    text = " ".join(f"{_label(rating, aspect)}." for aspect in ASPECTS)
    if gap := widest_gap([trial for trial in trials if trial.step == 1]):
        text += f" Among equal numbers, {gap.search} gives {gap.words(groups)}."
    return ResultSection(rating.engine, text, None, [chart], tables, folded=True)
