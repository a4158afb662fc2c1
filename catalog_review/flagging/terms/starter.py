"""The shipped vocabulary, as a term list that managers can change."""

import json
import uuid
from pathlib import Path

from django.db import transaction

import classifiers
from catalog_review.core.database import lock
from catalog_review.flagging.analysis.texts import digest
from catalog_review.flagging.terms.editing import add_terms, queue_rescan, tidy
from catalog_review.flagging.terms.models import OfferedTerm, Term, TermList, VocabularyEdition
from classifiers import store
from classifiers.languages import ENGLISH
from classifiers.terms.vocabulary import vocabulary

NAME = "Starter list (model-written)"
ABOUT = (
    "Written by a language model. No archivist or community has reviewed it. It follows usage in "
    "Britain, North America, Australasia and South Africa. Change it to suit your collections "
    "and the people they describe. Many of its words should stay in a creator's own title or in "
    "the name of a body, with a note that gives the context."
)
_SHIPPED_COLUMNS = (
    *("wording", "key", "other_forms", "category", "explanation", "advice", "suggestion"),
    *("except_phrases", "priority"),
)
_SOURCES = ("terms/*.py", "languages/*/terms/*.toml", "languages/*/inflection.toml")


def starter_terms() -> dict[str, Term]:
    """By the wording under which each is recorded as offered."""
    terms = {
        entry.forms[0]: Term(
            wording=entry.forms[0],
            other_forms="\n".join(entry.forms[1:]),
            category=entry.topic,
            explanation=entry.why,
            advice=entry.advice,
            suggestion=entry.use,
            except_phrases="\n".join(entry.except_phrases),
            priority=entry.priority,
        )
        for entry in vocabulary().entries
    }
    for change in ENGLISH.files["headings.toml"]["change"]:
        terms[f"{change['old']}--"] = _changed_heading(change)
    return {wording: tidy(term) for wording, term in terms.items()}


def _changed_heading(change: dict[str, str]) -> Term:
    also = f", with “{change['also']}”" if "also" in change else ""
    return Term(
        wording=change["old"],
        category=change["topic"],
        explanation=f"The Library of Congress now uses “{change['new']}”{also}.",
        advice=change.get("note", ""),
        suggestion=change["new"],
        headings_only=True,
    )


def install_starter_list() -> None:
    """Bring the list up to this release. What a manager has edited or deleted stays so."""
    edition = _edition()
    if VocabularyEdition.objects.filter(digest=edition).exists():
        return
    with transaction.atomic():
        lock("terms")
        starter = TermList.objects.filter(is_starter=True).first()
        if not (starter or OfferedTerm.objects.exists()):
            starter = TermList.objects.create(
                name=NAME, about=ABOUT, is_starter=True, language="en"
            )
        if starter:
            _renew(starter)
        VocabularyEdition.objects.all().delete()
        VocabularyEdition.objects.create(digest=edition)
        # Every list is judged by the vocabulary's senses.
        queue_rescan()


def _renew(starter: TermList) -> None:
    terms = starter_terms()
    offered = dict(OfferedTerm.objects.values_list("wording", "shipped"))
    stored = {json.dumps(_columns(term)): term for term in starter.terms.all()}
    for wording, shipped in offered.items():
        if unedited := stored.get(json.dumps(shipped)):
            own = OfferedTerm.objects.filter(wording=wording)
            renewed, others = terms.get(wording), starter.terms.exclude(pk=unedited.pk)
            # A manager may have added the newer wording already.
            if not renewed or others.filter(key=renewed.key, category=renewed.category).exists():
                unedited.delete()
            elif (columns := _columns(renewed)) != shipped:
                changes = dict(zip(_SHIPPED_COLUMNS, columns, strict=True))
                Term.objects.filter(pk=unedited.pk).update(**changes)
                own.update(shipped=columns)
    # A form that was offered with no columns belongs to a term that is the archive's own.
    taken = {wording.casefold() for wording, shipped in offered.items() if shipped is None}
    new = {
        wording: term
        for wording, term in terms.items()
        if wording not in offered and taken.isdisjoint(map(str.casefold, term.forms))
    }
    add_terms(starter, list(new.values()), None)
    OfferedTerm.objects.bulk_create(OfferedTerm(one, _columns(term)) for one, term in new.items())
    TermList.objects.filter(pk=starter.pk).update(edition=uuid.uuid4())


def _columns(term: Term) -> list[str]:
    return [str(getattr(term, name)) for name in _SHIPPED_COLUMNS]


def _edition() -> str:
    package = Path(classifiers.__file__).parent
    paths = sorted((path for glob in _SOURCES for path in package.glob(glob)), key=Path.as_posix)
    return digest(store.shipped_version(), *(path.read_text(encoding="utf-8") for path in paths))
