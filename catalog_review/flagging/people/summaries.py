"""Refresh a person's denormalised name, mention count and search words."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Count, Min

from catalog_review.catalog.words import words_of
from catalog_review.core.database import batched
from catalog_review.flagging.people.models import Mention, Person

_COPIES = ("name", "naming", "search_words", "mention_count")


def search_words(*names: str) -> str:
    """A space comes before every word, so that a search can ask for the start of one."""
    return "".join(dict.fromkeys(f" {word}" for name in names for word in words_of(name)))


def summarise(person_ids: Iterable[int]) -> None:
    """Someone with no mention left is forgotten, unless an archivist has worked on them."""
    for batch in batched(set(person_ids), 2000):
        forms = defaultdict(list)
        mentions = Mention.objects.filter(person__in=batch)
        grouped = mentions.values("person", "filed_under", "wording", "naming", "current")
        for form in grouped.annotate(count=Count("pk"), first=Min("pk")):
            forms[form["person"]].append(form)
        forgotten = []
        for person in Person.objects.filter(pk__in=batch).select_related("research"):
            if forms[person.pk] or person.worked_on:
                _update(person, forms[person.pk])
            else:
                forgotten.append(person.pk)
        Person.objects.filter(pk__in=forgotten).delete()


def _update(person: Person, forms: list[dict]) -> None:
    before = [getattr(person, name) for name in _COPIES]
    forms.sort(key=lambda form: (form["filed_under"] != person.pk, form["naming"], form["first"]))
    if forms:
        person.name, person.naming = forms[0]["wording"], forms[0]["naming"]
    person.search_words = search_words(*(form["wording"] for form in forms), person.researched_name)
    person.mention_count = sum(form["count"] for form in forms if form["current"])
    if before != [getattr(person, name) for name in _COPIES]:
        person.save(update_fields=_COPIES)
