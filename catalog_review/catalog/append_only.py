"""Tables whose rows are the record: the database refuses to change or delete them."""

from django.db import models


class AppendOnly(models.Model):
    """catalog.triggers guards the table of every model that inherits from this."""

    class Meta:
        abstract = True
