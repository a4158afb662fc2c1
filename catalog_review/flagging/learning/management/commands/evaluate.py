import csv
import json
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from catalog_review.core.outputs import atomic_write
from catalog_review.flagging.learning.corpus_files import read_corpus_file
from classifiers.codes import CODES
from classifiers.corpus import Row
from classifiers.manifest import EVALUATION
from classifiers.recipes import DEFAULT, RECIPES, codes_given_by, trainer
from classifiers.research import evaluation, simulation
from classifiers.store import read_evaluation


class Command(BaseCommand):
    help = "Cross-validate a recipe, or measure what the model learns from a few decisions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus", type=Path, help="A table with the columns text and codes.")
        mode = parser.add_mutually_exclusive_group(required=True)
        mode.add_argument(
            "--folds",
            choices=evaluation.FOLDS,
            help="paper: the column paper_fold. fonds: the column fonds_fold.",
        )
        mode.add_argument(
            "--learn", type=int, metavar="N", help="Answer N questions in each unseen fonds."
        )
        parser.add_argument(
            "--finding-aids", type=Path, metavar="ZIP", help="EAD files to learn more names from."
        )
        parser.add_argument("--recipe", choices=RECIPES, default=DEFAULT)
        parser.add_argument(
            "--fonds",
            action="append",
            help=f"With --learn, a fonds to hold out (default: {', '.join(simulation.FONDS)}).",
        )
        parser.add_argument("--predictions", type=Path, help="Write id and codes to this CSV file.")
        parser.add_argument("--json", action="store_true", help="Print the figures as JSON.")
        parser.add_argument(
            "--record", type=Path, metavar="DIR", help="Keep the figures beside the model in DIR."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        self._check(options)
        corpus = read_corpus_file(options["corpus"], options["finding_aids"])
        recipe = options["recipe"]
        progress = partial(tqdm, desc="Training and scoring", unit="model")
        if options["folds"]:
            runs = evaluation.cross_validate(corpus, options["folds"], trainer(recipe), progress)
            predicted = runs[evaluation.WHOLE]
            summary = evaluation.summarise(corpus.rows, predicted, codes_given_by(recipe))
            summary["ablations"] = evaluation.summarise_ablations(corpus.rows, runs)
            lines = evaluation.summary_lines(summary)
        else:
            fonds = options["fonds"] or simulation.FONDS
            predicted, summary = simulation.simulate(corpus, fonds, options["learn"], progress)
            lines = simulation.summary_lines(summary)
        self.stdout.write(json.dumps(summary, indent=2) if options["json"] else "\n".join(lines))
        if options["predictions"]:
            _write_predictions(options["predictions"], corpus.rows, predicted)
        if directory := options["record"]:
            figures = (read_evaluation(directory) or {}) | {options["folds"] or "learn": summary}
            with atomic_write(directory / EVALUATION) as draft:
                draft.write_text(json.dumps(figures, indent=1) + "\n", "utf-8")

    def _check(self, options: dict[str, Any]) -> None:
        """Refuse before the long run, not after it."""
        if options["folds"] and options["fonds"]:
            raise CommandError("--fonds goes with --learn.")
        if options["learn"] is not None and options["learn"] < 0:
            raise CommandError("--learn takes a number of decisions, 0 or more.")
        if options["learn"] is not None and options["recipe"] != DEFAULT:
            raise CommandError("Only the default recipe learns from decisions.")
        if options["record"] and not options["record"].is_dir():
            raise CommandError(f"There is no folder {options['record']}.")
        if path := options["predictions"]:
            if path.is_dir() or path.resolve() == options["corpus"].resolve():
                raise CommandError(f"--predictions needs a file of its own, not {path}.")
            path.parent.mkdir(parents=True, exist_ok=True)


def _write_predictions(path: Path, rows: Sequence[Row], predicted: evaluation.Predicted) -> None:
    def joined(codes: Iterable[str]) -> str:
        return ";".join(sorted(codes, key=CODES.index))

    with atomic_write(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "codes"])
        writer.writerows((row.id, joined(predicted[row.id])) for row in rows if row.id in predicted)
