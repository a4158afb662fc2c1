"""Merge and split people, and record research."""

from collections.abc import Collection, Iterable

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction

from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.database import lock
from catalog_review.core.errors import Refused
from catalog_review.core.formats.text import clean_text, one_line
from catalog_review.flagging.people.candidates import Candidate
from catalog_review.flagging.people.models import (
    NAMELESS,
    Mention,
    Person,
    Research,
    ResearchOutcome,
)
from catalog_review.flagging.people.names import read_name
from catalog_review.flagging.people.queries import visible_mentions, visible_people
from catalog_review.flagging.people.summaries import summarise

_CHANGED = "The worklist has changed since this page was opened. Reload it and try again."


@transaction.atomic
def record_research(person_id: int, entry: Research) -> None:
    (person,) = lock_people([person_id], entry.author)
    entry.name = one_line(clean_text(entry.name))
    entry.source, entry.note = clean_text(entry.source), clean_text(entry.note)
    entry.life_dates = one_line(clean_text(entry.life_dates))
    entry.authority = _checked_link(entry.authority)
    if entry.outcome == ResearchOutcome.NAMED and not entry.name:
        raise Refused("Give the name that you found.")
    if entry.outcome != ResearchOutcome.NAMED and entry.name:
        raise Refused(
            f"You gave a name. Choose “{ResearchOutcome.NAMED.label}”, or clear the name."
        )
    if not entry.source and (entry.name or entry.gender or entry.life_dates or entry.enslaved):
        raise Refused("Give the source, so that others can check it.")
    if not entry.source and entry.outcome == ResearchOutcome.NOT_FOUND:
        raise Refused("Say where you looked, so that nobody repeats the search.")
    entry.person = person
    entry.save()
    _set_research(person, entry)
    summarise([person.pk])


@transaction.atomic
def adopt_candidate(person_id: int, candidate: Candidate, author: User) -> Person:
    """Record a name that the catalogue gives, and keep what else research had found."""
    (person,) = lock_people([person_id], author)
    if person.researched_name:
        raise Refused("A name has been recorded for this person meanwhile. Check it first.")
    entry = Research(author=author, outcome=ResearchOutcome.NAMED, name=candidate.name)
    entry.source = candidate.citation
    if known := person.research:
        entry.life_dates, entry.authority = known.life_dates, known.authority
        entry.gender, entry.enslaved = known.gender, known.enslaved
    record_research(person.pk, entry)
    return Person.objects.get(pk=person.pk)


@transaction.atomic
def merge(person_id: int, other_ids: Collection[int], author: User) -> None:
    """Make the others part of this person. The most settled research then applies to all."""
    if not set(other_ids) - {person_id}:
        raise Refused("Tick at least one other entry to merge.")
    person, *others = lock_people([person_id, *other_ids], author)
    names = {one.researched_name for one in (person, *others)} - {""}
    if len({read_name(name).key for name in names}) > 1:
        raise Refused(
            f"Research has given these different names: {'; '.join(sorted(names))}. "
            "If they are one person, record the same name for each first."
        )
    Mention.objects.filter(person__in=others).update(person=person)
    Person.objects.filter(merged_into__in=others).update(merged_into=person)
    Person.objects.filter(pk__in=[other.pk for other in others]).update(merged_into=person)
    researched = [one for one in (person, *others) if one.research]
    if researched:
        _set_research(
            person,
            max(researched, key=lambda one: ResearchOutcome.values.index(one.outcome)).research,
        )
    summarise(one.pk for one in (person, *others))


@transaction.atomic
def unmerge(person_id: int, merged_id: int, author: User) -> None:
    """Each takes back its own mentions and its own research."""
    (person,) = lock_people([person_id], author)
    merged = person.merged.filter(pk=merged_id).first()
    if not merged:
        raise Refused(_CHANGED)
    Person.objects.filter(pk=merged.pk).update(merged_into=None)
    person.mentions.filter(filed_under=merged.pk).update(person=merged)
    _set_research(merged, merged.entries.order_by("pk").last())
    if person.research and person.research.person_id == merged.pk:
        _set_research(person, person.entries.order_by("pk").last())
    summarise([person.pk, merged.pk])


@transaction.atomic
def split(person_id: int, mention_ids: Collection[int], author: User) -> Person:
    """Make these mentions someone else, who starts with no research."""
    if not mention_ids:
        raise Refused("Tick the mentions that are of someone else.")
    (person,) = lock_people([person_id], author)
    mentions = visible_mentions(author).filter(person=person, current=True)
    chosen = list(mentions.filter(pk__in=mention_ids))
    if len(chosen) < len(set(mention_ids)):
        raise Refused(_CHANGED)
    if len(chosen) == mentions.count():
        raise Refused("Leave at least one mention with this person.")
    first = chosen[0]
    surname = person.surname if first.naming in NAMELESS else read_name(first.wording).surname
    other = Person.objects.create(worked_on=True, naming=first.naming, surname=surname)
    Mention.objects.filter(pk__in=mention_ids).update(person=other, filed_under=other.pk)
    summarise([person.pk, other.pk])
    return other


def lock_people(person_ids: Iterable[int], author: User) -> list[Person]:
    """Lock the worklist, and mark these people as worked on."""
    check_role(author, Role.ARCHIVIST)
    lock("people")
    ids = list(dict.fromkeys(person_ids))
    found = visible_people(author).select_related("research").in_bulk(ids)
    if len(found) < len(ids):
        raise Refused(_CHANGED)
    Person.objects.filter(pk__in=ids).update(worked_on=True)
    return [found[pk] for pk in ids]


def _checked_link(link: str) -> str:
    try:
        if link := link.strip():
            URLValidator(schemes=["http", "https"])(link)
    except ValidationError:
        raise Refused("The link must be a web address that starts http:// or https://.") from None
    return clean_text(link)


def _set_research(person: Person, entry: Research | None) -> None:
    outcome = entry.outcome if entry else ResearchOutcome.OPEN
    Person.objects.filter(pk=person.pk).update(research=entry, outcome=outcome)
