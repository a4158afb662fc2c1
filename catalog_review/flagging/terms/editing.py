"""Create, edit and delete term lists and terms. Each change queues a rescan."""

import uuid
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from catalog_review.catalog.models import Fonds, Unit
from catalog_review.core.accounts.models import User
from catalog_review.core.database import lock
from catalog_review.core.errors import Refused
from catalog_review.core.formats.text import clean_text, one_line
from catalog_review.core.jobs.queue import announce, enqueue
from catalog_review.core.jobs.registry import Event
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.terms.hits import flags_of
from catalog_review.flagging.terms.models import (
    LONGEST_CATEGORY,
    LONGEST_NOTE,
    LONGEST_TERM,
    Term,
    TermList,
)
from classifiers.terms import term_words

MOST_TERMS = 100_000


@transaction.atomic
def save_list(term_list: TermList, except_fonds: Iterable[Fonds], manager: User | None) -> None:
    lock("terms")
    others = TermList.objects.exclude(pk=term_list.pk)
    if others.filter(name__iexact=term_list.name).exists():
        raise Refused(f"There is already a list called “{term_list.name}”.")
    term_list.save()
    term_list.except_fonds.set(except_fonds)
    _changed(term_list, manager)


@transaction.atomic
def delete_list(term_list: TermList) -> None:
    term_list.delete()
    queue_rescan()


@transaction.atomic
def save_term(term: Term, except_fonds: Iterable[Fonds], manager: User) -> None:
    lock("terms")
    tidy(term)
    others = Term.objects.exclude(pk=term.pk)
    term.category = _category_spellings(others).get(term.category.casefold(), term.category)
    if others.filter(term_list=term.term_list, key=term.key, category=term.category).exists():
        raise Refused(f"This list already has “{term.wording}” under {term.category}.")
    before = Term.objects.filter(pk=term.pk).first()
    if before and before.category != term.category:
        _move_flags(before, term.code)
    term.save()
    term.except_fonds.set(except_fonds)
    _changed(term.term_list, manager)


@transaction.atomic
def except_in_fonds(term: Term, fonds: Fonds, manager: User) -> None:
    term.except_fonds.add(fonds)
    _changed(term.term_list, manager)


@transaction.atomic
def copy_exceptions(term: Term, others: Iterable[Term], manager: User) -> None:
    """Give the others this term's exceptions, beside their own."""
    lock("terms")
    for other in Term.objects.filter(pk__in=[other.pk for other in others]):
        other.except_phrases += "\n" + term.except_phrases
        tidy(other).save(update_fields=["except_phrases"])
        other.except_fonds.add(*term.except_fonds.all())
        _changed(other.term_list, manager)


@transaction.atomic
def delete_term(term: Term, manager: User, also: Iterable[Term] = ()) -> None:
    for one in (term, *also):
        one.delete()
        _changed(one.term_list, manager)


@transaction.atomic
def add_terms(term_list: TermList, terms: Sequence[Term], manager: User | None) -> int:
    """Add the tidied terms that the list lacks, and say how many. Those it has stay as they are."""
    lock("terms")
    spellings = _category_spellings(Term.objects.all())
    present = set(term_list.terms.values_list("key", "category"))
    new = []
    for term in terms:
        term.category = spellings.setdefault(term.category.casefold(), term.category)
        if (term.key, term.category) not in present:
            present.add((term.key, term.category))
            term.term_list = term_list
            new.append(term)
    if len(present) > MOST_TERMS:
        raise Refused(f"A list can hold at most {MOST_TERMS:,} terms.")
    if new:
        Term.objects.bulk_create(new, batch_size=2000)
        _changed(term_list, manager)
    return len(new)


@transaction.atomic
def import_terms(
    name: str, terms: Sequence[Term], manager: User | None, language: str = ""
) -> tuple[TermList, int]:
    """Add terms to the list of this name, which is made in `language` if there is none."""
    lock("terms")
    if not 0 < len(name) <= LONGEST_CATEGORY:
        raise Refused(f"A list needs a name of at most {LONGEST_CATEGORY} characters.")
    new = {"name": name, "language": language}
    term_list, _ = TermList.objects.get_or_create(name__iexact=name, defaults=new)
    return term_list, add_terms(term_list, terms, manager)


def tidy(term: Term) -> Term:
    """Put a term into the form in which it is stored, or refuse it."""
    term.wording = _phrase(term.wording)
    # A list may hold the same words as a term and as a heading.
    term.key = " ".join(term_words(term.wording)) + " --" * term.headings_only
    term.category = one_line(clean_text(term.category))
    term.explanation, term.suggestion = clean_text(term.explanation), clean_text(term.suggestion)
    term.advice = clean_text(term.advice)
    term.other_forms, term.except_phrases = _lines(term.other_forms), _lines(term.except_phrases)
    if not 0 < len(term.category) <= LONGEST_CATEGORY:
        raise Refused(f"A term needs a category of at most {LONGEST_CATEGORY} characters.")
    notes = (term.explanation, term.suggestion, term.advice, term.other_forms, term.except_phrases)
    if max(map(len, notes)) > LONGEST_NOTE:
        raise Refused(f"A note on “{term.wording}” is longer than {LONGEST_NOTE:,} characters.")
    return term


def _phrase(text: str) -> str:
    phrase = one_line(clean_text(text))
    if len(phrase) > LONGEST_TERM:
        raise Refused(f"“{phrase[:40]}…” is longer than {LONGEST_TERM} characters.")
    if not term_words(phrase):
        raise Refused(f"“{phrase}” has no word to look for.")
    if "*" in phrase:
        raise Refused(f"“{phrase}” has a wildcard. Terms match whole words, so list each form.")
    return phrase


def _lines(text: str) -> str:
    return "\n".join(dict.fromkeys(_phrase(line) for line in text.splitlines() if line.strip()))


def _category_spellings(terms: QuerySet[Term]) -> dict[str, str]:
    categories = terms.values_list("category", flat=True).distinct()
    return {category.casefold(): category for category in categories}


def _move_flags(term: Term, code: str) -> None:
    """A flag is known by its code, so decisions would be left behind by a new category."""
    lock("flags")
    twin = Flag.objects.filter(
        field=OuterRef("field"), code=code, fingerprint=OuterRef("fingerprint")
    )
    flags = flags_of(term, Flag.objects.filter(~Exists(twin)))
    announce(Event.FLAGS_CHANGED, flags.values_list("unit", flat=True))
    flags.update(code=code)


def _changed(term_list: TermList, manager: User | None) -> None:
    TermList.objects.filter(pk=term_list.pk).update(
        edition=uuid.uuid4(), changed_at=timezone.now(), changed_by=manager
    )
    queue_rescan()


def queue_rescan() -> None:
    if Unit.objects.exists():
        enqueue("terms.rescan", routine=True, once=True)
