"""Measures learning: the corpus's codes answer the questions that the product would ask."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from classifiers.codes import BIAS_CODES
from classifiers.contract import ModelError
from classifiers.corpus import Corpus, Row
from classifiers.models.adaptation.adapter import Adapted, Adapter
from classifiers.models.adaptation.cases import Cases, Examiner
from classifiers.models.adaptation.learning import Evidence, learn
from classifiers.models.adaptation.selection import ROUND, choose
from classifiers.models.training.cascade import train_cascade
from classifiers.research import evaluation

FONDS = ("Coll-146", "Coll-1434", "Coll-1310", "BAI")


def teach(model: Examiner, rows: Sequence[Row], decisions: int) -> tuple[Adapted, set[str]]:
    """The local model after this many answers, and the ids of the rows that were asked about."""
    pool = Cases.examined_by(model, [row.description for row in rows])
    asked: list[int] = []
    while True:
        answers = [
            {code: code in rows[n].codes for code in BIAS_CODES if rows[n].is_coded_for(code)}
            for n in asked
        ]
        evidence = Evidence.of(pool.take(np.array(asked, dtype=np.int64)), answers, pool)
        questions = choose(pool, evidence, min(ROUND, decisions - len(asked)))
        if not questions:
            adapter, _ = learn(evidence, Adapter())
            adapted = Adapted(model, adapter, adapter.version(model.version))
            return adapted, {rows[n].id for n in asked}
        asked += questions


def simulate(
    corpus: Corpus,
    names: Sequence[str],
    decisions: int,
    progress: Callable[[Sequence[str]], Iterable[str]] = iter,
) -> tuple[dict[str, frozenset[str]], dict[str, Any]]:
    """Predictions for the rows that were not asked about, and their scores before and after."""
    groups = evaluation.by_fonds(corpus.rows)
    if missing := [name for name in names if name not in groups]:
        raise ModelError(
            f"The corpus has no fonds named {', '.join(missing)}. Name others with --fonds."
        )
    before: dict[str, frozenset[str]] = {}
    after: dict[str, frozenset[str]] = {}

    def compared(rows: list[Row]) -> dict[str, Any]:
        return {
            "descriptions": len(rows),
            "before": evaluation.scores(rows, before, BIAS_CODES),
            "after": evaluation.scores(rows, after, BIAS_CODES),
        }

    by_fonds = {}
    for name in progress(names):
        model = train_cascade(corpus.subset(row for row in corpus.rows if row.fonds != name))
        adapted, asked = teach(model, groups[name], decisions)
        remaining = [row for row in groups[name] if row.id not in asked]
        before |= evaluation.predict(model, remaining)
        after |= evaluation.predict(adapted, remaining)
        by_fonds[name] = compared(remaining)
    pooled = compared([row for row in corpus.rows if row.id in after])
    return after, {"decisions": decisions, **pooled, "fonds": by_fonds}


def summary_lines(summary: dict[str, Any]) -> Iterator[str]:
    remaining = f"the {summary['descriptions']:,} remaining descriptions"
    yield f"After {summary['decisions']} decisions a fonds, on {remaining}"
    yield from evaluation.table(summary["after"])
    yield ""
    yield "Before any decision, on the same descriptions"
    yield from evaluation.table(summary["before"])
    yield ""
    yield f"{'F1, before and after':<22}" + "".join(f"{code:>17}" for code in BIAS_CODES)
    for name, found in summary["fonds"].items():
        pairs = ((found["before"][code]["f1"], found["after"][code]["f1"]) for code in BIAS_CODES)
        yield f"{name:<22}" + "".join(f"{old:>11.3f} {new:.3f}" for old, new in pairs)
