"""What a column of a term list can hold, and the headings that people give it."""

import re
from collections.abc import Sequence

from django.db.models import TextChoices

from catalog_review.core.formats.spreadsheet import Sheet
from catalog_review.core.formats.tables.grid import header_key
from catalog_review.flagging.terms.models import TermList


class Use(TextChoices):
    NOTHING = "ignore", "Not used"
    TERM = "term", "Term to flag"
    TERMS_OF_CATEGORY = "terms-of-category", "Terms, in the category that heads them"
    FORMS = "forms", "Other forms to flag"
    CATEGORY = "category", "Category"
    EXPLANATION = "explanation", "Explanation"
    SUGGESTION = "suggestion", "Suggested wording"
    ADVICE = "advice", "Advice"
    EXCEPTIONS = "exceptions", "Exceptions"
    PRIORITY = "priority", "Priority"
    LANGUAGE = "language", "Language"
    AMBIGUOUS = "ambiguous", "Has harmless senses (yes or no)"
    HEADINGS_ONLY = "headings-only", "Only in headings (yes or no)"


# Only one column can be put to each of these uses.
SINGLE = (Use.CATEGORY, Use.PRIORITY, Use.LANGUAGE, Use.AMBIGUOUS, Use.HEADINGS_ONLY)

# The heading that a download gives each attribute of Term.
WRITTEN = {
    "wording": "term",
    "other_forms": "other forms",
    "category": "category",
    "explanation": "explanation",
    "suggestion": "suggested wording",
    "advice": "advice",
    "except_phrases": "exceptions",
    "priority": "priority",
    "headings_only": "headings only",
}

# Patterns for a heading as header_key spells it, in English, Dutch, German, French and Italian.
_WORDING = (
    "(?:terms?|terminology|words?|wording|phrases?|language|headings?|labels?|expressions?"
    "|termen|woord|woorden|begriffe?|wort|wörter|termes?|mots?|termin[ei]|parol[ae])"
)
_NEUTRAL = re.compile(
    f"(?!language$|labels?$)(?:search|main|entry)?{_WORDING}(?:s|orphrases?|phrases?)?"
    "|keywords?|headwords?|trefwoord|stichwort|lemma"
)
_DISCOURAGED = re.compile(
    "(?:nonpreferred|notpreferred|outdated|outmoded|harmful|offensive|problematic|problem"
    "|deprecated|discouraged|contentious|biased|flagged|noninclusive|old|former|legacy|original"
    f"|current|existing|cancell?ed|verouderde?|veraltete[rs]?){_WORDING}?"
    f"|{_WORDING}?(?:to)?(?:avoid|flag|replace)(?:this|these|using|saying)?{_WORDING}?"
    "|(?:dont|donot|never)(?:use|say|write)|(?:use)?insteadof|ratherthan|replaces|notthis|used?for|uf"
    f"|{_WORDING}?(?:vermijde?n?|tevermijden|vermeiden|zuvermeiden|àéviter|éviter|daevitare)"
)
_OTHERS = {
    Use.FORMS: "(?:other|variant|inflected|word)?forms|variants?|variations?|plurals?"
    "|(?:other|alternate|alternative|variant)?spellings?|synonyms?|varianten|variantes|varianti",
    Use.CATEGORY: "(?:bias)?categor(?:y|ies|ie|ia)|catégorie|kategorie|group|th[eè]me|thema|tema"
    "|topic|type",
    Use.EXPLANATION: "explanations?|reasons?|rationale|descriptions?|definitions?|why.*|comments?"
    "|(?:historical)?context|(?:context|contextual|scope|explanatory)?notes?|background|meaning"
    "|toelichting|uitleg|erklärung|erläuterung|kontext|explication|contexte|spiegazione|contesto",
    Use.SUGGESTION: "(?:suggested|preferred|recommended|proposed|possible|inclusive|better|new"
    f"|alternative|replacement)(?:{_WORDING}|alternatives?|replacements?)s?|preferred|prefer"
    "|suggestions?|alternatives?|replacements?|(?:use|say|try|write|consider)(?:this|using)?"
    "(?:instead)?|(?:replace|change)(?:with|by|to)|instead|alternatie(?:f|ven)|suggesties?"
    "|voorkeursterm|gebruik|alternativen?|vorschlag|stattdessen|àprivilégier|remplacerpar"
    "|alternativa|suggerimento",
    Use.ADVICE: "advice|guidance|recommendations?|action|whattodo|usage(?:notes?)?|advies"
    "|empfehlung|conseil|consiglio",
    Use.EXCEPTIONS: "exceptions?|except",
    # Earlier releases wrote yes or nothing, under "usually harmful".
    Use.PRIORITY: "priority|usuallyharmful|prioriteit|priorität|priorité|priorità",
    Use.LANGUAGE: "language|lang|languagecode|taal|sprache|langue|lingua",
    Use.AMBIGUOUS: "disambiguation|ambiguous",
    Use.HEADINGS_ONLY: "headingsonly",
}
_LABEL = re.compile("(?:skos)?(pref|alt|hidden)(?:erred|ernate|ernative)?labels?(?:[a-z]{2})?")


def names_terms(heading: str) -> bool:
    """As "Term" does, without saying whether they are to be used or avoided."""
    return bool(_NEUTRAL.fullmatch(_key(heading)))


def use_of(heading: str) -> Use:
    key = _key(heading)
    if _NEUTRAL.fullmatch(key) or _DISCOURAGED.fullmatch(key):
        return Use.TERM
    return next((use for use, names in _OTHERS.items() if re.fullmatch(names, key)), Use.NOTHING)


def skos_label(heading: str) -> str:
    """For a column of SKOS labels, "pref", "alt" or "hidden"."""
    found = _LABEL.fullmatch(header_key(heading))
    return found[1] if found else ""


def column_names(headings: Sequence[str]) -> list[str]:
    return [
        f"“{heading.strip()[:40]}”" if heading.strip() else f"column {number}"
        for number, heading in enumerate(headings, 1)
    ]


def as_sheet(term_list: TermList) -> Sheet:
    terms = term_list.terms.order_by("category", "key").values_list(*WRITTEN)
    rows = [(*term[:-1], "yes" if term[-1] else "", term_list.language) for term in terms]
    return Sheet("Terms", [*WRITTEN.values(), "language"], rows)


def _key(heading: str) -> str:
    """Without a remark in brackets, as in "Term(s)" and "Notes (optional)"."""
    return header_key(re.sub(r"(?<=.)\([^()]*\)", "", heading[:200]))
