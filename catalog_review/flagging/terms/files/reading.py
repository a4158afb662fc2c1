"""Open a term list, and turn its rows into terms by a mapping."""

import html
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from catalog_review.core.errors import Refused
from catalog_review.core.formats import rdf
from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.text import one_line
from catalog_review.flagging.terms.editing import MOST_TERMS, tidy
from catalog_review.flagging.terms.files import notation
from catalog_review.flagging.terms.files.columns import SINGLE, Use, column_names
from catalog_review.flagging.terms.files.languages import language_code, language_name
from catalog_review.flagging.terms.files.layout import Layout, Mapping
from catalog_review.flagging.terms.files.suggestions import wording_and_advice
from catalog_review.flagging.terms.files.tables import PADDING, read_table
from catalog_review.flagging.terms.files.vocabularies import read_vocabulary
from catalog_review.flagging.terms.models import LONGEST_NOTE, LONGEST_TERM, Term
from classifiers.contract import Priority
from classifiers.terms import term_words

MOST_BYTES = 20 * 1024**2
AMBIGUOUS = "The word also has harmless senses."

_YES = ("yes", "y", "true", "1", "x")
_NO = ("", "no", "n", "false", "0")
_PRIORITIES = {
    **{priority.value: priority for priority in Priority},
    **dict.fromkeys(_YES, Priority.HIGH),
    **dict.fromkeys(_NO, Priority.MEDIUM),
}
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\{\s*"|\[\s*[{"])')

Cells = dict[Use, list[str]]


@dataclass
class TermFile:
    # By language, with "" for every language. A term that the file repeats is there once.
    terms: dict[str, list[Term]] = field(default_factory=dict)
    repeated: int = 0
    # Terms that are not in the language asked for.
    left_out: int = 0
    # Each cell that was read as shorthand, with the forms that it gave.
    expanded: dict[str, list[str]] = field(default_factory=dict)
    # Terms with a comma that was not taken to divide them.
    kept_whole: list[str] = field(default_factory=list)

    @property
    def all_terms(self) -> list[Term]:
        return [term for terms in self.terms.values() for term in terms]


def open_list(path: Path) -> Layout:
    if not path.is_file():
        raise FormatError(f"{path} cannot be opened: there is no such file.")
    if path.stat().st_size > MOST_BYTES:
        raise FormatError(f"A term list can be at most {MOST_BYTES // 1024**2} MB.")
    try:
        with path.open("rb") as file:
            if _JSON.match(file.read(1000)):
                raise FormatError("JSON is not read. Get the list as CSV, Turtle or RDF/XML.")
        syntax = rdf.syntax_of(path)
    except OSError as error:
        raise FormatError(f"{path} cannot be opened: {error.strerror}.") from error
    return read_vocabulary(rdf.read_graph(path, syntax)) if syntax else read_table(path)


def read_terms(layout: Layout, mapping: Mapping, category: str, language: str = "") -> TermFile:
    """`category` is for the terms that have none. `language` leaves out those in another."""
    _check(mapping)
    read = TermFile()
    found: dict[tuple[str, Hashable, str], tuple[str, Cells]] = {}
    others = set()
    for place, cells in _entries(layout, mapping):
        own = language_code(_first(cells, Use.LANGUAGE))
        if own is None:
            raise FormatError(f"{place}: “{_first(cells, Use.LANGUAGE)[:40]}” is not a language.")
        if language and own and own != language:
            read.left_out += 1
            others.add(language_name(own))
            continue
        _expand(cells, mapping, read)
        cells[Use.CATEGORY] = [_first(cells, Use.CATEGORY) or category]
        key = (*term_words(cells[Use.TERM][0]), _first(cells, Use.HEADINGS_ONLY).casefold() in _YES)
        identity = own or language, key, one_line(cells[Use.CATEGORY][0]).casefold()
        if identity in found:
            read.repeated += 1
            for use, more in cells.items():
                found[identity][1][use] += more
        else:
            found[identity] = place, cells
        if len(found) > MOST_TERMS:
            raise FormatError(f"A list can hold at most {MOST_TERMS:,} terms.")
    if others and not found:
        raise FormatError(
            f"The file has no terms in {language_name(language)}. "
            f"It says that they are in {', '.join(sorted(others))}."
        )
    if not found:
        raise FormatError("The file has no terms. Put each term on a line of its own.")
    for (in_language, *_), (place, cells) in found.items():
        try:
            read.terms.setdefault(in_language, []).append(_term(cells))
        except (Refused, FormatError) as error:
            raise FormatError(f"{place}: {error}") from error
    return read


def describe(layout: Layout, mapping: Mapping) -> str:
    """How the columns are read, to follow "Read as"."""
    if mapping.uses == (Use.TERM,):
        return "a plain list with one term a line"
    if set(mapping.uses) == {Use.TERMS_OF_CATEGORY}:
        return "a table with one category a column"
    columns = zip(column_names(layout.headings(mapping)), mapping.uses, strict=True)
    uses = ", ".join(f"{name}: {use.label.lower()}" for name, use in columns)
    return f"a table with one term a row ({uses})"


