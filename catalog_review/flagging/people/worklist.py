"""Filter and page the worklist, with the least fully named people first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, Min, OuterRef, QuerySet

from catalog_review.catalog.words import words_of
from catalog_review.core.accounts.models import User
from catalog_review.flagging.people.candidates import Candidate, candidates_for
from catalog_review.flagging.people.models import Mention, Naming, Person, Research, ResearchOutcome
from catalog_review.flagging.people.queries import visible_mentions, visible_people
from catalog_review.flagging.review.highlights import Highlight, excerpt

PEOPLE_PER_PAGE = 40
MOST_COUNTED = 1000
MANY_MENTIONS = 20_000
ORDER = ("naming", "-mention_count", "pk")

# The naming, mention count and id of the last person on the page before.
Cursor = tuple[int, int, int]


@dataclass(frozen=True)
class WorklistRow:
    person: Person
    example: Mention | None
    candidates: list[Candidate]

    @property
    def excerpt(self) -> str:
        return in_context(self.example, reach=60) if self.example else ""


def in_context(mention: Mention, reach: int = 130) -> str:
    mark = Highlight(mention.start, mention.end, "person", mention.get_naming_display())
    return excerpt(mention.revision.text, [mark], mention.start, reach)


def chosen(user: User, asked: Mapping[str, Any]) -> QuerySet[Person]:
    """Those who pass the worklist's filters, whatever their tab. A search ignores the research."""
    people = visible_people(user)
    if asked.get("fonds"):
        people = mentioned_in(people, asked["fonds"])
    if asked.get("enslaved"):
        people = people.filter(research__in=Research.objects.filter(enslaved=True))
    if asked.get("q"):
        return matching(people, asked["q"])
    return people.filter(outcome=asked.get("outcome") or ResearchOutcome.OPEN)


def in_tab(people: QuerySet[Person], asked: Mapping[str, Any]) -> QuerySet[Person]:
    has_tab = asked.get("naming") and not asked.get("q")
    return people.filter(naming=asked["naming"]) if has_tab else people


def matching(people: QuerySet[Person], query: str) -> QuerySet[Person]:
    """By the beginnings of words, in any of a person's names."""
    for word in words_of(query)[:10]:
        people = people.filter(search_words__contains=f" {word}")
    return people


def mentioned_in(people: QuerySet[Person], fonds_id: int) -> QuerySet[Person]:
    """Start from a small fonds' mentions. With a large one, walking the list is quicker."""
    mentions = Mention.objects.filter(fonds=fonds_id)
    if mentions[:MANY_MENTIONS].count() < MANY_MENTIONS:
        return people.filter(pk__in=mentions.values("person"))
    return people.filter(Exists(mentions.filter(person=OuterRef("pk"))))


def page_after(people: QuerySet[Person], after: Cursor | None) -> tuple[list[Person], str]:
    """One page, and the cursor of the next if there is one."""
    ranges = [people]
    if after:
        # Three ranges of the index, where one condition with ORs would scan it.
        naming, count, pk = after
        ranges = [
            people.filter(naming=naming, mention_count=count, pk__gt=pk),
            people.filter(naming=naming, mention_count__lt=count),
            people.filter(naming__gt=naming),
        ]
    page: list[Person] = []
    for part in ranges:
        page += part.select_related("research").order_by(*ORDER)[: PEOPLE_PER_PAGE + 1 - len(page)]
    if len(page) <= PEOPLE_PER_PAGE:
        return page, ""
    last = page[-2]
    return page[:-1], f"{last.naming}.{last.mention_count}.{last.pk}"


def tab_counts(people: QuerySet[Person]) -> list[tuple[Naming, str]]:
    counts = ((n, people.filter(naming=n)[: MOST_COUNTED + 1].count()) for n in Naming)
    return [(n, f"{min(c, MOST_COUNTED):,}" + "+" * (c > MOST_COUNTED)) for n, c in counts]


def entries(people: Sequence[Person], user: User, fonds_id: int | None = None) -> list[WorklistRow]:
    """Each person with their first mention, in the given fonds if there is one."""
    mentions = visible_mentions(user).filter(person__in=people, current=True)
    if fonds_id:
        mentions = mentions.filter(fonds=fonds_id)
    firsts = mentions.values("person").annotate(first=Min("pk")).values_list("first", flat=True)
    examples = Mention.objects.filter(pk__in=list(firsts)).select_related("revision", "fonds")
    by_person = {mention.person_id: mention for mention in examples}
    named = candidates_for(people, user)
    return [WorklistRow(one, by_person.get(one.pk), named.get(one.pk, [])) for one in people]
