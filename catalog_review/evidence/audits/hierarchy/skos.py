"""Read a SKOS vocabulary in RDF/XML, Turtle or N-Triples."""

from collections.abc import Iterator
from pathlib import Path

from rdflib import RDFS, SKOS, Graph, Literal
from rdflib.term import Node

from catalog_review.core.formats.rdf import concepts_of, labels_of, read_graph
from catalog_review.core.formats.records import FormatError

from ..results import AuditError
from .tree import Category

SKOS_SUFFIXES = {
    ".rdf": "xml",
    ".xml": "xml",
    ".skos": "xml",
    ".owl": "xml",
    ".ttl": "turtle",
    ".nt": "turtle",
}
MAX_SKOS_BYTES = 50 * 2**20


def read_skos(path: Path) -> Iterator[Category]:
    """The concepts of a vocabulary. Links to concepts outside the file are left out."""
    graph = _parse(path)
    concepts = concepts_of(graph)
    for concept in sorted(concepts, key=str):
        above = {*graph.objects(concept, SKOS.broader), *graph.subjects(SKOS.narrower, concept)}
        yield Category(
            key=str(concept),
            label=_label(graph, concept),
            parents=sorted(map(str, above & concepts)),
            code=min(map(str, graph.objects(concept, SKOS.notation)), default=""),
        )


def _parse(path: Path) -> Graph:
    try:
        if path.stat().st_size > MAX_SKOS_BYTES:
            raise AuditError(f"A SKOS file may have up to {MAX_SKOS_BYTES >> 20} MB.")
        return read_graph(path, SKOS_SUFFIXES[path.suffix.lower()])
    except OSError as error:
        raise AuditError(f"{path} cannot be opened: {error.strerror}.") from error
    except FormatError as error:
        raise AuditError(str(error)) from error


def _label(graph: Graph, concept: Node) -> str:
    found = labels_of(graph, concept, "prefLabel") or graph.objects(concept, RDFS.label)
    labels = [text for text in found if isinstance(text, Literal)]
    ranked = sorted((not (text.language or "en").startswith("en"), str(text)) for text in labels)
    return ranked[0][1].strip() if ranked else ""
