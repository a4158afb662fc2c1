from django.db import models
from django.db.models import Q
from django.utils import timezone

from catalog_review.catalog.models import Fonds
from catalog_review.core.accounts.models import User


class SignOff(models.Model):
    """A person's word that a collection's review is finished. It holds until it is reopened."""

    fonds = models.ForeignKey(Fonds, models.CASCADE, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    signed_at = models.DateTimeField(default=timezone.now)
    # The team's processing note, which goes out with the revisions.
    note = models.TextField()
    reopened_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["fonds"], condition=Q(reopened_at=None), name="one_sign_off_in_force"
            )
        ]
