"""Read RDF/XML, Turtle or N-Triples from a file, and the SKOS in it. Nothing is fetched."""

import re
from collections import deque
from pathlib import Path
from xml.sax import SAXException

from rdflib import RDF, SKOS, Graph, Literal, Namespace
from rdflib.exceptions import ParserError
from rdflib.term import Node

from catalog_review.core.formats.markup.decoding import encoding_of, looks_like_xml, utf8_chunks
from catalog_review.core.formats.markup.parser import Parser
from catalog_review.core.formats.records import FormatError, ReadLog
from catalog_review.core.formats.tables import delimited

SKOS_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
# A fixed base keeps the file's place on disk out of relative ids.
_BASE = "file:///scheme"
_TURTLE = re.compile(
    r"\ufeff?(?:\s|#.*+)*+"
    r"(?:@?(?i:prefix)\s+[\w.-]*:\s*<|@?(?i:base)\s+<|(?:<[^\s>]*>|_:\w+)\s+(?:a\s|<\w+://))"
)


def syntax_of(path: Path) -> str:
    """Either "turtle" or "xml", by how the file starts, or "" if it is neither."""
    with path.open("rb") as file:
        start = file.read(65536).decode(encoding_of(path), "replace")
    return "turtle" if _TURTLE.match(start) else "xml" if looks_like_xml(path) else ""


def read_graph(path: Path, syntax: str) -> Graph:
    """JSON-LD is left out because reading it fetches the contexts that a file names."""
    try:
        if syntax == "turtle":
            text = path.read_text(delimited.encoding_of(path)).removeprefix("\ufeff")
            return Graph().parse(data=text, format=syntax, publicID=_BASE)
        # rdflib sets no limit on entities or nesting, so the catalogue's parser goes first.
        deque(Parser({"Description", "Concept"}, ReadLog()).parse(utf8_chunks(path)), maxlen=0)
        with path.open("rb") as file:
            return Graph().parse(file, format="xml", publicID=_BASE)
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
        raise FormatError(f"The file is not valid SKOS: {str(error)[:200]}") from error


def concepts_of(graph: Graph) -> set[Node]:
    """Many vocabularies give their concepts a class of their own, or none."""
    links = (SKOS.broader, SKOS.narrower, SKOS.topConceptOf, SKOS.inScheme, SKOS.prefLabel)
    concepts = {*graph.subjects(RDF.type, SKOS.Concept)}.union(*map(graph.subjects, links))
    concepts -= {*graph.objects(None, SKOS.inScheme), *graph.objects(None, SKOS.topConceptOf)}
    for kind in (SKOS.ConceptScheme, SKOS.Collection, SKOS.OrderedCollection):
        concepts -= set(graph.subjects(RDF.type, kind))
    return concepts


def labels_of(graph: Graph, concept: Node, kind: str) -> list[Literal]:
    """`kind` is prefLabel, altLabel or hiddenLabel. Those in SKOS-XL count too."""
    found = graph.objects(concept, SKOS[kind] | SKOS_XL[kind] / SKOS_XL.literalForm)
    return [label for label in found if isinstance(label, Literal)]
