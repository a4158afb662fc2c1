"""Look up a term's flags, and a flag's term."""

from dataclasses import dataclass

from django.db.models import Count, Min, QuerySet

from catalog_review.core.accounts.models import User
from catalog_review.flagging.analysis.flags import fingerprint, visible_flags
from catalog_review.flagging.analysis.models import Flag, Origin
from catalog_review.flagging.review.filters import queue_url
from catalog_review.flagging.review.highlights import Highlight, excerpt
from catalog_review.flagging.terms.models import Term
from classifiers.topics import TERM_PREFIX

MOST_FONDS = 30


@dataclass(frozen=True)
class FondsHits:
    count: int
    example: Flag
    excerpt: str
    queue_url: str


def flags_of(term: Term, flags: QuerySet[Flag]) -> QuerySet[Flag]:
    fingerprints = [fingerprint(form) for form in term.forms]
    return flags.filter(fingerprint__in=fingerprints, origin=Origin.TERM, code=term.code)


def term_behind(flag: Flag) -> Term | None:
    terms = Term.objects.filter(category=flag.code.removeprefix(TERM_PREFIX))
    for term in terms.order_by("-term_list__active", "term_list__is_starter", "pk"):
        if flag.fingerprint in map(fingerprint, term.forms):
            return term
    return None


def by_fonds(term: Term, user: User) -> list[FondsHits]:
    """Where a term is flagged most, with an example, so that a noisy one is easy to spot."""
    flags = flags_of(term, visible_flags(user)).filter(current=True)
    groups = flags.values("fonds").annotate(count=Count("pk"), first=Min("pk"))
    counts = dict(groups.order_by("-count", "first").values_list("first", "count")[:MOST_FONDS])
    examples = Flag.objects.select_related("fonds", "unit", "revision").in_bulk(counts)
    return [_fonds_hits(examples[flag_id], count) for flag_id, count in counts.items()]


def _fonds_hits(flag: Flag, count: int) -> FondsHits:
    marks = [Highlight(start, end, "other", flag.code) for start, end in flag.places]
    words = excerpt(flag.revision.text, marks, marks[0].start, reach=70)
    url = queue_url(fonds=flag.fonds_id, code=flag.code, priority="all")
    return FondsHits(count, flag, words, url)
