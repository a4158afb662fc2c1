"""Find words in the catalogue, and file them as mentions that the classifier missed or misfiled."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from catalog_review.catalog.models import Field
from catalog_review.catalog.ranking import Query
from catalog_review.catalog.search import search
from catalog_review.catalog.visibility import visible_fields
from catalog_review.catalog.words import words_of
from catalog_review.core.accounts.models import User
from catalog_review.core.errors import Refused
from catalog_review.core.jobs.queue import announce
from catalog_review.core.jobs.registry import Event
from catalog_review.flagging.analysis.flags import places_of
from catalog_review.flagging.people.editing import lock_people, record_research
from catalog_review.flagging.people.models import (
    NAMELESS,
    Mention,
    Naming,
    Person,
    Research,
    ResearchOutcome,
)
from catalog_review.flagging.people.names import naming_of_unnamed, read_name
from catalog_review.flagging.people.queries import withheld_people
from catalog_review.flagging.people.summaries import summarise
from catalog_review.flagging.people.worklist import in_context

UNITS_PER_PAGE = 100
MOST_IN_A_FIELD = 50


@dataclass(frozen=True)
class Found:
    """A mention with no id is not on the worklist yet."""

    mention: Mention

    @property
    def token(self) -> str:
        """The page sends this back, so that a colleague's revision or filing is not overruled."""
        mention = self.mention
        return f"{mention.revision_id}.{mention.start}.{mention.end}.{mention.person_id or 0}"

    @property
    def excerpt(self) -> str:
        return in_context(self.mention, reach=90)


@dataclass(frozen=True)
class Findings:
    found: list[Found]
    next_start: int | None
    # The search stopped before the end of the catalogue.
    is_cut_short: bool


def find_words(words: str, user: User, fonds_id: int | None = None, start: int = 0) -> Findings:
    results = search(user, Query.parse(f'"{" ".join(words_of(words))}"'), fonds_id=fonds_id)
    unit_ids = sorted(hit.id for hit in results.hits if hit.id >= start)
    fields = visible_fields(user).filter(unit__in=unit_ids[:UNITS_PER_PAGE])
    next_start = next(iter(unit_ids[UNITS_PER_PAGE:]), None)
    return Findings(_places(words, fields, user), next_start, bool(results.next_window))


@transaction.atomic
def add_person(
    words: str, tokens: Collection[str], naming: Naming, author: User, enslaved: bool = False
) -> Person:
    lock_people([], author)
    surname = "" if naming in NAMELESS else read_name(words).surname
    person = Person.objects.create(worked_on=True, naming=naming, surname=surname)
    _file(person, words, tokens, naming, author)
    if enslaved:
        source = "The descriptions that mention this person."
        entry = Research(author=author, outcome=ResearchOutcome.OPEN, source=source, enslaved=True)
        record_research(person.pk, entry)
    return person


@transaction.atomic
def add_mentions(person_id: int, words: str, tokens: Collection[str], author: User) -> int:
    """Returns how many were added."""
    (person,) = lock_people([person_id], author)
    return _file(person, words, tokens, None, author)


def _file(
    person: Person, words: str, tokens: Collection[str], naming: Naming | None, author: User
) -> int:
    if not tokens:
        raise Refused("Tick at least one place.")
    ids = [int(found[0]) for token in tokens if (found := re.match("[0-9]{1,18}", token))]
    fields = visible_fields(author).filter(current__in=ids)
    chosen = [found.mention for found in _places(words, fields, author) if found.token in tokens]
    if len(chosen) < len(set(tokens)):
        raise Refused("Some of these were revised or filed after this page was opened.")
    losers = {mention.person_id for mention in chosen if mention.pk}
    for mention in chosen:
        mention.naming = naming or mention.naming
        mention.person, mention.filed_under = person, person.pk
        mention.save()
    # Or else what was left unticked in the same description would follow the rest.
    beside = Mention.objects.filter(person__in=losers, field__in={m.field_id for m in chosen})
    Person.objects.filter(pk__in=beside.values("person")).update(worked_on=True)
    summarise({person.pk, *losers})
    announce(Event.FLAGS_CHANGED, {mention.field.unit_id for mention in chosen})
    return len(chosen)


def _places(words: str, chosen: QuerySet[Field], user: User) -> list[Found]:
    """Each place of the words: the mention that they are part of, or else a new one."""
    present = chosen.filter(withdrawn=False, unit__withdrawn=False)
    fields = list(present.select_related("current", "unit__fonds").order_by("unit", "pk"))
    known = defaultdict(list)
    for mention in Mention.objects.filter(field__in=present, current=True).select_related("person"):
        known[mention.field_id].append(mention)
    hidden = set() if user.is_manager else withheld_people()
    found = {}
    for field in fields if words_of(words) else ():
        text, mentions = field.current.text, known[field.pk]
        # Mentions of an earlier version are about to be moved into this one.
        if any(mention.revision_id != field.current_id for mention in mentions):
            continue
        for start, end in places_of(words, text)[:MOST_IN_A_FIELD]:
            wording = " ".join(text[start:end].split())
            new = Mention(start=start, end=end, wording=wording, naming=_likely_naming(wording))
            mention = next((other for other in mentions if _is_same_place(other, new)), new)
            mention.field, mention.revision, mention.fonds = field, field.current, field.unit.fonds
            if mention.person_id not in hidden:
                found[field.pk, mention.start, mention.end] = Found(mention)
    return list(found.values())


def _likely_naming(wording: str) -> Naming:
    if wording.islower():
        return naming_of_unnamed(wording) or Naming.UNNAMED
    return read_name(wording).naming


def _is_same_place(one: Mention, other: Mention) -> bool:
    """The words "John Reid" are not the mention "John Reid's wife", but "wife" is."""
    alike = (one.naming in NAMELESS) == (other.naming in NAMELESS)
    return one.end == other.end or (alike and one.start < other.end and other.start < one.end)
