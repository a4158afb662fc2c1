from django.db import models
from django.utils import timezone

from catalog_review.catalog.models import Fonds


class Project(models.Model):
    name = models.CharField(max_length=100, unique=True)
    # Ignored if the project covers every collection.
    fonds = models.ManyToManyField(Fonds, related_name="+", blank=True)
    has_every_fonds = models.BooleanField(default=False)
    # As `classifiers.topics.topic_of` gives them. Empty means all.
    topics = models.JSONField(default=list, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
