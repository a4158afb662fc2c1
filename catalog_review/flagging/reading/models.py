from django.db import models
from django.db.models import Q
from django.utils import timezone

from catalog_review.catalog.models import Field, Fonds
from catalog_review.core.accounts.models import User


class SignOff(models.Model):
    """A person's word that a collection's review is finished. It holds until it is reopened."""

    fonds = models.ForeignKey(Fonds, models.CASCADE, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    signed_at = models.DateTimeField(default=timezone.now)
    # The team's processing note, which goes out with the revisions.
    note = models.TextField()
    # That note as a field of the unit that describes the whole, if it was added there.
    field = models.ForeignKey(Field, models.PROTECT, null=True, related_name="+")
    # The high and medium flags that were undecided then.
    undecided = models.PositiveIntegerField(default=0)
    reopened_at = models.DateTimeField(null=True)
    # Null where a later sign-off took its place.
    reopened_by = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["fonds"], condition=Q(reopened_at=None), name="one_sign_off_in_force"
            )
        ]


class ImportedTitle(models.Model):
    """What imports call a list that was renamed here. Its next version finds it by this."""

    fonds = models.OneToOneField(
        Fonds, models.CASCADE, primary_key=True, related_name="imported_title"
    )
    title = models.TextField()
