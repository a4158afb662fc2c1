"""What each trained stage adds to the rules, with whole fonds held out.

Without the SVMs, something else must say which rules flag. Three ways are scored: only the rules
that flag by definition, every rule that can explain the code, and the rules that give the best F1
on the training folds.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from classifiers.corpus import DESCRIPTION_CODES, Row, read_corpus
from classifiers.engine.parsing import Parse, parse
from classifiers.engine.rules import Rule
from classifiers.languages import ENGLISH
from classifiers.languages.detection import is_in_language
from classifiers.models.training.cascade import train_cascade
from classifiers.models.training.sampling import fonds_weights
from classifiers.research import evaluation

# The rules that matched each description.
Matched = Sequence[set[Rule]]


def matched_rules(rows: Sequence[Row], parses: Sequence[Parse]) -> Matched:
    return [
        {match.rule for match in parsed.matches if is_in_language(ENGLISH, row.description)}
        for row, parsed in zip(rows, parses, strict=True)
    ]


def best_rules(rows: Sequence[Row], matched: Matched, code: str) -> set[Rule]:
    """Add rules in order of precision, as far as gives the best F1. Rows weigh as for the SVMs."""
    truth, weights = np.array([code in row.codes for row in rows]), fonds_weights(rows)
    rules = [rule for rule in ENGLISH.rules.values() if code in rule.reasons]
    fired = np.array([[rule in found for found in matched] for rule in rules])
    order = np.argsort(-(fired @ (weights * truth)) / (fired @ weights + 1e-9), kind="stable")
    flagged = np.logical_or.accumulate(fired[order])
    f1 = flagged @ (weights * truth) / (flagged @ weights + weights @ truth)
    return {rules[number] for number in order[: f1.argmax() + 1]}


def choices(rows: Sequence[Row], matched: Matched, code: str) -> dict[str, set[Rule]]:
    return {
        "by definition": {rule for rule in ENGLISH.rules.values() if code in rule.always},
        "every rule": {rule for rule in ENGLISH.rules.values() if code in rule.reasons},
        "chosen in training": best_rules(rows, matched, code),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = read_corpus(parser.parse_args().corpus)
    descriptions = [row.description for row in corpus.rows]
    # With no tagger, names come from their grammar alone.
    alone = matched_rules(corpus.rows, parse(ENGLISH, ENGLISH.tokenize(descriptions)))
    predicted: dict[str, dict[str, frozenset[str]]] = defaultdict(dict)
    whole: dict[str, frozenset[str]] = {}
    for training, held_out in evaluation.splits(corpus, "fonds"):
        model = train_cascade(training)
        whole |= evaluation.predict(model, held_out)
        with_crf = matched_rules(corpus.rows, model.tag(descriptions).parses)
        for stages, matched in {"Rules alone": alone, "Rules and CRF": with_crf}.items():
            by_id = dict(zip((row.id for row in corpus.rows), matched, strict=True))
            seen = [by_id[row.id] for row in training.rows]
            chosen = {code: choices(training.rows, seen, code) for code in DESCRIPTION_CODES}
            for choice in chosen[DESCRIPTION_CODES[0]]:
                predicted[f"{stages}, {choice}"] |= {
                    row.id: frozenset(c for c in chosen if by_id[row.id] & chosen[c][choice])
                    for row in held_out
                }
    summaries = {
        name: evaluation.summarise(corpus.rows, codes, DESCRIPTION_CODES)
        for name, codes in {**predicted, "Rules, CRF and SVMs": whole}.items()
    }
    for name, summary in summaries.items():
        print(f"== {name}", *evaluation.table(summary["codes"]), sep="\n")
        print("Small fonds only", *evaluation.table(summary["small_fonds"]["codes"]), "", sep="\n")


if __name__ == "__main__":
    main()
