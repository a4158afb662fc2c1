from urllib.parse import urlencode

from django.db import models
from django.urls import reverse

from catalog_review.catalog.models import Field
from catalog_review.core.database import OrderedTextField
from catalog_review.core.formats.headings import TYPES
from catalog_review.flagging.terms.models import TermList

# Longer text in a heading's field is prose.
LONGEST_HEADING = 600


class Heading(models.Model):
    """All uses of the same words as one type of heading. It can be rebuilt: see index.py."""

    # A digest of the type and key.
    id = models.BigIntegerField(primary_key=True)
    type = models.CharField(max_length=10)
    # Its parts as they are compared, each between bars.
    key = models.TextField()
    # Its words as search spells them.
    words = OrderedTextField()
    # Each [spelling, source, URI, uses], the commonest first.
    forms = models.JSONField(default=list)
    uses = models.PositiveIntegerField(default=0)
    # Those that are in the queue.
    flags = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["-flags", "words", "id"], name="heading_order"),
            models.Index(fields=["type", "-flags", "words", "id"], name="heading_of_type"),
        ]

    def __str__(self) -> str:
        return str(self.forms[0][0])

    def get_absolute_url(self) -> str:
        return f"{reverse('headings:heading')}?{urlencode({'words': self})}"

    @property
    def type_label(self) -> str:
        return TYPES[self.type]

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(source for _, source, _, _ in self.forms if source))

    @property
    def uris(self) -> list[str]:
        return list(dict.fromkeys(uri for _, _, uri, _ in self.forms if uri))


class Use(models.Model):
    """A heading in a field, with what it last added to the heading's counts."""

    field = models.ForeignKey(Field, models.CASCADE, related_name="+")
    heading = models.ForeignKey(Heading, models.CASCADE, related_name="+", db_index=False)
    spelling = models.TextField()
    source = models.TextField(blank=True)
    uri = models.TextField(blank=True)
    flags = models.PositiveIntegerField()

    class Meta:
        indexes = [models.Index(fields=["heading", "-flags", "field"], name="use_of_heading")]


class MappedHeading(models.Model):
    """The source and URI that a mapping gives a new heading. Its terms hold the words."""

    term_list = models.ForeignKey(TermList, models.CASCADE, related_name="+")
    text = models.TextField()
    source = models.TextField(blank=True)
    uri = models.TextField(blank=True)
