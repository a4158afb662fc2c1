"""People and mentions filtered by role, and researched genders for the audits."""

from collections import defaultdict

from django.db.models import QuerySet

from catalog_review.catalog.models import Restriction
from catalog_review.core.accounts.models import User
from catalog_review.flagging.people.models import Gender, Mention, Person, Research


def visible_mentions(user: User) -> QuerySet[Mention]:
    if user.is_manager:
        return Mention.objects.all()
    if user.is_archivist:
        return Mention.objects.filter(revision__restriction=None)
    return Mention.objects.none()


def visible_people(user: User) -> QuerySet[Person]:
    people = Person.objects.filter(merged_into=None)
    if user.is_manager:
        return people
    return people.exclude(pk__in=withheld_people()) if user.is_archivist else people.none()


def withheld_people() -> set[int]:
    """Those with a name that stands only in restricted versions.

    All of such an entry is for managers, since its research and its merges can give the name away.
    """
    nearby = Mention.objects.filter(field__in=Restriction.objects.values("revision__field"))
    restricted = nearby.filter(revision__restriction__isnull=False)
    names = set(restricted.values_list("person", "wording"))
    elsewhere = Mention.objects.filter(
        person__in={person for person, _ in names},
        wording__in={wording for _, wording in names},
        revision__restriction=None,
    )
    withheld = {person for person, _ in names - set(elsewhere.values_list("person", "wording"))}
    return withheld | _researched_only_in_restricted(nearby)


def _researched_only_in_restricted(nearby: QuerySet[Mention]) -> set[int]:
    named = nearby.filter(person__entries__name__gt="")
    withheld = set()
    for person, field, name in set(named.values_list("person", "field", "person__entries__name")):
        if Restriction.objects.filter(
            revision__field=field, revision__text__contains=name
        ).exists():
            mentions = Mention.objects.filter(person=person, current=True)
            if not mentions.filter(field__current__text__contains=name).exists():
                withheld.add(person)
    return withheld


def researched_genders() -> dict[int, set[str]]:
    """By unit id, the genders that research has recorded for the people mentioned in it."""
    stated = Research.objects.filter(gender__in=Gender.values)
    people = Person.objects.filter(research__in=stated)
    mentions = Mention.objects.filter(person__in=people, current=True)
    genders = defaultdict(set)
    for unit_id, gender in mentions.values_list("field__unit", "person__research__gender"):
        genders[unit_id].add(gender)
    return dict(genders)
