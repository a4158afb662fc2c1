"""Work out which lists a file's terms go to, add them, and say what happened."""

from dataclasses import dataclass

from django.db import transaction
from django.template.defaultfilters import pluralize

from catalog_review.core.accounts.models import User
from catalog_review.core.database import lock
from catalog_review.flagging.terms.editing import import_terms
from catalog_review.flagging.terms.files.languages import language_name
from catalog_review.flagging.terms.files.reading import TermFile
from catalog_review.flagging.terms.models import LONGEST_CATEGORY, Term, TermList

INFLECTED = ("en", "nl", "de", "fr", "it")
_EXAMPLES = 3


@dataclass(frozen=True)
class Addition:
    # Unsaved, if the import is to make it.
    term_list: TermList
    new: list[Term]
    already_there: int

    @property
    def reach(self) -> str:
        language = self.term_list.language
        return f"in {language_name(language)}" if language else "in every language"


def planned(name: str, read: TermFile) -> list[Addition]:
    """A list has one language, so a file in several makes a list for each."""
    additions = []
    for language, terms in sorted(read.terms.items()):
        term_list = _destination(name, language, several=len(read.terms) > 1)
        held = term_list.terms.values_list("key", "category") if term_list.pk else ()
        present = {(key, category.casefold()) for key, category in held}
        new = [term for term in terms if (term.key, term.category.casefold()) not in present]
        additions.append(Addition(term_list, new, len(terms) - len(new)))
    return additions


@transaction.atomic
def import_file(name: str, read: TermFile, manager: User | None) -> list[Addition]:
    lock("terms")
    done = []
    for addition in planned(name, read):
        wanted = addition.term_list
        term_list, _ = import_terms(wanted.name, addition.new, manager, wanted.language)
        done.append(Addition(term_list, addition.new, addition.already_there))
    return done


def outcome(additions: list[Addition], read: TermFile) -> str:
    sentences = [
        f"Added {len(one.new):,} term{pluralize(len(one.new))} to “{one.term_list}”, which "
        + (f"looks at descriptions {one.reach}." if one.term_list.active else "is switched off.")
        for one in additions
    ]
    if repeated := read.repeated + sum(one.already_there for one in additions):
        sentences.append(f"{repeated:,} repeated or already there.")
    return " ".join(sentences)


def cautions(additions: list[Addition], read: TermFile) -> list[str]:
    """What the import leaves out, or will not find."""
    said = []
    if count := read.left_out:
        said.append(
            f"{count:,} row{pluralize(count, ' is,s are')} in other languages, and left out."
        )
    if whole := read.kept_whole:
        examples = ", ".join(f"“{form}”" for form in whole[:_EXAMPLES])
        said.append(
            f"Terms such as {examples} are looked for whole, with their comma. "
            "To list several forms, put | between them."
        )
    if others := sorted({one.term_list.language for one in additions} - {"", *INFLECTED}):
        names = ", ".join(map(language_name, others))
        said.append(f"In {names}, plurals and other forms are found only if the list gives them.")
    return said


def _destination(name: str, language: str, several: bool) -> TermList:
    named = TermList.objects.filter(name__iexact=name).first()
    if not language or (named and named.language == language):
        return named or TermList(name=name)
    ending = f" ({language_name(language)})"
    own_name = name[: LONGEST_CATEGORY - len(ending)] + ending
    if own := TermList.objects.filter(name__iexact=own_name).first():
        return own
    if several or (named and named.language):
        return TermList(name=own_name, language=language)
    return named or TermList(name=name, language=language)
