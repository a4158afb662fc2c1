"""Queries for a person's page: gendered words, similar names, merges and research."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet

from catalog_review.core.accounts.models import User
from catalog_review.flagging.people.models import Mention, Person, Research
from catalog_review.flagging.people.queries import visible_mentions, visible_people
from catalog_review.flagging.people.worklist import matching

MOST_SUGGESTIONS = 12


@dataclass
class GenderedWord:
    """A pronoun, title or role, how many mentions have it, and the id of the first."""

    word: str
    count: int
    first: int


def evidence_about(people: Sequence[Person], user: User) -> dict[int, list[GenderedWord]]:
    mentions = visible_mentions(user).filter(person__in=people, current=True).exclude(evidence="")
    groups = mentions.values_list("person", "evidence").annotate(Count("pk"), first=Min("pk"))
    found: dict[int, dict[str, GenderedWord]] = defaultdict(dict)
    for person_id, words, count, first in groups.order_by("first"):
        for word in words.split():
            found[person_id].setdefault(word, GenderedWord(word, 0, first)).count += count
    return {
        person_id: sorted(words.values(), key=lambda evidence: -evidence.count)
        for person_id, words in found.items()
    }


def others_like(person: Person, user: User, query: str = "") -> list[Person]:
    """Those who match the query, or else share the surname. People in the same fonds lead."""
    people = visible_people(user).exclude(pk=person.pk).select_related("research")
    if query:
        people = matching(people, query)
    elif person.surname:
        people = people.filter(surname=person.surname)
    else:
        return []
    fonds = list(person.mentions.values_list("fonds", flat=True).distinct()[:100])
    nearby = Exists(Mention.objects.filter(person=OuterRef("pk"), fonds__in=fonds))
    ranked = people.annotate(nearby=nearby).order_by("-nearby", "-mention_count", "pk")
    return list(ranked[:MOST_SUGGESTIONS])


def merged_entries(person: Person, user: User) -> list[dict]:
    mentions = visible_mentions(user).filter(person=person).exclude(filed_under=person.pk)
    groups = mentions.values("filed_under").annotate(name=Min("wording"), count=Count("pk"))
    return [dict(group) for group in groups.order_by("filed_under")]


def research_history(person: Person) -> QuerySet[Research]:
    entries = Research.objects.filter(Q(person=person) | Q(person__in=person.merged.all()))
    return entries.select_related("author").order_by("-pk")
