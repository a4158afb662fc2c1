from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from catalog_review.catalog.append_only import AppendOnly
from catalog_review.catalog.languages import language_name
from catalog_review.catalog.paths import ids_in
from catalog_review.core.accounts.models import User
from catalog_review.core.database import OrderedTextField
from catalog_review.core.files.models import StoredFile
from catalog_review.core.formats.elements import ELEMENTS


class Source(models.Model):
    """A catalogue file as it was last imported, kept whole so that export can patch it."""

    name = models.TextField()
    format = models.CharField(max_length=30)
    file = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
    mapping = models.JSONField(null=True)
    imported_at = models.DateTimeField(default=timezone.now)
    # How many units each of the file's markings hides, wholly or in part.
    markings = models.JSONField(default=dict)
    # The markings that a person has said mean public.
    public_markings = models.JSONField(default=list)
    is_being_removed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class Audience(models.TextChoices):
    """What a person has said of a whole fonds."""

    AS_MARKED = ""
    PUBLIC = "public"
    STAFF = "staff"


class Fonds(models.Model):
    """A collection. A flat list has no unit for the whole, so it has several top units."""

    source = models.ForeignKey(Source, models.PROTECT, related_name="fonds")
    # The unit that describes the whole, if there is one. The fields below then mirror it.
    unit = models.OneToOneField("Unit", models.PROTECT, null=True, related_name="+")
    title = models.TextField()
    # A person has named it here, so no import changes its title.
    is_renamed = models.BooleanField(default=False, db_default=False)
    reference_code = models.TextField(blank=True)
    # The markings of that unit, as the source has them.
    markings = models.JSONField(default=list)
    audience = models.CharField(max_length=6, choices=Audience, blank=True)
    hidden = models.BooleanField(default=False)
    withdrawn = models.BooleanField(default=False)
    unit_count = models.PositiveIntegerField(default=0)

    class Meta:
        verbose_name_plural = "fonds"

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("catalog:fonds", args=[self.pk])


class Unit(models.Model):
    fonds = models.ForeignKey(Fonds, models.PROTECT, related_name="units", db_index=False)
    parent = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="children", db_index=False
    )
    path = OrderedTextField()
    # Its place in the source's current file. It also orders siblings.
    position = models.PositiveIntegerField()
    identifier = models.TextField(blank=True)
    reference_code = models.TextField(blank=True)
    # A copy of the current public title, for trees and lists.
    title = models.TextField(blank=True)
    container = models.TextField(blank=True, db_default="")
    level = models.TextField(blank=True)
    dates = models.TextField(blank=True)
    year_from = models.IntegerField(null=True)
    year_to = models.IntegerField(null=True)
    material_languages = models.JSONField(default=list)
    description_language = models.TextField(blank=True)
    internal = models.BooleanField(default=False)
    draft = models.BooleanField(default=False)
    withdrawn = models.BooleanField(default=False)
    extra = models.JSONField(default=dict)

    class Meta:
        indexes = [
            models.Index(fields=["path"], name="unit_subtree"),
            models.Index(fields=["parent", "position", "id"], name="unit_children"),
            models.Index(fields=["fonds", "position"], name="unit_in_fonds"),
        ]

    def __str__(self) -> str:
        return self.title or self.dates or self.reference_code or "Untitled"

    def get_absolute_url(self) -> str:
        return reverse("catalog:unit", args=[self.pk])

    @property
    def material_language_names(self) -> str:
        return ", ".join(map(language_name, self.material_languages))

    @property
    def description_language_name(self) -> str:
        return language_name(self.description_language)

    def ancestors(self) -> list["Unit"]:
        """From the top down, without the unit itself."""
        return list(Unit.objects.filter(pk__in=ids_in(self.path)[:-1]).order_by("path"))


class Field(models.Model):
    """One occurrence of an ISAD(G) element: what the product calls a description."""

    unit = models.ForeignKey(Unit, models.PROTECT, related_name="fields")
    element = models.CharField(max_length=30)
    # What the source calls it, where we have no element for it.
    own_label = models.TextField(blank=True, db_default="")
    # Its place among the source's occurrences of the element. Null if it was added here.
    occurrence = models.PositiveIntegerField(null=True)
    identifier = models.TextField(blank=True)
    internal = models.BooleanField(default=False)
    withdrawn = models.BooleanField(default=False)
    # Where the source marks up names in the imported wording. See core.text.markup.
    markup = models.TextField(blank=True, db_default="")
    current = models.ForeignKey("Revision", models.PROTECT, related_name="+")
    # The wording that the source last had: the base of a three-way merge.
    imported = models.ForeignKey("Revision", models.PROTECT, null=True, related_name="+")

    class Meta:
        indexes = [
            models.Index(
                fields=["unit"],
                name="field_revised_here",
                condition=Q(imported=None) | ~Q(current=models.F("imported")),
            )
        ]

    @property
    def label(self) -> str:
        return self.own_label or ELEMENTS[self.element]


class Revision(AppendOnly):
    """One version of a field. With no author, its wording was inherited from the source.

    One with no text records that a heading was removed here. Its field is withdrawn.
    """

    field = models.ForeignKey(Field, models.PROTECT, related_name="revisions", db_index=False)
    sequence = models.PositiveIntegerField()
    text = models.TextField()
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )
    reason = models.TextField(blank=True)
    recorded_at = models.DateTimeField(default=timezone.now)
    written_year = models.IntegerField(null=True)
    # Groups the revisions of one bulk action.
    batch = models.UUIDField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["field", "sequence"], name="one_next_text")]
        indexes = [
            models.Index(fields=["batch"], name="revision_batch", condition=Q(batch__isnull=False)),
            models.Index(
                fields=["recorded_at"], name="revision_here", condition=Q(author__isnull=False)
            ),
        ]

    @property
    def inherited(self) -> bool:
        return self.author_id is None


class Attribution(models.Model):
    """A heading's type, source and URI in one version. See catalog.attributions."""

    revision = models.OneToOneField(Revision, models.PROTECT, primary_key=True)
    type = models.CharField(max_length=10)
    source = models.TextField(blank=True)
    uri = models.TextField(blank=True)


class Restriction(models.Model):
    """A past or removed version that only managers may see."""

    revision = models.OneToOneField(Revision, models.PROTECT, primary_key=True)
    manager = models.ForeignKey(User, models.PROTECT, related_name="+")
    reason = models.TextField(blank=True)
    restricted_at = models.DateTimeField(default=timezone.now)


class Withholding(models.Model):
    """A version that stays with staff even while its field is public.

    It was never public, or the source has taken it down.
    """

    revision = models.OneToOneField(Revision, models.PROTECT, primary_key=True)


class SearchEntry(models.Model):
    """A unit's words as catalog.words spells them. The full-text index is built on these."""

    class Scope(models.IntegerChoices):
        """Each scope adds words to the one before. A unit has a row where that adds any."""

        PUBLIC = 0
        STAFF = 1
        EARLIER_WORDING = 2

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="+")
    scope = models.PositiveSmallIntegerField(choices=Scope)
    # A copy of the unit's, so that matches can be ranked without reading their units.
    title = models.TextField(blank=True)
    words = models.TextField()
