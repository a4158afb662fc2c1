"""Look up a term's flags, and a flag's term."""

from dataclasses import dataclass, replace

from django.db.models import Count, Min, QuerySet

from catalog_review.core.accounts.models import User
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.flagging.analysis.flags import visible_flags
from catalog_review.flagging.analysis.models import Flag, Origin
from catalog_review.flagging.review.filters import queue_url
from catalog_review.flagging.review.highlights import Highlight, excerpt
from catalog_review.flagging.terms.models import Term
from classifiers.terms import TermMatcher
from classifiers.terms.listed import HEADING_FIELDS
from classifiers.topics import TERM_PREFIX

MOST_FONDS = 30


@dataclass(frozen=True)
class FondsHits:
    count: int
    example: Flag
    excerpt: str
    queue_url: str


def flags_of(term: Term, flags: QuerySet[Flag]) -> QuerySet[Flag]:
    """A term has too many inflections and compounds to list, so the flagged words are asked."""
    matcher = TermMatcher([replace(term.as_listed(), except_phrases=())])
    in_topic = Flag.objects.filter(origin=Origin.TERM, code=term.code)
    flagged = in_topic.values_list("fingerprint").annotate(Min("matched")).order_by()
    own = [fingerprint for fingerprint, words in flagged if matcher.lists(words)]
    return flags.filter(fingerprint__in=own, origin=Origin.TERM, code=term.code)


def term_behind(flag: Flag) -> Term | None:
    terms = Term.objects.filter(category=flag.code.removeprefix(TERM_PREFIX))
    ordered = terms.order_by("-term_list__active", "term_list__is_starter", "pk")
    by_listed = {term.as_listed(): term for term in ordered.prefetch_related("term_list")}
    found = TermMatcher(by_listed).lists(flag.matched)
    is_heading = ELEMENTS.get(flag.element) in HEADING_FIELDS
    listing = [term for listed, term in by_listed.items() if listed in found]
    return min(listing, key=lambda term: term.headings_only != is_heading, default=None)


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
