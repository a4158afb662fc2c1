import json
import tempfile
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from catalog_review.core.database import batched
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.core.formats.tables.grid import read_dicts
from catalog_review.flagging.analysis.flags import KINDS_OFFERED_A_NAME
from catalog_review.flagging.learning.corpus_files import field_named
from catalog_review.flagging.people.unstored import Row, UnstoredFonds
from catalog_review.flagging.terms.predictions import with_term_hits
from classifiers import context, store
from classifiers.codes import BIAS_CODES
from classifiers.contract import Classifier, Description, Span
from classifiers.languages import ENGLISH
from classifiers.languages.detection import FONDS_SAMPLE, language_of_fonds

BATCH = 1000
_ELEMENT_OF = {label: element for element, label in ELEMENTS.items()}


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
        by_fonds: dict[str, UnstoredFonds] = defaultdict(UnstoredFonds)
        offers: dict[tuple[int, int, int], str] = {}
        with tempfile.TemporaryFile("w+") as waiting:
            for fonds, row, result in _results(file, store.load(model)):
                if fonds:
                    given[fonds] |= context.keys_given(
                        row.text, row.spans, is_access_point=row.element == "subject"
                    )
                    by_fonds[fonds].add(row)
                else:
                    alone = UnstoredFonds()
                    alone.add(row)
                    offers.update(alone.suggestions())
                waiting.write(json.dumps([fonds, row.text, result]) + "\n")
            for own in by_fonds.values():
                offers.update(own.suggestions())
            waiting.seek(0)
            for number, (fonds, text, result) in enumerate(map(json.loads, waiting), 1):
                spans = [span for span in result["spans"] if _stands(text, span, given[fonds])]
                for span in spans:
                    if span["kind"] in KINDS_OFFERED_A_NAME:
                        span["suggestion"] = offers.get((number, span["start"], span["end"]), "")
                    del span["name_key"]
                lost = {s["code"] for s in result["spans"]} - {s["code"] for s in spans}
                codes = [code for code in result["codes"] if code not in lost]
                self.stdout.write(json.dumps(result | {"codes": codes, "spans": spans}))


def _stands(text: str, span: dict[str, Any], in_fonds: set[str]) -> bool:
    """Lowers the span's priority where the fonds explains it."""
    if not in_fonds or span["code"] not in BIAS_CODES:
        return True
    # A table does not say which rows are above this one, so a person's name only lowers a flag.
    judged = context.in_context(text, [Span(**span)], set(), in_fonds)
    span["priority"] = judged[0].priority if judged else None
    return bool(judged)


def _results(file: Path, classifier: Classifier) -> Iterator[tuple[str, Row, dict[str, Any]]]:
    """Each row's fonds, what the model read in it, and its JSON."""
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
        for (number, row), own, one, result in zip(batch, fonds, descriptions, found, strict=True):
            identifier = row["id"].strip() if "id" in row else str(number)
            spans = [Span(**span) for span in result["spans"]]
            read = Row(number, one.text, _ELEMENT_OF.get(one.field, ""), spans)
            yield own, read, {"id": identifier, **result}


def _rows(file: Path) -> Iterator[dict[str, str]]:
    return (cells for _, cells in read_dicts(file, ["text"], ["id", "field", "fonds", "language"]))


def _fonds_languages(file: Path) -> dict[str, str]:
    samples: dict[str, list[str]] = defaultdict(list)
    for row in _rows(file):
        if (fonds := row.get("fonds", "").strip()) and len(samples[fonds]) < FONDS_SAMPLE:
            samples[fonds].append(row["text"])
    return {fonds: language_of_fonds(ENGLISH, texts) for fonds, texts in samples.items()}
