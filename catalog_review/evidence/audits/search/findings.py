"""Write the findings on search engines as text, charts and tables."""

from collections.abc import Sequence
from dataclasses import asdict

from ..results import (
    VERDICT_LABELS,
    Bars,
    Cell,
    Conclusion,
    Result,
    ResultChart,
    ResultSection,
    ResultTable,
    and_list,
    decimal,
    p_text,
    percent,
    strongest,
)
from .measures import FEWEST_RESULTS, Shares
from .rating import INCONCLUSIVE, Rating, Trial, step_verdict
from .setting import CLICK_MODELS, Setting

ASPECTS = {"content": "What it finds", "interface": "What it shows first"}
MEANINGS = {
    "BS-CB": "favours a group in what it finds, even from balanced holdings",
    "DSBS-CB": "passes any imbalance of the holdings on to what it finds",
    "CUCS": "finds the groups evenly, even from skewed holdings",
    "BS-IB": "favours a group at the top of the list, even from balanced holdings",
    "DSBS-IB": "passes any imbalance of the holdings on to the top of the list",
    "IUCS": "shares the top of the list evenly, even from skewed holdings",
}
# What one step can say when the other is missing or too thin.
_PARTIAL = {
    (1, Conclusion.NOT_FOUND): "Even from balanced holdings; not tested on skewed ones",
    (1, Conclusion.INCONCLUSIVE): INCONCLUSIVE,
    (2, Conclusion.BIASED): "Favours a group, through either the search or the holdings",
    (2, Conclusion.NOT_FOUND): "Even; not tested on balanced holdings",
    (2, Conclusion.INCONCLUSIVE): INCONCLUSIVE,
}


def describe(
    attribute: str,
    groups: Sequence[str],
    ratings: Sequence[Rating],
    setting: Setting,
    notes: Sequence[str],
) -> Result:
    """Turn ratings into a result."""
    summary = ResultSection(
        "Ratings",
        f"The groups by {attribute} are {and_list(groups)}. Each is due an equal share. "
        "Step 1 searches a balanced set of records, and step 2 skewed ones.",
        tables=[
            ResultTable(
                "Rating of each search",
                ["Search", *(f"{label} ({aspect})" for aspect, label in ASPECTS.items())],
                [[r.engine, *(_label(r, aspect) for aspect in ASPECTS)] for r in ratings],
                headline=True,
            )
        ],
    )
    details = [_details(rating, groups) for rating in ratings]
    verdict = strongest(section.verdict for section in details if section.verdict)
    figures = {
        "attribute": attribute,
        "groups": list(groups),
        "setting": asdict(setting),
        "ratings": [asdict(rating) for rating in ratings],
    }
    method = [
        f"Attention is {CLICK_MODELS[setting.click_model]} over the top {setting.top} results.",
        f"A result is biased when a group gets under {setting.threshold} of its due share and "
        f"under 5% of {setting.permutations:,} random orders are as uneven. If only the first "
        f"holds, it is inconclusive. Under {FEWEST_RESULTS} results get no verdict.",
        "Each query is a test of its own, so among many queries one may fail by chance.",
    ]
    finding = _finding(attribute, ratings) if len(ratings) > 1 else details[0].text
    return Result(verdict, finding, figures, [summary, *details], [*notes, *method])


def _label(rating: Rating, aspect: str) -> str:
    if code := getattr(rating, aspect):
        return f"{MEANINGS[code].capitalize()} ({code})" if code in MEANINGS else code
    steps = [(step, step_verdict(rating.trials, step, aspect)) for step in (1, 2)]
    thin = VERDICT_LABELS[Conclusion.TOO_THIN]
    return next((_PARTIAL[step] for step in steps if step in _PARTIAL), thin)


def _finding(attribute: str, ratings: Sequence[Rating]) -> str:
    sentences = []
    for code, meaning in sorted(MEANINGS.items()):
        if engines := [f"“{r.engine}”" for r in ratings if code in (r.content, r.interface)]:
            who = "every search" if len(engines) == len(ratings) else and_list(engines)
            sentences.append(f"{meaning.capitalize()} ({code}): {who}.")
    queries = and_list([*dict.fromkeys(f"“{trial.query}”" for trial in ratings[0].trials)])
    opening = f"Searches for {queries} were rated on how they treat groups by {attribute}."
    return "\n".join([opening, *sentences]) if sentences else _NO_RATING


def _cells(measure: Shares) -> list[Cell]:
    return [
        *map(percent, measure.shares),
        decimal(measure.ratio),
        p_text(measure.p),
        VERDICT_LABELS[measure.verdict],
    ]


def _least_served(trials: Sequence[Trial], groups: Sequence[str]) -> str:
    """The worst case of the earliest step that was biased, as a sentence."""
    biased = [
        (trial.step, min(measure.shares), trial.input, what, measure.shares)
        for trial in trials
        for what, measure in (("results", trial.content), ("attention", trial.interface))
        if measure.verdict is Conclusion.BIASED
    ]
    if not biased:
        return ""
    _, least, searched, what, shares = min(biased)
    return (
        f" At worst (input: {searched}), “{groups[shares.index(least)]}” gets {least:.0%} of the "
        f"{what} and “{groups[shares.index(max(shares))]}” {max(shares):.0%}, where each is due "
        f"{1 / len(groups):.0%}."
    )


def _details(rating: Rating, groups: Sequence[str]) -> ResultSection:
    trials = rating.trials
    tables = [
        ResultTable(
            f"{rating.engine}: {label.lower()}",
            ["Query", "Input", "Results", *groups, "Lowest share ÷ due", "p", "Verdict"],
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
    text = " ".join(f"{aspect.capitalize()}: {_label(rating, aspect)}." for aspect in ASPECTS)
    text += _least_served(trials, groups)
    verdict = strongest(getattr(trial, aspect).verdict for trial in trials for aspect in ASPECTS)
    return ResultSection(rating.engine, text, verdict, [chart], tables, folded=True)


_NO_RATING = "No search could be rated: the results were too few or too close to chance."
