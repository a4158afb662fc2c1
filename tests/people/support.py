from catalog_review.catalog.revisions import revise
from catalog_review.flagging.people import editing
from catalog_review.flagging.people.models import Person, Research, ResearchOutcome
from tests.factories import field_with, run_jobs


def person_named(name):
    return Person.objects.get(name=name, merged_into=None)


def worklist():
    run_jobs()
    people = Person.objects.filter(merged_into=None)
    return sorted(people.values_list("name", "mention_count"))


def texts_of(person):
    mentions = person.mentions.filter(current=True)
    return sorted(mention.revision.text for mention in mentions)


def research(person, author, name="", source="Parish register", **details):
    outcome = ResearchOutcome.NAMED if name else ResearchOutcome.NOT_FOUND
    entry = Research(author=author, outcome=outcome, name=name, source=source, **details)
    editing.record_research(person.pk, entry)
    return Person.objects.get(pk=person.pk)


def reword(old, new, author):
    """Returns the version that was replaced."""
    field = field_with(old)
    earlier = field.current
    revise(field, new, author=author, reason="Clearer", based_on=earlier.pk)
    run_jobs()
    return earlier
