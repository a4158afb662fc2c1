"""Lay out a SKOS vocabulary, or DE-BIAS's own model, as rows and columns."""

from collections.abc import Iterable, Iterator

from rdflib import DCTERMS, OWL, RDF, SKOS, Graph, Literal, Namespace
from rdflib.term import Node

from catalog_review.core.formats.rdf import SKOS_XL, concepts_of, labels_of
from catalog_review.core.formats.records import FormatError
from catalog_review.flagging.terms.files.guessing import guessed
from catalog_review.flagging.terms.files.layout import Entry, Layout

DE_BIAS = Namespace("http://data.europa.eu/c4p/ontology#")
_LABELS = ("prefLabel", "altLabel", "hiddenLabel")
_NOTES = SKOS.definition | SKOS.scopeNote | SKOS.note | DCTERMS.description


def read_vocabulary(graph: Graph) -> Layout:
    if rows := sorted(_de_bias_rows(graph)):
        headings = ["term", "category", "explanation", "suggestion", "advice", "ambiguous"]
    elif rows := sorted(_skos_rows(graph)):
        headings = [*_LABELS, "notes"]
    else:
        raise FormatError("The file is RDF, but has no SKOS concepts with labels.")
    entries = [Entry(f"At “{next(filter(None, cells))[:40]}”", cells) for cells in rows]
    return guessed([Entry("", [*headings, "language"]), *entries])


def _skos_rows(graph: Graph) -> Iterator[list[str]]:
    """A row for each concept in each of its languages."""
    for concept in concepts_of(graph):
        if _is_true(graph, concept, OWL.deprecated):
            continue
        labels = [labels_of(graph, concept, kind) for kind in _LABELS]
        notes = list(graph.objects(concept, _NOTES))
        for language in {_language(label) for of_kind in labels for label in of_kind}:
            cells = [
                _lines(label for label in of_kind if _language(label) == language)
                for of_kind in labels
            ]
            if any(cells):
                yield [*cells, _in_language(notes, language), language]


def _de_bias_rows(graph: Graph) -> Iterator[list[str]]:
    """A concept there is an issue, which links the terms to avoid with those to use."""
    issues_of = DE_BIAS.hasContentiousIssue | ~DE_BIAS.hasContentiousTerm
    links = (
        graph.subjects(DE_BIAS.hasContentiousIssue),
        graph.objects(None, DE_BIAS.hasContentiousTerm),
    )
    for term in set(graph.subjects(RDF.type, DE_BIAS.ContentiousTerm)).union(*links):
        if any(_is_true(graph, term, no) for no in (OWL.deprecated, DE_BIAS.excludedFromDetection)):
            continue
        issues = set(graph.objects(term, issues_of))
        # One category, or each use of the word would be flagged several times.
        categories = (
            _in_language(labels_of(graph, category, "prefLabel"), "en").partition("\n")[0]
            for issue in issues
            for category in graph.objects(issue, DE_BIAS.hasBiasCategory)
        )
        category = min(filter(None, categories), default="")
        notes = [note for issue in issues for note in graph.objects(issue, DCTERMS.description)]
        suggested = DE_BIAS.hasSuggestedTerm / SKOS_XL.literalForm
        wordings = [wording for issue in issues for wording in graph.objects(issue, suggested)]
        advice = list(graph.objects(term, DE_BIAS.hasSuggestionNote / RDF.value))
        ambiguous = "yes" if _is_true(graph, term, DE_BIAS.isAmbiguous) else ""
        for form in graph.objects(term, SKOS_XL.literalForm):
            if str(form).strip():
                language = _language(form)
                texts = (_in_language(given, language) for given in (notes, wordings, advice))
                yield [str(form), category, *texts, ambiguous, language]


def _is_true(graph: Graph, subject: Node, predicate: Node) -> bool:
    return any(str(value) in ("true", "1") for value in graph.objects(subject, predicate))


def _language(text: Node) -> str:
    tag = text.language if isinstance(text, Literal) else ""
    return (tag or "").lower().partition("-")[0]


def _in_language(texts: Iterable[Node], language: str) -> str:
    """Failing that, the texts with no language, or those in English."""
    literals = [text for text in texts if isinstance(text, Literal)]
    choices = (
        _lines(text for text in literals if _language(text) == wanted)
        for wanted in (language, "", "en")
    )
    return next(filter(None, choices), "")


def _lines(texts: Iterable[Node]) -> str:
    return "\n".join(sorted({" ".join(str(text).split()) for text in texts} - {""}))
