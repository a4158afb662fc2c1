"""Terms that flag the same words on different lists, so that changing one is not enough."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import Q, QuerySet

from catalog_review.flagging.terms.models import Term, TermList
from classifiers.languages import ENGLISH
from classifiers.terms import term_words

_MOST_FORMS_ASKED = 50


def namesakes_of(term: Term) -> list[Term]:
    """Other terms in use that share a form with this one, in the singular or the plural."""
    keys = {key for form in term.forms[:_MOST_FORMS_ASKED] for key in in_either_number(form)}
    # The database narrows them down by the start of a word. It ignores case only in ASCII.
    starts = {key.split()[0][:4] for key in keys}
    wanted = Q(key__in=[*keys, *(f"{key} --" for key in keys)])
    for start in starts:
        wanted |= Q(other_forms__icontains=start)
        if not start.isascii():
            wanted |= Q(other_forms__contains=start.capitalize())
    others = Term.objects.filter(wanted, term_list__in=_lists_beside(term.term_list))
    near = others.exclude(pk=term.pk).select_related("term_list").order_by("term_list", "pk")
    return [other for other in near if not keys.isdisjoint(map(_key, other.forms))]


def lacking_exceptions_of(term: Term, others: Sequence[Term]) -> list[Term]:
    """Those of the others that go on flagging what this term passes over."""
    phrases = set(map(_key, term.except_phrases.splitlines()))
    fonds = set(term.except_fonds.all())
    return [
        other
        for other in others
        if (not other.headings_only and phrases - set(map(_key, other.except_phrases.splitlines())))
        or (fonds and fonds - {*other.except_fonds.all(), *other.term_list.except_fonds.all()})
    ]


def lists_sharing(additions: Sequence[tuple[TermList, Sequence[Term]]]) -> list[tuple[str, int]]:
    """The other lists that have any of these terms, each with how many."""
    counts: Counter[str] = Counter()
    for term_list, terms in additions:
        keys = {_key(form): term.key for term in terms for form in term.forms}
        others = Term.objects.filter(
            term_list__in=_lists_beside(term_list).exclude(pk=term_list.pk)
        )
        held = {
            (name, keys[key])
            for name, *forms in others.values_list("term_list__name", "wording", "other_forms")
            for key in map(_key, "\n".join(forms).splitlines())
            if key in keys
        }
        counts.update(name for name, _ in held)
    return counts.most_common()


def _lists_beside(term_list: TermList) -> QuerySet[TermList]:
    """The lists in use that can look at the same descriptions."""
    lists = TermList.objects.filter(active=True)
    return lists.filter(language__in=["", term_list.language]) if term_list.language else lists


def _key(form: str) -> str:
    return " ".join(term_words(form))


def in_either_number(form: str) -> list[str]:
    *first, last = term_words(form)
    endings = [last, *ENGLISH.plurals(last), *ENGLISH.singulars(last)] if len(last) > 2 else [last]
    return [" ".join([*first, ending]) for ending in endings if len(ending) > 2 or ending == last]
