"""Reading a corpus as users save it: any separator or encoding, or a workbook."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.core.formats.tables.grid import header_key, read_dicts
from catalog_review.flagging.learning.finding_aids import sample_texts
from classifiers.corpus import Corpus, Record, read_corpus

OPTIONAL_COLUMNS = ("id", "fonds", "field", "repeat", "paper_fold", "fonds_fold")

_LABELS = {header_key(name): label for key, label in ELEMENTS.items() for name in (key, label)} | {
    header_key(name): ELEMENTS[element]
    for name, element in (
        ("", "scope"),
        ("Scope and Content", "scope"),
        ("scopecontent", "scope"),
        ("unittitle", "title"),
        ("bioghist", "biography"),
        ("Biographical History", "biography"),
        ("processinfo", "processing"),
    )
}


def field_named(name: str) -> str:
    """The field as the models spell it, whatever its case and punctuation."""
    return _LABELS.get(header_key(name), name.strip())


def read_corpus_file(path: Path, finding_aids: Path | None = None) -> Corpus:
    corpus = read_corpus(path, _records)
    return replace(corpus, uncoded=tuple(sample_texts(finding_aids))) if finding_aids else corpus


def _records(path: Path, required: tuple[str, ...]) -> Iterator[Record]:
    for _, cells in read_dicts(path, required, OPTIONAL_COLUMNS):
        yield cells | {"field": field_named(cells.get("field", ""))}
