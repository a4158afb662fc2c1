"""Cross-validate the paper's four recipes together, fitting each shared stage once a fold.

Over all folds, the figures are those of `catalog-review evaluate CORPUS --folds paper --recipe R`.
"""

import argparse
import sys
import time
from pathlib import Path

from classifiers.corpus import read_corpus
from classifiers.recipes import codes_given_by
from classifiers.research import evaluation
from classifiers.research.paper import STAGES
from classifiers.research.paper.training import Training


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", choices=evaluation.FOLDS, default="paper")
    parser.add_argument("--first", type=int, help="Stop after this many folds.")
    parser.add_argument("--keep", type=Path, help="Save the first fold's cascade1 in this folder.")
    options = parser.parse_args()
    corpus = read_corpus(options.corpus)
    predicted: dict[str, dict[str, frozenset[str]]] = {recipe: {} for recipe in STAGES}
    for fold, (rest, held_out) in enumerate(
        evaluation.splits(corpus, options.folds)[: options.first]
    ):
        training = Training(rest)
        for recipe in STAGES:
            model = training.model(recipe)
            predicted[recipe] |= evaluation.predict(model, held_out)
            if options.keep and (fold, recipe) == (0, "cascade1"):
                model.save(options.keep)
            print(f"Fold {fold + 1}, {recipe}: {time.process_time():.0f} s", file=sys.stderr)
    scored = [row for row in corpus.rows if row.id in predicted["baseline"]]
    for recipe in STAGES:
        summary = evaluation.summarise(scored, predicted[recipe], codes_given_by(recipe))
        print(f"== {recipe}", *evaluation.summary_lines(summary), "", sep="\n")


if __name__ == "__main__":
    main()
