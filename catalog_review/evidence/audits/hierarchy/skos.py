"""Read a SKOS vocabulary in RDF/XML, Turtle or N-Triples."""

from collections import deque
from collections.abc import Iterator
from pathlib import Path
from xml.sax import SAXException

from rdflib import RDF, RDFS, SKOS, Graph, Literal, Namespace
from rdflib.exceptions import ParserError
from rdflib.term import Node

from catalog_review.core.formats.markup.decoding import utf8_chunks
from catalog_review.core.formats.markup.parser import Parser
from catalog_review.core.formats.records import FormatError, ReadLog

from ..results import AuditError
from .tree import Category

# JSON-LD is left out because reading it fetches the contexts that a file names.
SKOS_SUFFIXES = {
    ".rdf": "xml",
    ".xml": "xml",
    ".skos": "xml",
    ".owl": "xml",
    ".ttl": "turtle",
    ".nt": "turtle",
}
MAX_SKOS_BYTES = 50 * 2**20
_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")


def read_skos(path: Path) -> Iterator[Category]:
    """The concepts of a vocabulary. Links to concepts outside the file are left out."""
    graph = _parse(path)
    # Many vocabularies give their concepts a class of their own, or none.
    links = (SKOS.broader, SKOS.narrower, SKOS.topConceptOf, SKOS.inScheme, SKOS.prefLabel)
    concepts = {*graph.subjects(RDF.type, SKOS.Concept)}.union(*map(graph.subjects, links))
    concepts -= {*graph.objects(None, SKOS.inScheme), *graph.objects(None, SKOS.topConceptOf)}
    for kind in (SKOS.ConceptScheme, SKOS.Collection, SKOS.OrderedCollection):
        concepts -= set(graph.subjects(RDF.type, kind))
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
        syntax = SKOS_SUFFIXES[path.suffix.lower()]
        if syntax == "xml":
            _check_xml(path)
        with path.open("rb") as file:
            # A fixed base keeps the file's place on disk out of relative ids.
            base = "file:///scheme"
            return Graph().parse(file, format=syntax, publicID=base)
    except OSError as error:
        raise AuditError(f"{path} cannot be opened: {error.strerror}.") from error
    # The Turtle parser meets a file that stops short with IndexError or AssertionError.
    except (
        FormatError,
        SAXException,
        ParserError,
        SyntaxError,
        ValueError,
        LookupError,
        AssertionError,
        RecursionError,
    ) as error:
        raise AuditError(f"The file is not valid SKOS: {str(error)[:200]}") from error


def _check_xml(path: Path) -> None:
    """rdflib sets no limit on entities or nesting, so the catalogue's parser goes first."""
    deque(Parser({"Description", "Concept"}, ReadLog()).parse(utf8_chunks(path)), maxlen=0)


def _label(graph: Graph, concept: Node) -> str:
    preferred = SKOS.prefLabel | _XL.prefLabel / _XL.literalForm
    found = [*graph.objects(concept, preferred)] or graph.objects(concept, RDFS.label)
    labels = [text for text in found if isinstance(text, Literal)]
    ranked = sorted((not (text.language or "en").startswith("en"), str(text)) for text in labels)
    return ranked[0][1].strip() if ranked else ""
