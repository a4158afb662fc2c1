"""Guess what each column holds, and say when the guess could well be wrong."""

import re
from collections.abc import Sequence

from catalog_review.core.formats.tables.grid import header_key
from catalog_review.flagging.terms.files.columns import (
    SINGLE,
    Use,
    column_names,
    names_terms,
    skos_label,
    use_of,
)
from catalog_review.flagging.terms.files.languages import is_de_bias_term, language_code
from catalog_review.flagging.terms.files.layout import Entry, Layout, Mapping
from classifiers.codes import FEMININE
from classifiers.languages import ENGLISH
from classifiers.terms import term_words
from classifiers.terms.vocabulary import vocabulary

Guess = tuple[list[Use], str]

_TOPIC = re.compile(
    "(?:rac(?:e|ial|is[mt])|ethnic(?:ity)?|gender|sex(?:uality|is[mt])|lgbt[a-z]*|disability"
    "|ableis[mt]|age(?:is[mt])?|class|religion|faith|slavery|enslavement|indigenous|empire"
    "|colonial(?:ism)?|(?:im)?migration|incarceration|mental|health|illness|praise|euphemisms?"
    "|aggrandi[sz]ement|peoples|identity|family|terms|words|and)+"
)
_SUBDIVISION = re.compile(r"\w--\w")
_CELL_BREAK = re.compile(r"[^\W\d](?:,|\t+)[^\W\d]")
_APPROVED = re.compile(r"preferred|recommended|accept(?:able|ed)|approved|inclusive|use|ok", re.I)
_CODE = re.compile(r"[<>{}=]|://|^@")
_LONGEST_PHRASE = 6


def guessed(rows: list[Entry], remarks: Sequence[str] = ()) -> Layout:
    headings = rows[0].cells
    columns = [[row.cells[at].strip() for row in rows[1:]] for at in range(len(headings))]
    has_headings = True
    if any(map(skos_label, headings)) and not any(map(names_terms, headings)):
        uses, doubt = _labels(headings, columns)
    elif Use.TERM in map(use_of, headings):
        uses, doubt = _terms_in_rows(headings, columns)
    elif len(headings) == 1:
        uses, has_headings = [Use.TERM], False
        is_split = any(_CELL_BREAK.search(row.cells[0]) for row in rows)
        doubt = "Some lines seem to have several columns, and most have one." * is_split
    elif any(use_of(heading) != Use.NOTHING for heading in headings):
        uses, doubt = _unnamed_terms(headings, columns)
    elif all(map(_is_category, headings, columns)) and _are_categories(headings, columns):
        uses, doubt = [Use.TERMS_OF_CATEGORY] * len(headings), ""
    elif not any(
        name and name in cells for name, cells in zip(headings, columns, strict=True)
    ) and (_are_topics(headings) or sum(map(_is_category, headings, columns)) > 2):
        fits = map(_is_category, headings, columns)
        uses = [Use.TERMS_OF_CATEGORY if is_category else Use.NOTHING for is_category in fits]
        doubt = "The columns may be categories, or may say different things about each term."
    else:
        uses, has_headings = _by_contents(columns), False
        doubt = "The first row does not say what the columns hold."
    terms = [
        row.cells[at]
        for row in rows[has_headings:]
        for at, use in enumerate(uses)
        if use in (Use.TERM, Use.TERMS_OF_CATEGORY) and row.cells[at].strip()
    ]
    # Only a list that was downloaded here has that column, and it holds no shorthand.
    as_written = Use.HEADINGS_ONLY in uses or any(map(_SUBDIVISION.search, terms))
    mapping = Mapping(tuple(uses), has_headings, as_written)
    return Layout(rows, mapping, doubt or _doubt_about(terms), tuple(remarks))


def _by_headings(headings: list[str], columns: list[list[str]]) -> list[Use]:
    uses = list(map(use_of, headings))
    for at, cells in enumerate(columns):
        if cells and all(map(is_de_bias_term, cells)):
            uses[at] = Use.LANGUAGE
        elif uses[at] == Use.LANGUAGE and 2 * [*map(language_code, cells)].count(None) > len(cells):
            # In a glossary it may say where a word comes from.
            uses[at] = Use.NOTHING
    if uses.count(Use.CATEGORY) > 1:
        # "Type" gives way to "Category".
        named = [at for at, use in enumerate(uses) if use == Use.CATEGORY]
        for at in sorted(named, key=lambda at: "ategor" not in headings[at].casefold())[1:]:
            uses[at] = Use.NOTHING
    return [
        Use.NOTHING if use in SINGLE and use in uses[:at] else use for at, use in enumerate(uses)
    ]


