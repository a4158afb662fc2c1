"""The classifier's accuracy on this archive's decisions and on its corpus."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from catalog_review.core.charts.chart import Chart, Series
from catalog_review.evidence.reports import labels
from catalog_review.evidence.reports.counts.measures import ANY, Family
from catalog_review.evidence.reports.dashboard.columns import commonest, counted, rows_of
from catalog_review.evidence.reports.scopes import Scope
from classifiers import store
from classifiers.codes import BIAS_CODES

# With fewer decisions than this, a share says more about chance than about the model.
FEWEST_FOR_A_SHARE = 10
TESTS = {
    "fonds": (
        "In tests on collections that it had never seen",
        "This is the fairer guide to a catalogue like yours.",
    ),
    "paper": (
        "In tests on new descriptions from collections that it knew",
        "Wording repeats within a collection, so these figures flatter it.",
    ),
}


def local_charts(scope: Scope) -> dict[str, Chart]:
    kinds = commonest(scope.counts, *(Family.JUDGED_KIND.of(v, ANY) for v in ("correct", "extra")))
    charts = {
        "decisions-by-code": _judged(scope, Family.JUDGED, BIAS_CODES, str, "Code"),
        "decisions-by-kind": _judged(scope, Family.JUDGED_KIND, kinds, labels.kind, "Kind"),
    }
    return charts if any(local_record(scope).values()) else {}


def local_record(scope: Scope) -> dict[str, int]:
    record = {v: scope.counts.total(Family.JUDGED.of(v, ANY)) for v in labels.VERDICTS}
    return {**record, "decided": record["correct"] + record["extra"]}


def tested_charts() -> dict[str, Chart]:
    evaluation = store.read_evaluation() or {}
    return {
        f"tests-{folds}": _tested(title, note, evaluation[folds]["codes"])
        for folds, (title, note) in TESTS.items()
        if folds in evaluation
    }


def expectations() -> list[str]:
    """The tests on unseen collections, in words."""
    scores = (store.read_evaluation() or {}).get("fonds", {}).get("codes", {})
    return [
        f"{code}: of every 10 descriptions that people had given this code, it found about"
        f" {round(10 * scores[code]['recall'])}. Of every 10 that it flagged, people had given the"
        f" code to about {round(10 * scores[code]['precision'])}."
        for code in BIAS_CODES
        if code in scores
    ]


def _judged(
    scope: Scope, family: Family, parts: Sequence[str], label: Callable[[str], str], heading: str
) -> Chart:
    correct, extra, missed = (
        counted(name, rows_of(scope, family.of(verdict, ANY), parts))
        for verdict, name in (
            ("correct", "Correct: upheld"),
            ("extra", "Extra: not an issue"),
            ("missed", "Missed: added by a reviewer"),
        )
    )
    pairs = [(correct.number(row), extra.number(row)) for row in range(len(parts))]
    shares = [yes / (yes + no) if yes + no >= FEWEST_FOR_A_SHARE else None for yes, no in pairs]
    upheld = Series("Share upheld", shares, correct.links, percent=True, drawn=False)
    return Chart(
        f"This archive’s decisions, by {heading.lower()}",
        [label(part) for part in parts],
        [correct, extra, missed, upheld],
        "stacked",
        heading,
        note="Missed counts only what a reviewer noticed, so the true number is higher.",
    )


def _tested(title: str, note: str, scores: Mapping[str, Mapping[str, Any]]) -> Chart:
    def column(name: str) -> list[Any]:
        return [score[name] for score in scores.values()]

    return Chart(
        title,
        list(scores),
        [
            *(Series(name.capitalize(), column(name)) for name in ("correct", "extra", "missed")),
            Series("Precision", column("precision"), percent=True, drawn=False),
            Series("Recall", column("recall"), percent=True, drawn=False),
            Series("F1", column("f1"), places=3, drawn=False),
        ],
        "stacked",
        "Code",
        note=f"{note} It counts descriptions.",
    )
