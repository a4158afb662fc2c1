"""Uncoded text from a zip of EAD finding aids, from which the CRF learns more kinds of name."""

import hashlib
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from catalog_review.core.errors import Refused
from catalog_review.core.formats import registry
from catalog_review.core.formats.elements import CLASSIFIED_ELEMENTS, ELEMENTS
from catalog_review.core.formats.records import ReadLog
from catalog_review.core.formats.zips import check_expansion
from catalog_review.core.text.markup import places_in
from classifiers.contract import Description

TEXTS_OF_A_FINDING_AID = 40
LONGEST_TEXT = 1500
# About a sixth of all digests are below this.
_SET_ASIDE_BELOW = "25"


def is_set_aside(file_name: str) -> bool:
    """Whether a finding aid is kept out of training and tuning, to measure on."""
    return _digest(PurePosixPath(file_name).name) < _SET_ASIDE_BELOW


def sample_texts(path: Path, set_aside: bool = False) -> list[Description]:
    """The same few texts of each finding aid every time, so that their stored labels fit."""
    try:
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as folder:
            check_expansion(archive.infolist())
            names = [name for name in sorted(archive.namelist()) if name.lower().endswith(".xml")]
            files = (archive.extract(n, folder) for n in names if is_set_aside(n) == set_aside)
            return [text for file in files for text in _sample(Path(file))]
    except (OSError, zipfile.BadZipFile) as error:
        raise Refused(f"{path} cannot be read as a zip of finding aids: {error}") from error


def _sample(file: Path) -> list[Description]:
    distinct = {one.text: one for one in _descriptions(file) if len(one.text) <= LONGEST_TEXT}
    return [distinct[text] for text in sorted(distinct, key=_digest)[:TEXTS_OF_A_FINDING_AID]]


def _descriptions(file: Path) -> Iterator[Description]:
    for unit in registry.read(file, "ead", ReadLog(), None):
        for field in unit.fields:
            if field.element in CLASSIFIED_ELEMENTS:
                markup = tuple(places_in(field.markup))
                yield Description(field.text, ELEMENTS[field.element], markup=markup)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
