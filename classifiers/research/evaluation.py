"""Cross-validation, scored by description and pooled over the folds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from classifiers.codes import BIAS_CODES, CODES
from classifiers.contract import Classifier, ModelError
from classifiers.corpus import DESCRIPTION_CODES, Corpus, Row
from classifiers.engine.parsing import parse
from classifiers.languages.detection import is_in_language
from classifiers.models.cascade import Cascade

FOLDS = ("paper", "fonds")
SMALL_FONDS = 100
# A fonds counts as clean when the annotators gave a bias code to less than this share of it.
CLEAN_SHARE = 0.01
# The default recipe is also scored without its trained stages, to show what they add.
ABLATIONS = {"rules": "Rules alone", "rules_and_crf": "Rules and CRF, no SVM"}
WHOLE = "whole"

# The predicted codes, by row id.
Predicted = Mapping[str, frozenset[str]]


@dataclass(frozen=True, slots=True)
class Tally:
    correct: int = 0
    extra: int = 0
    missed: int = 0

    @property
    def precision(self) -> float:
        return self.correct / max(self.correct + self.extra, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.correct + self.missed, 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(2 * self.correct + self.extra + self.missed, 1)

    def as_json(self) -> dict[str, float]:
        return {
            "precision": round(self.precision, 4),
            "recall": round(self.recall, 4),
            "f1": round(self.f1, 4),
            "correct": self.correct,
            "extra": self.extra,
            "missed": self.missed,
        }


def splits(corpus: Corpus, folds: str) -> list[tuple[Corpus, list[Row]]]:
    """For each fold, the corpus without it and its own rows."""
    column = f"{folds}_fold"
    for row in corpus.rows:
        if not getattr(row, column):
            raise ModelError(f"Description {row.id} has no value in the column {column}.")
    names = sorted({getattr(row, column) for row in corpus.rows})
    if len(names) < 2:
        raise ModelError(f"The column {column} must name at least two folds.")
    return [
        (
            corpus.subset(row for row in corpus.rows if getattr(row, column) != name),
            [row for row in corpus.rows if getattr(row, column) == name],
        )
        for name in names
    ]


def predict(model: Classifier, rows: Sequence[Row]) -> dict[str, frozenset[str]]:
    """The model sees the text and the field, and nothing else of a row."""
    predictions = model.classify([row.description for row in rows])
    return {row.id: frozenset(p.codes) for row, p in zip(rows, predictions, strict=True)}


def predict_by_rules(
    model: Cascade, rows: Sequence[Row], with_crf: bool
) -> dict[str, frozenset[str]]:
    """Each match gives every code that its rule has a reason for, with no weight or threshold.

    Without the CRF, names come from the grammar alone, and nothing that was trained is used.
    """
    language = model.language
    predicted: dict[str, frozenset[str]] = {row.id: frozenset() for row in rows}
    if assessed := [row for row in rows if is_in_language(language, row.description)]:
        texts = [row.description for row in assessed]
        parses = model.tag(texts).parses if with_crf else parse(language, language.tokenize(texts))
        for row, found in zip(assessed, parses, strict=True):
            predicted[row.id] = frozenset(code for m in found.matches for code in m.rule.reasons)
    return predicted


def cross_validate(
    corpus: Corpus,
    folds: str,
    train: Callable[[Corpus], Classifier],
    progress: Callable[[list[Any]], Iterable[Any]] = iter,
) -> Mapping[str, Predicted]:
    """Predict every row with a model trained without its fold: the WHOLE, and any ABLATIONS."""
    predicted: dict[str, dict[str, frozenset[str]]] = defaultdict(dict)
    for training, held_out in progress(splits(corpus, folds)):
        model = train(training)
        if isinstance(model, Cascade):
            predicted["rules"] |= predict_by_rules(model, held_out, with_crf=False)
            predicted["rules_and_crf"] |= predict_by_rules(model, held_out, with_crf=True)
        predicted[WHOLE] |= predict(model, held_out)
    return dict(predicted)


def tally(rows: Iterable[Row], predicted: Predicted, code: str) -> Tally:
    counts = Counter(
        (code in row.codes, code in predicted[row.id]) for row in rows if row.is_coded_for(code)
    )
    return Tally(counts[True, True], counts[False, True], counts[True, False])


def scores(
    rows: Sequence[Row], predicted: Predicted, codes: Sequence[str] = CODES
) -> dict[str, dict[str, float]]:
    return {code: tally(rows, predicted, code).as_json() for code in codes}


def by_fonds(rows: Iterable[Row]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.fonds].append(row)
    return groups


def summarise(
    rows: Sequence[Row], predicted: Predicted, codes: Sequence[str] = CODES
) -> dict[str, Any]:
    """Scores over all rows and over the small fonds, and how much of a clean fonds is flagged."""
    groups = by_fonds(rows)
    small = [row for row in rows if len(groups[row.fonds]) < SMALL_FONDS]
    return {
        "descriptions": len(rows),
        "codes": scores(rows, predicted, codes),
        "small_fonds": {"descriptions": len(small), "codes": scores(small, predicted, codes)},
        "clean_fonds": {
            fonds: {
                "descriptions": len(group),
                "flagged": _count_with_bias(predicted[row.id] for row in group),
            }
            for fonds, group in groups.items()
            if len(group) >= SMALL_FONDS
            and _count_with_bias(row.codes for row in group) < CLEAN_SHARE * len(group)
        },
    }


def summarise_ablations(rows: Sequence[Row], predicted: Mapping[str, Predicted]) -> dict[str, Any]:
    return {
        name: summarise(rows, predicted[name], BIAS_CODES)
        for name in ABLATIONS
        if name in predicted
    }


def _count_with_bias(code_sets: Iterable[frozenset[str]]) -> int:
    return sum(not codes.isdisjoint(BIAS_CODES) for codes in code_sets)


def table(by_code: Mapping[str, Mapping[str, float]]) -> Iterator[str]:
    yield f"{'Code':<18}{'Precision':>10}{'Recall':>8}{'F1':>8}{'Correct':>9}{'Extra':>7} Missed"
    for code, s in by_code.items():
        yield (
            f"{code:<18}{s['precision']:>10.3f}{s['recall']:>8.3f}{s['f1']:>8.3f}"
            f"{s['correct']:>9}{s['extra']:>7}{s['missed']:>7}"
        )


def summary_lines(summary: Mapping[str, Any]) -> Iterator[str]:
    yield f"All {summary['descriptions']:,} descriptions"
    yield from table(summary["codes"])
    yield f"Codes other than {' and '.join(DESCRIPTION_CODES)} are scored on rows with repeat 0."
    small = summary["small_fonds"]
    yield ""
    yield f"Fonds with under {SMALL_FONDS} descriptions ({small['descriptions']:,} descriptions)"
    yield from table(small["codes"])
    if summary["clean_fonds"]:
        yield ""
        yield f"Larger fonds in which under {CLEAN_SHARE:.0%} has a bias code"
    for fonds, counts in summary["clean_fonds"].items():
        flagged, total = counts["flagged"], counts["descriptions"]
        yield f"{fonds}: {flagged:,} of {total:,} flagged ({flagged / total:.2%})"
    for name, own in summary.get("ablations", {}).items():
        yield from ("", f"== {ABLATIONS[name]}", *summary_lines(own))
