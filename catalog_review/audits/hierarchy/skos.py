"""Read a SKOS vocabulary in RDF/XML, Turtle or N-Triples."""

from collections.abc import Iterator
from pathlib import Path
from xml.sax import SAXException

from rdflib import RDF, SKOS, Graph, Literal
from rdflib.exceptions import ParserError
from rdflib.term import Node

from ..results import AuditError
from .tree import Category

# JSON-LD is left out because reading it fetches the contexts that a file names.
SKOS_SUFFIXES = {".rdf": "xml", ".xml": "xml", ".skos": "xml", ".ttl": "turtle", ".nt": "turtle"}
MAX_SKOS_BYTES = 50 * 2**20


def read_skos(path: Path) -> Iterator[Category]:
    """The concepts of a vocabulary. Links to concepts outside the file are left out."""
    graph = _parse(path)
    concepts = set(graph.subjects(RDF.type, SKOS.Concept))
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
        with path.open("rb") as file:
            # A fixed base keeps the file's place on disk out of relative ids.
            base = "file:///scheme"
            return Graph().parse(file, format=SKOS_SUFFIXES[path.suffix.lower()], publicID=base)
    except OSError as error:
        raise AuditError(f"{path} cannot be opened: {error.strerror}.") from error
    # The Turtle parser meets a file that stops short with IndexError or AssertionError.
    except (
        SAXException,
        ParserError,
        SyntaxError,
        ValueError,
        LookupError,
        AssertionError,
        RecursionError,
    ) as error:
        raise AuditError(f"The file is not valid SKOS: {str(error)[:200]}") from error


def _label(graph: Graph, concept: Node) -> str:
    labels = [text for text in graph.objects(concept, SKOS.prefLabel) if isinstance(text, Literal)]
    ranked = sorted((not (text.language or "en").startswith("en"), str(text)) for text in labels)
    return ranked[0][1].strip() if ranked else ""
