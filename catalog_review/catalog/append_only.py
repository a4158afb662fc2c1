"""The base of append-only models, whose rows the database refuses to update or delete."""

from django.db import models


class AppendOnly(models.Model):
    """catalog.triggers guards the table of every model that inherits from this."""

    class Meta:
        abstract = True
