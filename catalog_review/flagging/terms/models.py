import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from catalog_review.catalog.models import Fonds
from catalog_review.core.accounts.models import User
from catalog_review.core.database import OrderedTextField
from catalog_review.flagging.analysis.models import PRIORITIES
from classifiers.contract import Priority
from classifiers.terms import ListedTerm, code_for

LONGEST_TERM = 200
LONGEST_CATEGORY = 100
LONGEST_NOTE = 5000


class TermList(models.Model):
    name = models.CharField(max_length=LONGEST_CATEGORY, unique=True)
    about = models.TextField(blank=True)
    active = models.BooleanField(default=True)
    # A two-letter code, or "" for descriptions in every language.
    language = models.CharField(max_length=3, blank=True)
    is_starter = models.BooleanField(default=False)
    except_fonds = models.ManyToManyField(Fonds, related_name="+", blank=True)
    # New at every change to the list or its terms, so each process knows when to read it again.
    edition = models.UUIDField(default=uuid.uuid4)
    changed_at = models.DateTimeField(default=timezone.now)
    changed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("terms:list", args=[self.pk])


class Term(models.Model):
    term_list = models.ForeignKey(TermList, models.CASCADE, related_name="terms", db_index=False)
    wording = models.CharField(max_length=LONGEST_TERM)
    # The wording as the matcher compares it.
    key = OrderedTextField()
    category = models.CharField(max_length=LONGEST_CATEGORY)
    explanation = models.TextField(blank=True)
    # What to do about a hit. Unlike the suggestion, it is never put into the text.
    advice = models.TextField(blank=True, default="", db_default="")
    suggestion = models.TextField(blank=True)
    # It matches only a whole heading, or whole subdivisions of one.
    headings_only = models.BooleanField(default=False, db_default=False)
    priority = models.CharField(max_length=6, choices=PRIORITIES, default="medium")
    # These two hold one entry a line.
    other_forms = models.TextField(blank=True)
    except_phrases = models.TextField(blank=True)
    except_fonds = models.ManyToManyField(Fonds, related_name="+", blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["term_list", "key", "category"], name="one_term")
        ]

    def __str__(self) -> str:
        return self.wording

    def get_absolute_url(self) -> str:
        return reverse("terms:term", args=[self.pk])

    @property
    def code(self) -> str:
        return code_for(self.category)

    @property
    def forms(self) -> tuple[str, ...]:
        return (self.wording, *self.other_forms.splitlines())

    def as_listed(self, except_fonds: frozenset[int] = frozenset()) -> ListedTerm:
        listed_on = f"“{self.wording}” is on the term list “{self.term_list.name}”."
        return ListedTerm(
            self.forms,
            self.category,
            self.explanation or listed_on,
            self.suggestion,
            Priority(self.priority),
            tuple(self.except_phrases.splitlines()),
            except_fonds,
            self.term_list.language,
            self.headings_only,
            self.term_list.is_starter,
            self.advice,
        )


class OfferedTerm(models.Model):
    """A starter term that this installation has had, so that a deleted one stays deleted."""

    wording = models.CharField(primary_key=True, max_length=LONGEST_TERM)
    # Its columns as they were shipped. While the term still has them, an upgrade may renew it.
    shipped = models.JSONField(null=True)


class VocabularyEdition(models.Model):
    """A digest of the vocabulary and the matching code that the catalogue was searched with."""

    digest = models.CharField(primary_key=True, max_length=32)


class SenseLesson(models.Model):
    """What decisions say of some words beside a neighbour: see `classifiers.terms.lessons`.

    It can be learnt again from the decisions.
    """

    code = models.CharField(max_length=120)
    words = models.TextField()
    relation = models.CharField(max_length=6)
    neighbour = models.TextField()
    is_harmful = models.BooleanField()
    descriptions = models.PositiveIntegerField()
