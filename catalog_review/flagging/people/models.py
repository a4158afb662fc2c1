from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from catalog_review.catalog.append_only import AppendOnly
from catalog_review.catalog.models import Field, Fonds, Revision
from catalog_review.core.accounts.models import User


class Naming(models.IntegerChoices):
    """How a description names someone, in the order of the worklist."""

    HUSBANDS_NAME = 1, "Husband's name"
    TITLE_AND_SURNAME = 2, "Title and surname"
    UNNAMED_RELATIVE = 3, "Unnamed relative"
    UNNAMED = 4, "Others unnamed"
    ONE_NAME = 5, "One name only"
    FULL_NAME = 6, "Fuller name"


NAMELESS = (Naming.UNNAMED_RELATIVE, Naming.UNNAMED)


class ResearchOutcome(models.TextChoices):
    """From the least settled to the most."""

    OPEN = "open", "To research"
    NOT_A_PERSON = "no-person", "Not a person"
    NOT_FOUND = "not-found", "Researched, not found"
    NAMED = "named", "Name found"


class Gender(models.TextChoices):
    WOMAN = "women", "A woman"
    MAN = "men", "A man"
    NON_BINARY = "non-binary people", "A non-binary person"
    OTHER = "people of other genders", "Another gender, given in the note"


class Person(models.Model):
    """Mentions that seem to be of one person."""

    # New mentions with this key come here. Null for someone whom an archivist split off.
    group_key = models.TextField(null=True, unique=True)
    # Once true, the person and their mentions outlive whatever a classifier says later.
    worked_on = models.BooleanField(default=False)
    merged_into = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="merged", db_index=False
    )

    # These follow from the mentions.
    name = models.TextField()
    naming = models.PositiveSmallIntegerField(choices=Naming)
    surname = models.TextField(blank=True)
    search_words = models.TextField()
    mention_count = models.PositiveIntegerField(default=0)

    # These two follow from the research.
    outcome = models.CharField(max_length=10, choices=ResearchOutcome, default=ResearchOutcome.OPEN)
    research = models.ForeignKey(
        "Research", models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        indexes = [
            models.Index(fields=["outcome", "naming", "-mention_count", "id"], name="person_list"),
            models.Index(fields=["surname"], name="person_surname"),
            models.Index(
                fields=["merged_into"], name="person_merged", condition=Q(merged_into__isnull=False)
            ),
            models.Index(
                fields=["research"], name="person_research", condition=Q(research__isnull=False)
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("people:person", args=[self.pk])

    @property
    def researched_name(self) -> str:
        return self.research.name if self.research else ""


class Mention(models.Model):
    """One place where a description names someone, or leaves them unnamed."""

    person = models.ForeignKey(Person, models.PROTECT, related_name="mentions", db_index=False)
    # The id of the person that it had before any merge, so that a merge can be undone.
    filed_under = models.BigIntegerField()
    field = models.ForeignKey(Field, models.PROTECT, related_name="+")
    fonds = models.ForeignKey(Fonds, models.PROTECT, related_name="+")
    # The latest version in which the words stood. If that is an earlier one, `current` is false.
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    current = models.BooleanField(default=True)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    wording = models.TextField()
    naming = models.PositiveSmallIntegerField(choices=Naming)
    # The pronouns, titles and roles that this text uses of the person, separated by spaces.
    evidence = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["person", "fonds"], name="mention_of_person")]


class Marriage(models.Model):
    """Words that say whose wife someone is. They follow from the text, and can be rebuilt.

    With a `wife`, they are evidence of her name. With none, they are a mention that lacks it.
    """

    field = models.ForeignKey(Field, models.PROTECT, related_name="+")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    fonds = models.ForeignKey(Fonds, models.PROTECT, related_name="+", db_index=False)
    # The id of the version of a creator or title that says whom the text is about.
    subject_revision = models.BigIntegerField(null=True)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    sentence_start = models.PositiveIntegerField()
    sentence_end = models.PositiveIntegerField()
    wife = models.TextField(blank=True)
    husband = models.TextField()
    # His, as `names.read_husband` spells it.
    surname = models.TextField()
    # False where `husband` may really be the wife, as in "A married B".
    roles_stated = models.BooleanField()
    # The sentence's years if `dated`, or else the material's.
    year_from = models.IntegerField(null=True)
    year_to = models.IntegerField(null=True)
    dated = models.BooleanField()

    class Meta:
        indexes = [
            models.Index(fields=["surname", "wife"], name="marriage_surname"),
            models.Index(
                fields=["subject_revision"],
                name="marriage_subject",
                condition=Q(subject_revision__isnull=False),
            ),
        ]

    @property
    def place(self) -> tuple[int, int]:
        return self.start, self.end


class Research(AppendOnly):
    """What someone found out, and where. A correction is a new entry."""

    person = models.ForeignKey(Person, models.PROTECT, related_name="entries")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    recorded_at = models.DateTimeField(default=timezone.now)
    outcome = models.CharField(max_length=10, choices=ResearchOutcome)
    name = models.TextField(blank=True)
    source = models.TextField(blank=True)
    gender = models.CharField(max_length=30, choices=Gender, blank=True)
    note = models.TextField(blank=True)
    life_dates = models.TextField(blank=True, default="", db_default="")
    # The address of a record in an authority file, such as VIAF.
    authority = models.TextField(blank=True, default="", db_default="")
    enslaved = models.BooleanField(default=False, db_default=False)