def _check(mapping: Mapping) -> None:
    if {Use.TERM, Use.TERMS_OF_CATEGORY}.isdisjoint(mapping.uses):
        raise FormatError("Choose the column that holds the terms to flag.")
    if Use.TERMS_OF_CATEGORY in mapping.uses and not mapping.has_headings:
        raise FormatError("With no row of headings, a column cannot name its own category.")
    for use in SINGLE:
        if mapping.uses.count(use) > 1:
            raise FormatError(f"Only one column can be used as “{use.label}”.")


def _entries(layout: Layout, mapping: Mapping) -> Iterator[tuple[str, Cells]]:
    """What each row says of each term in it."""
    headings = layout.headings(mapping)
    for place, row in layout.entries(mapping):
        given = defaultdict(list)
        for use, cell in zip(mapping.uses, row, strict=True):
            if cell.strip(PADDING):
                given[use].append(_as_term(cell) if use in (Use.TERM, Use.FORMS) else cell.strip())
        # A concept may have a hidden label and no alternative one.
        terms = given.pop(Use.TERM, []) or given[Use.FORMS][:1]
        for term in terms:
            said = {use: cells.copy() for use, cells in given.items()}
            yield place, defaultdict(list, said | {Use.TERM: [term]})
        for use, heading, cell in zip(mapping.uses, headings, row, strict=True):
            if use == Use.TERMS_OF_CATEGORY and (term := _as_term(cell)):
                yield place, defaultdict(list, {Use.TERM: [term], Use.CATEGORY: [heading.strip()]})


def _expand(cells: Cells, mapping: Mapping, read: TermFile) -> None:
    """Put every form under TERM."""
    forms: list[str] = []
    for cell in cells.pop(Use.TERM) + cells.pop(Use.FORMS, []):
        lines = [line.strip() for line in re.split(r"[|\r\n]", cell) if line.strip()]
        if len(lines) > 1 and not forms:
            read.expanded[cell] = lines
        for line in lines:
            if mapping.as_written or len(line) > 5 * LONGEST_TERM or _is_plain(line):
                forms.append(line)
                continue
            meant, qualifiers = notation.expand(line)
            forms += meant or [line]
            if meant and meant != [" ".join(line.split())]:
                read.expanded[line] = meant
            if qualifiers:
                cells[Use.EXPLANATION].append(f"Listed as “{line}”.")
            read.kept_whole += [form for form in meant if ", " in form]
    cells[Use.TERM] = forms or [cell]


def _as_term(cell: str) -> str:
    """A glossary copied from a web page may bring its tags."""
    return html.unescape(_TAG.sub("", cell)).strip(PADDING)


def _is_plain(text: str) -> bool:
    return text.replace(" ", "").isalpha() and " or " not in text


def _first(cells: Cells, use: Use) -> str:
    return next(iter(cells.get(use, ())), "")


def _is_yes(cells: Cells, use: Use) -> bool:
    given = _first(cells, use)
    if given.casefold() not in _YES + _NO:
        raise FormatError(f"“{given[:40]}” is neither yes nor no.")
    return given.casefold() in _YES


def _term(cells: Cells) -> Term:
    priority = _first(cells, Use.PRIORITY)
    if priority.casefold() not in _PRIORITIES:
        raise FormatError(f"A priority is high, medium or low, not “{priority[:40]}”.")
    forms: dict[str, str] = {}
    for form in cells[Use.TERM]:
        forms.setdefault(form.casefold(), form)
    wording, *other_forms = forms.values()
    lines = [line.strip() for cell in cells[Use.SUGGESTION] for line in cell.splitlines()]
    headings_only = _is_yes(cells, Use.HEADINGS_ONLY)
    # A new heading has its own commas and brackets.
    is_heading = headings_only and len(set(lines)) == 1
    suggestion, advice = (lines[0], []) if is_heading else wording_and_advice(lines)
    if suggestion in cells[Use.TERM]:
        suggestion = ""
    ambiguous = [AMBIGUOUS] if _is_yes(cells, Use.AMBIGUOUS) else []
    term = Term(
        wording=wording,
        other_forms="\n".join(other_forms),
        category=cells[Use.CATEGORY][0],
        explanation=_joined(cells[Use.EXPLANATION] + ambiguous),
        suggestion=suggestion,
        advice=_joined(advice + cells[Use.ADVICE]),
        except_phrases="\n".join(cells[Use.EXCEPTIONS]).replace("|", "\n"),
        priority=_PRIORITIES[priority.casefold()].value,
        headings_only=headings_only,
    )
    return tidy(term)


def _joined(notes: list[str]) -> str:
    """The first, and as many of the others as fit."""
    text, *others = dict.fromkeys(notes or [""])
    for note in others:
        if len(text) + len(note) < LONGEST_NOTE:
            text += "\n" + note
    return text
