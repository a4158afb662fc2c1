"""Queries for a person's page: gendered words, similar names, merges and research."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet

from catalog_review.core.accounts.models import User
from catalog_review.flagging.people.candidates import Candidate, marriages_of
from catalog_review.flagging.people.models import NAMELESS, Marriage, Mention, Person, Research
from catalog_review.flagging.people.names import gender_in, has_wife_title, read_husband, read_name
from catalog_review.flagging.people.queries import visible_mentions, visible_people
from catalog_review.flagging.people.worklist import matching
from classifiers.codes import FEMININE, MASCULINE

MOST_SUGGESTIONS = 12
MOST_COMPARED = 40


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


def others_like(
    person: Person, user: User, query: str = "", candidates: Sequence[Candidate] = ()
) -> list[Person]:
    """Those who match the query, or else have her own name or the surname.

    People in the same fonds lead. A husband and a wife are never offered as each other.
    """
    people = visible_people(user).exclude(pk=person.pk).select_related("research")
    fonds = list(person.mentions.values_list("fonds", flat=True).distinct()[:100])
    nearby = Exists(Mention.objects.filter(person=OuterRef("pk"), fonds__in=fonds))
    ranked = people.annotate(nearby=nearby).order_by("-nearby", "-mention_count", "pk")
    if query:
        return list(matching(ranked, query)[:MOST_SUGGESTIONS])
    names = [person.researched_name, *(candidate.name for candidate in candidates)]
    herself = list(people.filter(group_key__in=[f"all {read_name(name).key}" for name in names]))
    others = list(ranked.filter(surname=person.surname)[:MOST_COMPARED]) if person.surname else []
    rest = _without_spouses(person, [other for other in others if other not in herself], user)
    return [*herself, *rest][:MOST_SUGGESTIONS]


def _without_spouses(person: Person, others: list[Person], user: User) -> list[Person]:
    marriages, evidence = marriages_of([person, *others]), evidence_about([person, *others], user)
    # "Mrs Orde" could be the wife of any Orde whom the catalogue calls a husband.
    stated = Marriage.objects.filter(surname=person.surname, roles_stated=True)
    husbands = [read_husband(name) for name in stated.values_list("husband", flat=True).distinct()]

    def could_be_husband(man: Person, wife: Person) -> bool:
        rows = marriages.get(wife.pk, ())
        if not rows or man.naming in NAMELESS or has_wife_title(man.name):
            return False
        name = read_husband(man.name)
        words = (found.word for found in evidence.get(man.pk, ()) for _ in range(found.count))
        if (gender := gender_in(words)) == MASCULINE:
            return True
        his = [read_husband(row.husband) for row in rows if row.roles_stated]
        possible = [one for one in his if one.given] or husbands
        is_named = any(name.could_be(one) or one.could_be(name) for one in possible if one.given)
        return is_named or (gender != FEMININE and not name.given)

    return [o for o in others if not (could_be_husband(o, person) or could_be_husband(person, o))]


def merged_entries(person: Person, user: User) -> list[dict]:
    mentions = visible_mentions(user).filter(person=person).exclude(filed_under=person.pk)
    groups = mentions.values("filed_under").annotate(name=Min("wording"), count=Count("pk"))
    return [dict(group) for group in groups.order_by("filed_under")]


def research_history(person: Person) -> QuerySet[Research]:
    entries = Research.objects.filter(Q(person=person) | Q(person__in=person.merged.all()))
    return entries.select_related("author").order_by("-pk")
