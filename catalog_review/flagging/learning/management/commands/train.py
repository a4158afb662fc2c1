from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from catalog_review.flagging.learning.corpus_files import read_corpus_file
from classifiers.manifest import check_destination
from classifiers.recipes import DEFAULT, RECIPES, trainer


class Command(BaseCommand):
    help = "Train a model on a table of coded descriptions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus", type=Path, help="A table with the columns text and codes.")
        parser.add_argument("--out", type=Path, required=True, help="The folder for the model.")
        parser.add_argument(
            "--finding-aids", type=Path, metavar="ZIP", help="EAD files to learn more names from."
        )
        parser.add_argument("--recipe", choices=RECIPES, default=DEFAULT)

    def handle(self, *args: Any, corpus: Path, out: Path, recipe: str, **options: Any) -> None:
        check_destination(out)
        coded = read_corpus_file(corpus, options["finding_aids"])
        self.stderr.write(f"Training {recipe} on {len(coded.rows):,} descriptions", str)
        trainer(recipe)(coded).save(out)
        self.stdout.write(f"Saved the model in {out}")
