import json
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from catalog_review.database import batched
from catalog_review.formats.tables.grid import read_dicts
from catalog_review.learning.corpus_files import field_named
from catalog_review.terms.scanning import term_spans
from classifiers import store
from classifiers.contract import Description, Prediction, Span

BATCH = 1000


class Command(BaseCommand):
    help = "Classify each row of a table and print one line of JSON for it. Nothing is stored."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, help="A table with text and, optionally, id, field, fonds, language."
        )
        parser.add_argument("--model", type=Path, help="A model folder (default: the shipped one).")

    def handle(self, *args: Any, file: Path, model: Path | None, **options: Any) -> None:
        rows = read_dicts(file, ["text"], ["id", "field", "fonds", "language"])
        classifier = store.load(model)
        for batch in batched(enumerate((cells for _, cells in rows), 1), BATCH):
            descriptions = [
                Description(row["text"], field_named(row.get("field", "")), row.get("language", ""))
                for _, row in batch
            ]
            hits = term_spans(descriptions, [row.get("fonds") for _, row in batch])
            predictions = classifier.classify(descriptions)
            for (number, row), prediction, terms in zip(batch, predictions, hits, strict=True):
                identifier = row["id"].strip() if "id" in row else str(number)
                self.stdout.write(json.dumps({"id": identifier, **_as_json(prediction, terms)}))


def _as_json(prediction: Prediction, terms: Sequence[Span]) -> dict[str, Any]:
    spans = sorted((*prediction.spans, *terms), key=lambda span: (span.start, span.end))
    scores = dict(prediction.scores)
    for span in spans:
        if span.code not in prediction.scores:
            scores[span.code] = max(span.score, scores.get(span.code, 0))
    return {
        "codes": list(dict.fromkeys([*prediction.codes, *(span.code for span in terms)])),
        "scores": {code: round(score, 4) for code, score in scores.items()},
        "spans": [
            {
                "code": span.code,
                "start": span.start,
                "end": span.end,
                "reason": span.reason,
                "kind": span.kind,
                "score": round(span.score, 4),
                "suggestion": span.suggestion,
                "evidence": span.evidence,
            }
            for span in spans
        ],
        "assessed": prediction.assessed,
    }