def _terms_in_rows(headings: list[str], columns: list[list[str]]) -> Guess:
    uses = _by_headings(headings, columns)
    candidates = [at for at, use in enumerate(uses) if use == Use.TERM]
    names = column_names(headings)
    if len(candidates) == 1:
        for name, use, cells in zip(names, uses, columns, strict=True):
            if use in (Use.NOTHING, Use.CATEGORY) and any(map(_APPROVED.fullmatch, cells)):
                return uses, f"By {name}, some rows seem to be wording to use, and not to flag."
        return uses, ""
    chosen = min(candidates, key=lambda at: names_terms(headings[at]))
    for at in set(candidates) - {chosen}:
        # Beside "Use for", as in a thesaurus, "Term" is the wording to use.
        is_preferred = names_terms(headings[at]) and not names_terms(headings[chosen])
        uses[at] = Use.SUGGESTION if is_preferred else Use.NOTHING
    return (
        uses,
        f"Two columns could hold the terms: {' and '.join(names[at] for at in candidates[:2])}.",
    )


def _unnamed_terms(headings: list[str], columns: list[list[str]]) -> Guess:
    uses = _by_headings(headings, columns)
    likely = [at for at, cells in enumerate(columns) if any(cells) and not _doubt_about(cells)]
    for spare in (Use.NOTHING, Use.FORMS):
        if found := [at for at in likely if uses[at] == spare]:
            uses[found[0]] = Use.TERM
            break
    return uses, "No heading says which column holds the terms to flag."


def _labels(headings: list[str], columns: list[list[str]]) -> Guess:
    """SKOS serves both for lists of harmful terms and for thesauri of the wording to use."""
    uses, kinds = _by_headings(headings, columns), list(map(skos_label, headings))
    preferred = [at for at, kind in enumerate(kinds) if kind == "pref"]
    others = [at for at, kind in enumerate(kinds) if kind in ("alt", "hidden") and any(columns[at])]
    all_harmful = bool(preferred) and _often_flagged(columns[preferred[0]])
    if preferred and (all_harmful or not others):
        flagged = preferred[:1] + others
    else:
        flagged = others
        for at in preferred[:1]:
            uses[at] = Use.SUGGESTION
    for at in flagged:
        uses[at] = Use.TERM if at == flagged[0] else Use.FORMS
    return uses, "" if all_harmful else (
        "The preferred labels of a vocabulary may be terms to flag, or the wording to use instead."
    )


def _often_flagged(labels: list[str]) -> bool:
    """Whether a quarter are words that the starter list or the gender flags look at."""
    known = {" ".join(term_words(form)) for entry in vocabulary().entries for form in entry.forms}
    known |= ENGLISH.words("sex", gender=FEMININE)
    keys = [" ".join(term_words(label)) for label in labels if label]
    return 4 * sum(key in known for key in keys) >= len(keys) > 0


def _is_category(heading: str, cells: list[str]) -> bool:
    terms = list(filter(None, cells))
    repeats_itself = heading in terms or 2 * len(set(terms)) <= len(terms)
    return not terms or bool(heading.strip()) and not (repeats_itself or _doubt_about(terms))


def _are_topics(headings: list[str]) -> bool:
    named = [header_key(heading) for heading in headings if heading.strip()]
    return 2 * sum(bool(_TOPIC.fullmatch(name)) for name in named) >= len(named)


def _are_categories(headings: list[str], columns: list[list[str]]) -> bool:
    """Two columns, or several of like length, may as well be terms and their replacements."""
    lengths = [sum(map(bool, cells)) for cells in columns]
    has_gaps = any(not all(cells[:length]) for cells, length in zip(columns, lengths, strict=True))
    return _are_topics(headings) or (len(set(lengths) - {0}) > 2 and not has_gaps)


def _by_contents(columns: list[list[str]]) -> list[Use]:
    uses = [Use.TERM]
    for cells in (list(filter(None, column)) for column in columns[1:]):
        if not cells or _mostly(cells, _CODE):
            uses.append(Use.NOTHING)
        elif _is_prose(cells):
            uses.append(Use.EXPLANATION)
        elif 2 * len(set(cells)) <= len(cells) and Use.CATEGORY not in uses:
            uses.append(Use.CATEGORY)
        else:
            uses.append(Use.NOTHING if Use.SUGGESTION in uses else Use.SUGGESTION)
    return uses


def _doubt_about(terms: list[str]) -> str:
    if _mostly(terms, _CODE) or _mostly(terms, re.compile(r"^\W*\w?\d[\d\W]*$")):
        return "The terms look like code, numbers or addresses."
    if _is_prose(terms):
        return "The terms look like sentences."
    if len(terms) > 4 * len(set(terms)):
        return "The file repeats a few values. Check that it has the column of terms."
    return ""


def _is_prose(cells: list[str]) -> bool:
    lines = [re.split(r"[,;/|(\n]", cell)[0] for cell in cells]
    return 2 * sum(len(line.split()) > _LONGEST_PHRASE for line in lines) > len(lines)


def _mostly(cells: list[str], pattern: re.Pattern[str]) -> bool:
    return 2 * sum(bool(pattern.search(cell)) for cell in cells) > len(cells)
