from django.db import models
from django.utils import timezone

from catalog_review.core.accounts.models import User


class Token(models.Model):
    """Lets a program act as one person. Only a digest of its secret is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField("what it is for", max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    # A new password, or closing the account, ends a person's tokens along with their sessions.
    password_digest = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)
