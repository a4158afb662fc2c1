"""The coded corpus as a catalogue: a fonds for each collection, and a unit for each title."""

import io

from catalog_review.catalog.indexing import mirror_top_units
from catalog_review.catalog.ingest import StoredUnit, add_units
from catalog_review.catalog.models import Fonds, Source
from catalog_review.core.files.storage import store_file
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.core.formats.records import FieldRecord, UnitRecord
from classifiers.corpus import read_corpus
from classifiers.research.evaluation import by_fonds

ELEMENT_NAMED = {label: element for element, label in ELEMENTS.items()}


def load_corpus(shared, most_per_fonds=None):
    """Store the corpus, or the first descriptions of each fonds. Call run_jobs() to classify."""
    source = Source.objects.create(name="corpus", format="ead", file=store_file(io.BytesIO(b"")))
    units, tops = [], {}
    for code, rows in by_fonds(read_corpus(shared / "corpus" / "descriptions.csv").rows).items():
        tops[len(units)] = Fonds.objects.create(source=source, title=code).pk
        _add_fonds(units, code, rows[:most_per_fonds])
    unit_ids = add_units(units, {top: StoredUnit(fonds) for top, fonds in tops.items()}, "Import")
    for top, fonds in tops.items():
        Fonds.objects.filter(pk=fonds).update(unit=unit_ids[top])
    mirror_top_units([unit_ids[top] for top in tops])


def _add_fonds(units, code, rows):
    top = len(units)
    units.append(UnitRecord(top, None, reference_code=code, level="fonds"))
    for row in rows:
        element = ELEMENT_NAMED[row.field]
        if element == "title" and any(field.element == "title" for field in units[-1].fields):
            units.append(UnitRecord(len(units), top, level="item"))
        occurrence = sum(field.element == element for field in units[-1].fields)
        units[-1].fields.append(FieldRecord(element, row.text, occurrence))
