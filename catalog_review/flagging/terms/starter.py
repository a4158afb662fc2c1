"""The list that a new installation starts with."""

import tomllib
from pathlib import Path

from django.db import transaction

from catalog_review.core.database import lock
from catalog_review.flagging.terms.editing import add_terms, tidy
from catalog_review.flagging.terms.models import OfferedTerm, Term, TermList
from classifiers.contract import Priority

NAME = "Starter list (model-written)"
ABOUT = (
    "Written by a language model. No archivist or community has reviewed it. It is short on "
    "purpose and leans to British and North American usage. Change it to suit your collections "
    "and the people they describe. Many of its words should stay in a creator's own title or in "
    "the name of a body, with a note that gives the context."
)


def starter_terms() -> list[Term]:
    text = Path(__file__).with_name("starter.toml").read_text(encoding="utf-8")
    return [
        tidy(
            Term(
                wording=entry["forms"].split("|")[0],
                other_forms="\n".join(entry["forms"].split("|")[1:]),
                category=category,
                explanation=entry["why"],
                suggestion=entry.get("use", ""),
                except_phrases=entry.get("except", "").replace("|", "\n"),
                priority=entry.get("priority", Priority.MEDIUM),
            )
        )
        for category, entries in tomllib.loads(text).items()
        for entry in entries
    ]


def install_starter_list() -> None:
    """Add the starter terms that this installation has never had. Managers' changes stand."""
    terms = starter_terms()
    if _not_yet_offered(terms):
        with transaction.atomic():
            lock("terms")
            if not OfferedTerm.objects.exists():
                TermList.objects.create(name=NAME, about=ABOUT, is_starter=True, english_only=True)
            new = _not_yet_offered(terms)
            OfferedTerm.objects.bulk_create(OfferedTerm(term.wording) for term in new)
            if starter := TermList.objects.filter(is_starter=True).first():
                add_terms(starter, new, None)


def _not_yet_offered(terms: list[Term]) -> list[Term]:
    offered = set(OfferedTerm.objects.values_list("wording", flat=True))
    return [term for term in terms if term.wording not in offered]
