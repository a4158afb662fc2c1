import json
import tempfile
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from catalog_review.core.database import batched
from catalog_review.core.formats.tables.grid import read_dicts
from catalog_review.flagging.learning.corpus_files import field_named
from catalog_review.flagging.terms.predictions import with_term_hits
from classifiers import context, store
from classifiers.contract import Classifier, Description, Span
from classifiers.languages import ENGLISH
from classifiers.languages.detection import FONDS_SAMPLE, language_of_fonds

BATCH = 1000


class Command(BaseCommand):
    help = "Classify each row of a table and print one line of JSON for it. Nothing is stored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, help="A table with text and, optionally, id, field, fonds, language."
        )
        parser.add_argument("--model", type=Path, help="A model folder (default: the shipped one).")

    def handle(self, *args: Any, file: Path, model: Path | None, **options: Any) -> None:
        # A later row may name someone in full, so the results wait on disk until all are read.
        given: dict[str, set[str]] = defaultdict(set)
        with tempfile.TemporaryFile("w+") as waiting:
            for fonds, result, keys in _results(file, store.load(model)):
                given[fonds] |= keys
                waiting.write(json.dumps([fonds, result]) + "\n")
            waiting.seek(0)
            for fonds, result in map(json.loads, waiting):
                for span in result["spans"]:
                    if fonds and span["name_key"]:
                        [judged] = context.in_context([Span(**span)], set(), given[fonds])
                        span["priority"] = judged.priority
                    del span["name_key"]
                self.stdout.write(json.dumps(result))


def _results(file: Path, classifier: Classifier) -> Iterator[tuple[str, dict[str, Any], set[str]]]:
    """Each row's fonds, its JSON, and the keys of its full names."""
    languages = _fonds_languages(file)
    for batch in batched(enumerate(_rows(file), 1), BATCH):
        fonds = [row.get("fonds", "").strip() for _, row in batch]
        descriptions = [
            Description(
                row["text"],
                field_named(row.get("field", "")),
                row.get("language", ""),
                fonds_language=languages.get(own, ""),
            )
            for (_, row), own in zip(batch, fonds, strict=True)
        ]
        found = with_term_hits(classifier, descriptions, [row.get("fonds") for _, row in batch])
        for (number, row), own, result in zip(batch, fonds, found, strict=True):
            identifier = row["id"].strip() if "id" in row else str(number)
            keys = context.keys_given(Span(**span) for span in result["spans"])
            yield own, {"id": identifier, **result}, keys


def _rows(file: Path) -> Iterator[dict[str, str]]:
    return (cells for _, cells in read_dicts(file, ["text"], ["id", "field", "fonds", "language"]))


def _fonds_languages(file: Path) -> dict[str, str]:
    samples: dict[str, list[str]] = defaultdict(list)
    for row in _rows(file):
        if (fonds := row.get("fonds", "").strip()) and len(samples[fonds]) < FONDS_SAMPLE:
            samples[fonds].append(row["text"])
    return {fonds: language_of_fonds(ENGLISH, texts) for fonds, texts in samples.items()}
